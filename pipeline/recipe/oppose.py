"""Stage: tune the way round other robots, and the goalkeeper, in their drills."""

from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe
from pitchfit.workflow.tuning.recipe_skills import tune_part


def stage(profile: Profile) -> None:
    tune_part(profile, "opposed", Recipe.read().of(profile.name).opposed, after="drills")


if __name__ == "__main__":
    run(stage)
