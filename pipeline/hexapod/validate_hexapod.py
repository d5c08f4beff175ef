"""Stage: judge the tuned hexapod on unseen floors, and sweep one parameter."""

from pitchfit import files
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.sweep import run_sweep, sweep_csv
from pitchfit.hexapod.tuning import TunedHexapod
from pitchfit.hexapod.validation import trial_metrics, validate
from pitchfit.report import hexapod as report
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    untuned = settings.setup
    tuned = untuned.changed(dict(TunedHexapod.load(profile.models / "hexapod.json").config))
    trials = validate(tuned, untuned, settings.task.floors, settings.validation_floors)
    points = run_sweep(untuned, settings.sweep)
    sections = [
        report.trials_section(trials),
        report.gait_section({"defaults": untuned, "tuned": tuned}),
        report.sweep_section(untuned, settings.sweep, points),
        report.unreal_section(untuned.config, tuned.config),
    ]
    files.write_text(profile.reports / "sweep.csv", sweep_csv(points))
    publish(profile, "hexapod", trial_metrics(trials), sections, [profile.models / "hexapod.json"])


if __name__ == "__main__":
    run(stage)
