"""Stage: tune a robot's walk from nothing."""

from pitchfit import files
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe, following, made
from pitchfit.workflow.tuning.walk import check_stays_up, tune_walk


def stage(profile: Profile) -> None:
    start, settings = made(profile) / "untuned_walk.json", Recipe.read().of(profile.name).tune
    with following(profile, "walk") as work:
        walk = tune_walk(
            load_start(start),
            {start.name: files.sha256(start)},
            settings,
            work.run,
            out=work.draft,
            checkpoints=work.checkpoints,
            experiment=profile.name,
            say=work.say,
        )
        check_stays_up(walk)
        work.finish(walk)


if __name__ == "__main__":
    run(stage)
