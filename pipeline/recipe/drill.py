"""Stage: tune the dribble and the ways to the ball, in drills with the recipe's kicks."""

from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe
from pitchfit.workflow.tuning.recipe_skills import tune_part


def stage(profile: Profile) -> None:
    tune_part(profile, "drills", Recipe.read().of(profile.name).drills, after="skills")


if __name__ == "__main__":
    run(stage)
