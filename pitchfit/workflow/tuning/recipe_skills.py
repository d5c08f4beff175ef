"""What the recipe's stages for skills share. Kept apart, as DVC follows a stage's imports."""

from pitchfit.gait.skills.config import SkillsFile
from pitchfit.tuning.play.rounds import SkillSettings
from pitchfit.workflow import stage
from pitchfit.workflow.tuning.recipe import following, made
from pitchfit.workflow.tuning.skills import Sources, tune_skills


def tune_part(
    profile: stage.Profile, part: str, settings: SkillSettings, after: str | None = None
) -> None:
    """Tune skills, from those of the part that this comes `after`, or else from sketches."""
    start = made(profile) / f"tuned_{after}.json" if after else None
    sources = Sources(made(profile) / "tuned_walk.json", profile.models / "ball.json", start)
    with following(profile, part) as work:
        skills = tune_skills(
            sources,
            settings,
            work.run,
            out=work.draft,
            checkpoints=work.checkpoints,
            experiment=profile.name,
            say=work.say,
        )
        # This file takes the other's place, so it says what made that too.
        more = {"start": SkillsFile.load(start).provenance.model_dump(mode="json")} if start else {}
        work.finish(skills, **more)
