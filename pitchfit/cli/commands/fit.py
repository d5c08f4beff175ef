"""`pitchfit fit`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit import files
from pitchfit.cli import console
from pitchfit.cli.reading import LogPaths, Reader, with_reader
from pitchfit.cli.tables import print_table
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.ball.fit.ladder import BallFit
    from pitchfit.gait.identification import GaitReport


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
    """Fit the ball and identify the gaits in any logs: ball.json, gait.json and report.html."""
    from pitchfit.ball.fit.ladder import NoFreeBall, fit_ball
    from pitchfit.ball.settings import BallSettings
    from pitchfit.documents import parse
    from pitchfit.gait.identification import identify_gait

    chosen = {} if models is None else {"models": [name.strip() for name in models.split(",")]}
    settings = parse(BallSettings, {**chosen, "pool": pool, "seed": seed}, "the options")
    files.check_folder(out)
    logs = reader.read(paths)
    with console.progress() as step:
        step("identifying gaits")
        gait = identify_gait(logs)
        ball, remarks = None, [f"skipped {failure}" for failure in reader.failures]
        try:
            ball = fit_ball(logs, settings, step)
        except NoFreeBall as reason:
            if not gait.walks:
                walkers = (
                    "" if all(log.robots.empty for log in logs) else "; no robot walks steadily"
                )
                raise PitchfitError(f"nothing to fit in {reason}{walkers}") from reason
            remarks.append(f"no ball is fitted to {reason}")
            console.warn(remarks[-1])
        step("drawing the report")
        from pitchfit.report.fit import fit_page

        page = fit_page(logs, ball, gait, remarks)
    written = []
    for name, document in (
        ("ball.json", ball and ball.report),
        ("gait.json", gait if gait.walks else None),
    ):
        if document:
            document.save(out / name)
            written.append(name)
        elif (out / name).exists():
            console.warn(f"{out / name} is from an earlier fit; these logs do not replace it")
    files.write_text(out / "report.html", page)
    _print_results(ball, gait)
    console.out.print(f"wrote {', '.join(written)} and report.html in {out}", soft_wrap=True)


def _print_results(ball: "BallFit | None", gait: "GaitReport") -> None:
    from pitchfit.ball import summary

    if ball:
        for warning in ball.report.warnings:
            console.warn(warning)
        print_table(*summary.measured_rows(ball.report))
        if scores := summary.held_out_scores(ball.report):
            title = "held-out error in mm at 1 s / 2 s / rest"
            print_table(*summary.error_rows(scores, ball.report.selected), title)
        else:
            console.out.print(f"selected: {ball.report.selected}\n")
    if gait.walks:
        print_table(*gait.summary())
