"""Stage: calibrate USARSim's ball from a profile's tables.

Where the captures are the stand-in's, the result is also tried against its hidden physics.
"""

from pitchfit.ball.settings import BallSettings
from pitchfit.logs.store import load_tables
from pitchfit.report.usarsim import usarsim_section
from pitchfit.usarsim.calibration import calibrate
from pitchfit.usarsim.settings import UsarsimSettings
from pitchfit.usarsim.trial import RemoteKickTrial, try_calibration
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, overridden, run, section


def stage(profile: Profile) -> None:
    settings = section("usarsim", UsarsimSettings)
    own = section(f"profiles.{profile.name}.ball", BallSettings)
    logs = load_tables(profile.tables)
    found = calibrate(
        logs,
        settings.server_section(),
        settings.units_per_metre,
        settings.timers,
        overridden(section("ball", BallSettings), own),
    )
    found.save(profile.models / "usarsim.json")
    found.export_ini(profile.models / "calibrated.ini", settings.ini)
    trial = None
    if found.stand_in:
        trial = try_calibration(found, settings.stand_in_settings(), settings.kicks, settings.seed)
    metrics = {
        "usarsim_drag": found.drag.value,
        **{f"usarsim_speed_{key}": speed.value for key, speed in found.kick_speeds.items()},
        **(_trial_metrics(trial) if trial else {}),
    }
    sections = [usarsim_section(found, logs, trial)]
    judged = [profile.models / "usarsim.json", profile.models / "calibrated.ini"]
    publish(profile, "usarsim", metrics, sections, judged)


def _trial_metrics(trial: RemoteKickTrial) -> dict[str, float | None]:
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
