"""Tuning and sweeping the hexapod under MLflow, for the stages and for `pitchfit hexapod`."""

from collections.abc import Callable
from pathlib import Path

from pitchfit import files
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.sweep import Sweep, SweepPoint, run_sweep, sweep_csv
from pitchfit.hexapod.tuning import TunedHexapod, tune_drive
from pitchfit.tuning.search import Values
from pitchfit.workers import Workers
from pitchfit.workflow.tracking import tracked
from pitchfit.workflow.tuning.driver import tracked_tuning


def tune_hexapod(
    settings: HexapodSettings,
    start: Values | None,
    run: Workers,
    *,
    out: Path,
    checkpoint: Path,
    experiment: str,
    say: Callable[[str], None],
) -> TunedHexapod:
    params = settings.model_dump(include={"config", "geometry", "task", "search"})
    with tracked_tuning(
        experiment,
        "tune hexapod",
        params,
        checkpoints=checkpoint.parent,
        identity=repr((params, start, checkpoint.name)),
        say=say,
    ) as tuning:
        report = tuning.round("", settings.search.generations)
        tuned = tune_drive(
            settings.setup, start, settings.task, settings.search, run, checkpoint, report
        )
        if tuned.search:
            tuning.run.log_metrics({"confirmed": tuned.search.score})
        tuning.keep(tuned, out)
    return tuned


def sweep_hexapod(setup: Setup, sweep: Sweep, out: Path, name: str) -> list[SweepPoint]:
    """Writes `sweep.csv` and `report.html` into `out`, and logs the MLflow run `name`."""
    from pitchfit.report.hexapod import MODEL_ONLY, gait_section, sweep_section
    from pitchfit.report.page import render

    points = run_sweep(setup, sweep)
    fastest = max(points, key=lambda point: -1e9 if point.speed is None else point.speed)
    best = setup.changed({sweep.parameter: fastest.value})
    sections = [
        sweep_section(setup, sweep, points),
        gait_section({"as given": setup, "fastest": best}, MODEL_ONLY),
    ]
    files.write_text(out / "sweep.csv", sweep_csv(points))
    files.write_text(out / "report.html", render(name, sections))
    with tracked("hexapod-sweeps", name) as tracking:
        tracking.log_params(setup.model_dump() | {"sweep": sweep.model_dump()})
        for step, point in enumerate(points):
            tracking.log_metrics(point.model_dump(), step)
        for written in ("sweep.csv", "report.html"):
            tracking.log_file(out / written)
    return points
