"""Stage: refine a profile's committed walk; or if its robot has changed, adapt it to the twin."""

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.robot.identification.results import RobotFile
from pitchfit.tuning.walk.envelope import mostly_falls
from pitchfit.tuning.walk.rounds import TuneSettings
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workflow.stage import Profile, run, say, section
from pitchfit.workflow.tuning.adapting import adapting, on_twin
from pitchfit.workflow.tuning.driver import stage_workers
from pitchfit.workflow.tuning.walk import tune_walk


def stage(profile: Profile) -> None:
    settings, out = section("tune", TuneSettings), profile.models / "refined_walk.json"
    tuned, robot = profile.models / "tuned_walk.json", profile.models / "robot.json"
    inputs = {path.name: files.sha256(path) for path in (tuned, robot) if path.exists()}
    start = load_start(tuned)
    # An older project's dvc.yaml has no identify_robot.
    twin = RobotFile.load(robot).twin if robot.exists() else start.walk.physics
    has_changed = not twin.agrees_with(start.walk.twin)
    start = start.model_copy(update={"walk": on_twin(start.walk, twin)})
    if has_changed or mostly_falls(start.walk):
        say(
            f"the walk does not suit this robot; adapting it for {settings.adapt_minutes:g} minutes"
        )
        made = Provenance(inputs=inputs, parameters={"adapt_minutes": settings.adapt_minutes})
        with adapting(profile, "walk", made, settings.adapt_minutes) as work:
            work.tuning.keep(work.walk(start, twin).model_copy(update={"provenance": made}), out)
        return
    brief = sum(each.search.generations for each in settings.rounds.values()) < 5
    with stage_workers(profile, "walk", brief) as (pool, checkpoints):
        tune_walk(
            start,
            inputs,
            settings,
            pool,
            out=out,
            checkpoints=checkpoints,
            experiment=profile.name,
            say=say,
            refining=True,
        )


if __name__ == "__main__":
    run(stage)
