"""Stage: tune kicks and get-ups for the recipe's walk, from sketches."""

from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe
from pitchfit.workflow.tuning.recipe_skills import tune_part


def stage(profile: Profile) -> None:
    tune_part(profile, "skills", Recipe.read().of(profile.name).tune_skills)


if __name__ == "__main__":
    run(stage)
