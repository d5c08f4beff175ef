"""Stage: tune the dribble and the ways to the ball, in drills with the recipe's kicks."""

from pitchfit.gait.skills.config import SkillsFile
from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe, following, made
from pitchfit.workflow.tuning.skills import Sources, tune_skills


def stage(profile: Profile) -> None:
    start = made(profile) / "tuned_skills.json"
    sources = Sources(made(profile) / "tuned_walk.json", profile.models / "ball.json", start)
    with following(profile, "drills") as work:
        skills = tune_skills(
            sources,
            Recipe.read().of(profile.name).drills,
            work.run,
            out=work.draft,
            checkpoints=work.checkpoints,
            experiment=profile.name,
            say=work.say,
        )
        # This file takes the other's place, so it says what made that too.
        work.finish(skills, start=SkillsFile.load(start).provenance.model_dump(mode="json"))


if __name__ == "__main__":
    run(stage)
