"""Stage: calibrate USARSim's ball from a profile's tables.

Where the captures are the stand-in's, the result is also tried against its hidden physics.
"""

import json

from pitchfit import files
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import load_tables
from pitchfit.pipeline.stage import Profile, run, section
from pitchfit.usarsim.calibration import Calibration, calibrate
from pitchfit.usarsim.settings import UsarsimSettings
from pitchfit.usarsim.trial import try_calibration


def stage(profile: Profile) -> None:
    settings = section("usarsim", UsarsimSettings)
    own = section(f"profiles.{profile.name}.ball", BallSettings)
    found = calibrate(
        load_tables(profile.tables),
        settings.server_section(),
        settings.units_per_metre,
        settings.timers,
        section("ball", BallSettings).model_copy(update=own.model_dump(exclude_unset=True)),
    )
    found.save(profile.models / "usarsim.json")
    found.export_ini(profile.models / "USARBot.ini", settings.ini)
    metrics = {
        "usarsim_drag": found.drag.value,
        **{f"usarsim_speed_{key}": speed.value for key, speed in found.kick_speeds.items()},
        **(_trial_metrics(found, settings, profile) if found.stand_in else {}),
    }
    measured = {name: value for name, value in metrics.items() if value is not None}
    files.write_text(
        profile.reports / "usarsim.metrics.json", json.dumps(measured, indent=2) + "\n"
    )


def _trial_metrics(
    found: Calibration, settings: UsarsimSettings, profile: Profile
) -> dict[str, float | None]:
    trial = try_calibration(found, settings.stand_in_settings(), settings.kicks, settings.seed)
    trial.save(profile.reports / "usarsim.trial.json")
    return {
        "usarsim_drag_error": trial.drag_error,
        "usarsim_kick_speed_error": trial.kick_speed_error,
        "usarsim_taken_rolling": trial.calibrated.taken_rolling,
        "usarsim_most_travel_left": trial.calibrated.most_travel_left,
        "usarsim_mean_wait": trial.calibrated.mean_wait,
        "usarsim_default_mean_wait": trial.before.mean_wait,
    }


if __name__ == "__main__":
    run(stage)
