"""What `pitchfit analyse` and `pitchfit match` write about games."""

from collections.abc import Sequence
from pathlib import Path

from pitchfit import files
from pitchfit.cli.console import warn
from pitchfit.evaluation.matches.analysis import Analysis
from pitchfit.evaluation.matches.events import save_events
from pitchfit.report.logs import logs_section
from pitchfit.report.page import render
from pitchfit.report.parts import Section
from pitchfit.report.teams import match_sections


def write_analysis(analysis: Analysis, out: Path, further: Sequence[Section] = ()) -> None:
    report = analysis.report
    for remark in report.remarks:
        warn(remark)
    games = report.games
    title = " v ".join(games[0].goals) if len(games) == 1 else f"{len(games)} games"
    sections = [*match_sections(analysis), *further, logs_section(analysis.logs)]
    page = render(f"pitchfit: {title}", sections)
    save_events(analysis.events, out / "events.csv")
    report.save(out / "teams.json")
    files.write_text(out / "report.html", page)
