"""`pitchfit analyse`"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit import files
from pitchfit.cli import console
from pitchfit.cli.reading import remark
from pitchfit.cli.stored import load_ball
from pitchfit.cli.tables import print_table
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.ball.config import BallConfig
    from pitchfit.evaluation.matches.analysis import Analysis

_OWN_FILES = ("events.csv", "teams.json", "report.html", "match.json", "match.png")


def register(app: typer.Typer) -> None:
    app.command()(analyse)


def analyse(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="LOG...",
            help="SimSpark, rcsssmj or .rpl3d logs, archives or folders.",
            readable=False,
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    ball: Annotated[
        Path | None,
        typer.Option(
            metavar="CONFIG",
            help="An agent.json or ball.json, to complete kicks that were cut short. "
            "By default, a ball is fitted to these logs.",
        ),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="An earlier teams.json, or logs, to compare each team with. May be repeated.",
        ),
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="TEAM OTHER", help="Compare these two; with --against, OTHER is from there."
        ),
    ] = None,
    fps: Annotated[
        float | None,
        typer.Option(
            metavar="RATE", min=1e-3, max=1e6, help="Frames a second, where game time never runs."
        ),
    ] = None,
) -> None:
    """Find a match's events and each team's skills: events.csv, teams.json, report.html."""
    from pitchfit.cli.analysing import write_analysis
    from pitchfit.evaluation.matches import pooling
    from pitchfit.evaluation.matches.results import TeamsReport
    from pitchfit.report import skills

    files.check_folder(out)
    config = load_ball(ball) if ball else None
    earlier = None
    if against and len(against) == 1 and against[0].suffix.lower() == ".json":
        earlier = TeamsReport.load(against[0])
    analysis = _analysed(paths, config, fps)
    report = analysis.report
    if against or compare:
        earlier = earlier or (_analysed(against, config, fps).report if against else None)
        report = report.model_copy(
            update={"comparisons": pooling.compare(report, earlier, compare)}
        )
    write_analysis(replace(analysis, report=report), out)
    for game in report.games:
        console.out.print(f"{game.log}: {game.score}", soft_wrap=True)
    console.out.print()
    for name, team in report.teams.items():
        print_table(*skills.figure_rows({"value (95 % interval)": team.skills}), name)
    for each in report.comparisons:
        print_table(*skills.difference_rows(each))
    console.out.print(f"wrote events.csv, teams.json and report.html in {out}", soft_wrap=True)


def _analysed(paths: Sequence[Path], ball: "BallConfig | None", fps: float | None) -> "Analysis":
    """Through tables on disk, so that a season's logs are in memory one at a time."""
    from pitchfit.evaluation.matches import analysis
    from pitchfit.logs.ingest import ingest
    from pitchfit.logs.options import ReadOptions
    from pitchfit.logs.store import each_log

    with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder, console.progress() as step:
        manifest = ingest(paths, Path(folder), ReadOptions(fps=fps), progress=step)
        found = analysis.analyse(each_log(Path(folder)), ball, step)
    # A folder of matches holds their earlier results too.
    failures = [text for text in manifest.failures if not _is_own_file(text.partition(":")[0])]
    remark(found.logs, (), manifest.duplicates)
    remarks = [f"skipped {failure}" for failure in failures]
    remarks += [text for text in found.report.remarks if not _is_own_file(text.partition(":")[0])]
    if not found.games:
        cause = "; ".join(remarks[:5]) or "these are earlier results; --against takes a teams.json"
        raise PitchfitError(f"there is no game to analyse: {cause}")
    return replace(found, report=found.report.model_copy(update={"remarks": tuple(remarks)}))


def _is_own_file(name: str) -> bool:
    return Path(name).name in _OWN_FILES
