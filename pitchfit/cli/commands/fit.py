"""`pitchfit fit`"""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit import files
from pitchfit.cli import balls, console, robots
from pitchfit.cli.reading import LogPaths, Reader, with_reader
from pitchfit.cli.tables import print_table
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(with_reader(fit))


def fit(
    paths: LogPaths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    reader: Reader,
    models: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Some of paper,slide_roll,stepped,pyramid; else all."),
    ] = None,
    pool: Annotated[
        bool, typer.Option("--pool", help="Fit logs together even where their physics differ.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Of the folds and the global search.")] = 0,
) -> None:
    """Identify the ball, the gaits and the robot: ball.json, gait.json, robot.json, report.html."""
    from pitchfit.ball.fit.ladder import NoFreeBall, fit_ball
    from pitchfit.ball.settings import BallSettings
    from pitchfit.documents import parse
    from pitchfit.gait.identification import identify_gait
    from pitchfit.robot.identification.identify import NoAgentLog

    chosen = {} if models is None else {"models": [name.strip() for name in models.split(",")]}
    settings = parse(BallSettings, {**chosen, "pool": pool, "seed": seed}, "the options")
    files.check_folder(out)
    logs = reader.read(paths)
    ball, robot, remarks = None, None, [f"skipped {failure}" for failure in reader.failures]
    if any(log.server == "rcsssmj" and len(log.robots) for log in logs):
        try:
            robot = robots.identified(paths)
        except NoAgentLog as reason:
            remarks.append(f"no robot is identified: {reason}")
            console.warn(remarks[-1])
    with console.progress() as step:
        step("identifying gaits")
        gait = identify_gait(logs)
        try:
            ball = fit_ball(logs, settings, step)
        except NoFreeBall as reason:
            if not (gait.walks or robot):
                walkers = (
                    "" if all(log.robots.empty for log in logs) else "; no robot walks steadily"
                )
                raise PitchfitError(f"nothing to fit in {reason}{walkers}") from reason
            remarks.append(f"no ball is fitted to {reason}")
            console.warn(remarks[-1])
        step("drawing the report")
        from pitchfit.report.fit import fit_page

        page = fit_page(logs, ball, gait, remarks, robot)
    written = []
    for name, document in (
        ("ball.json", ball and ball.report),
        ("gait.json", gait if gait.walks else None),
        ("robot.json", robot),
    ):
        if document:
            document.save(out / name)
            written.append(name)
        elif (out / name).exists():
            console.warn(f"{out / name} is from an earlier fit; these logs do not replace it")
    files.write_text(out / "report.html", page)
    if ball:
        balls.print_fit(ball.report)
    if gait.walks:
        print_table(*gait.summary())
    if robot:
        robots.print_robot(robot)
    console.out.print(f"wrote {', '.join(written)} and report.html in {out}", soft_wrap=True)
