"""Stage: refine the hexapod's committed drives, and keep the result only if it is better."""

from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.tuning import TunedHexapod, drive_values
from pitchfit.workflow.stage import Profile, run, say, section
from pitchfit.workflow.tuning.driver import stage_workers
from pitchfit.workflow.tuning.hexapod import tune_hexapod

RUNS_WORTH_A_POOL = 100
"""Below this, starting the processes takes longer than the search."""


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    start = TunedHexapod.load(profile.models / "tuned_hexapod.json")
    search = settings.search
    is_small = search.generations * search.population * search.seeds < RUNS_WORTH_A_POOL
    with stage_workers(profile, "drives", is_small) as (pool, checkpoints):
        tune_hexapod(
            settings,
            drive_values(start.config),
            pool,
            out=profile.models / "hexapod.json",
            checkpoint=checkpoints / "drives.json",
            experiment=profile.name,
            say=say,
        )


if __name__ == "__main__":
    run(stage)
