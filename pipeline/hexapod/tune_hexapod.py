"""Stage: refine the hexapod's committed drives, and keep the result only if it is better."""

import os
import sys

from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.tuning import TunedHexapod, drive_values
from pitchfit.workers import workers
from pitchfit.workflow.stage import Profile, run, section
from pitchfit.workflow.tracking import store_folder
from pitchfit.workflow.tuning.hexapod import tune_hexapod

RUNS_WORTH_A_POOL = 100
"""Below this, starting the processes takes longer than the search."""


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    start = TunedHexapod.load(profile.models / "tuned_hexapod.json")
    owner = os.environ.get("DVC_EXP_NAME", "workspace")
    checkpoint = store_folder() / "checkpoints" / owner / f"{profile.name}-drives.json"
    search = settings.search
    is_small = search.generations * search.population * search.seeds < RUNS_WORTH_A_POOL
    with workers(1 if is_small else None, os.environ.get("PITCHFIT_SCHEDULER")) as pool:
        tune_hexapod(
            settings,
            drive_values(start.config),
            pool,
            out=profile.models / "hexapod.json",
            checkpoint=checkpoint,
            experiment=profile.name,
            say=lambda line: print(line, file=sys.stderr),
        )
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    run(stage)
