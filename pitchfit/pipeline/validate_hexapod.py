"""Stage: judge the tuned hexapod on unseen floors, sweep one parameter, and write the report."""

import json

from pitchfit import files
from pitchfit.hexapod.identification.identify import IdentifiedHexapod
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.sweep import run_sweep, sweep_csv
from pitchfit.hexapod.tuning import TunedHexapod
from pitchfit.hexapod.validation import trial_metrics, validate
from pitchfit.pipeline.stage import Profile, run, section
from pitchfit.report import hexapod as report
from pitchfit.report.page import render


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    untuned = settings.setup
    tuned = untuned.changed(dict(TunedHexapod.load(profile.models / "hexapod.json").config))
    trials = validate(tuned, untuned, settings.task.floors, settings.validation_floors)
    points = run_sweep(untuned, settings.sweep)
    found = IdentifiedHexapod.load(profile.models / "identified.json")
    sections = [
        report.trials_section(trials),
        report.gait_section({"defaults": untuned, "tuned": tuned}),
        report.sweep_section(untuned, settings.sweep, points),
        report.identification_section(found, dict(settings.logs.hidden)),
        report.unreal_section(untuned.config, tuned.config),
    ]
    files.write_text(profile.reports / "report.html", render(profile.name, sections))
    files.write_text(profile.reports / "sweep.csv", sweep_csv(points))
    metrics = json.dumps(trial_metrics(trials), indent=2)
    files.write_text(profile.reports / "hexapod.metrics.json", metrics + "\n")


if __name__ == "__main__":
    run(stage)
