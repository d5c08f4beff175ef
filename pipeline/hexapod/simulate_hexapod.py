"""Stage: log two noisy runs of the hexapod, with drives that identification is not told."""

from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.table import write_run
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    logs = settings.logs
    for seed, (name, floor) in enumerate(
        {"run": logs.floor, "held_out": logs.held_out_floor}.items()
    ):
        setup = settings.setup.changed(dict(logs.hidden) | dict(floor), "hexapod.logs.hidden")
        walked = simulate(setup, logs.seconds)
        motion = walked.logged(logs.rate, logs.noise_metres, logs.noise_radians, seed)
        write_run(motion, profile.tables / f"{name}.csv")


if __name__ == "__main__":
    run(stage)
