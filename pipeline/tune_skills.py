"""Stage: refine the committed kicks and get-ups on the walk, keeping only what is better."""

import os
import shutil
import sys

from pitchfit.tuning.play.rounds import SkillSettings
from pitchfit.workers import workers
from pitchfit.workflow.stage import Profile, run, section
from pitchfit.workflow.tracking import store_folder
from pitchfit.workflow.tuning.skills import Sources, tune_skills


def stage(profile: Profile) -> None:
    settings, models = section("tune_skills", SkillSettings), profile.models
    owner = os.environ.get("DVC_EXP_NAME", "workspace")
    checkpoints = store_folder() / "checkpoints" / owner / f"{profile.name}-skills"
    # Starting more processes would take longer than the default rounds do.
    brief = sum(each.search.generations for each in settings.rounds.values()) < 10
    with workers(1 if brief else None, os.environ.get("PITCHFIT_SCHEDULER")) as pool:
        tune_skills(
            Sources(models / "walk.json", models / "ball.json", models / "tuned_skills.json"),
            settings,
            pool,
            out=models / "refined_skills.json",
            checkpoints=checkpoints,
            experiment=profile.name,
            say=lambda line: print(line, file=sys.stderr),
        )
    shutil.rmtree(checkpoints, ignore_errors=True)


if __name__ == "__main__":
    run(stage)
