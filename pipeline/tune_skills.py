"""Stage: refine the committed kicks and get-ups; or if the walk was adapted, adapt them too."""

from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance
from pitchfit.files import sha256
from pitchfit.gait.config import WalkFile, adaptations
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.tuning.play.rounds import SkillSettings
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workflow.stage import Profile, run, say, section
from pitchfit.workflow.tuning.adapting import adapting
from pitchfit.workflow.tuning.driver import stage_workers
from pitchfit.workflow.tuning.skills import Sources, tune_skills


def stage(profile: Profile) -> None:
    settings, models = section("tune_skills", SkillSettings), profile.models
    paths = [models / f"{name}.json" for name in ("walk", "ball", "tuned_skills")]
    walk, skills = WalkFile.load(paths[0]), SkillsFile.load(paths[2])
    out, committed = models / "refined_skills.json", load_start(models / "tuned_walk.json")
    known = adaptations(committed.rounds) if adaptations(skills.rounds) else 0
    if adaptations(walk.rounds) > known:
        say(f"adapting the skills to the new walk for {settings.adapt_minutes:g} minutes")
        inputs = {path.name: sha256(path) for path in paths}
        made = Provenance(inputs=inputs, parameters={"adapt_minutes": settings.adapt_minutes})
        with adapting(profile, "skills", made, settings.adapt_minutes) as work:
            skills = work.skills(skills, walk.walk, BallReport.load(paths[1]).config())
            work.tuning.keep(skills.model_copy(update={"provenance": made}), out)
        return
    brief = sum(each.search.generations for each in settings.rounds.values()) < 10
    with stage_workers(profile, "skills", brief) as (pool, checkpoints):
        tune_skills(
            Sources(*paths),
            settings,
            pool,
            out=out,
            checkpoints=checkpoints,
            experiment=profile.name,
            say=say,
        )


if __name__ == "__main__":
    run(stage)
