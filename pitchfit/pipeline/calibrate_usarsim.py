"""Stage: calibrate USARSim's ball from a profile's tables, and try the result on the stand-in."""

import json

from pitchfit import files
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import load_tables
from pitchfit.pipeline.stage import Profile, run, section
from pitchfit.usarsim.calibration import calibrate
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.settings import UsarsimSettings
from pitchfit.usarsim.trial import try_calibration


def stage(profile: Profile) -> None:
    settings = section("usarsim", UsarsimSettings)
    found = calibrate(
        load_tables(profile.tables),
        BallSection(),
        settings.stand_in.units_per_metre,
        settings.timers,
        section("ball", BallSettings),
    )
    found.save(profile.models / "usarsim.json")
    found.export_ini(profile.models / "USARBot.ini")
    trial = try_calibration(found, settings.stand_in, settings.kicks, settings.seed)
    trial.save(profile.reports / "usarsim.trial.json")
    metrics = {
        "usarsim_drag_error": trial.drag_error,
        "usarsim_kick_speed_error": trial.kick_speed_error,
        "usarsim_taken_rolling": trial.calibrated.taken_rolling,
        "usarsim_most_travel_left": trial.calibrated.most_travel_left,
        "usarsim_mean_wait": trial.calibrated.mean_wait,
        "usarsim_default_mean_wait": trial.before.mean_wait,
    }
    files.write_text(profile.reports / "usarsim.metrics.json", json.dumps(metrics, indent=2) + "\n")


if __name__ == "__main__":
    run(stage)
