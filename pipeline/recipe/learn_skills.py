"""Stage: tune kicks and get-ups for the recipe's walk, from sketches."""

from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe, following, made
from pitchfit.workflow.tuning.skills import Sources, tune_skills


def stage(profile: Profile) -> None:
    sources = Sources(made(profile) / "tuned_walk.json", profile.models / "ball.json", None)
    with following(profile, "skills") as work:
        skills = tune_skills(
            sources,
            Recipe.read().of(profile.name).tune_skills,
            work.run,
            out=work.draft,
            checkpoints=work.checkpoints,
            experiment=profile.name,
            say=work.say,
        )
        work.finish(skills)


if __name__ == "__main__":
    run(stage)
