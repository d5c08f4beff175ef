"""Stage: refine a profile's committed walk, and keep the result only if it is better."""

import os
import shutil
import sys

from pitchfit import files
from pitchfit.tuning.walk.rounds import TuneSettings
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workers import workers
from pitchfit.workflow.stage import Profile, run, section
from pitchfit.workflow.tracking import store_folder
from pitchfit.workflow.tuning.walk import tune_walk


def stage(profile: Profile) -> None:
    settings = section("tune", TuneSettings)
    start = profile.models / "tuned_walk.json"
    # Not among the stage's outputs, which DVC deletes; and apart for experiments that run at once.
    owner = os.environ.get("DVC_EXP_NAME", "workspace")
    checkpoints = store_folder() / "checkpoints" / owner / f"{profile.name}-walk"
    # Starting more processes would take longer than the default round does.
    brief = sum(each.search.generations for each in settings.rounds.values()) < 5
    with workers(1 if brief else None, os.environ.get("PITCHFIT_SCHEDULER")) as pool:
        tune_walk(
            load_start(start),
            {start.name: files.sha256(start)},
            settings,
            pool,
            out=profile.models / "refined_walk.json",
            checkpoints=checkpoints,
            experiment=profile.name,
            say=lambda line: print(line, file=sys.stderr),
            refining=True,
        )
    shutil.rmtree(checkpoints, ignore_errors=True)


if __name__ == "__main__":
    run(stage)
