"""Stage: fit the ladder of ball models to a profile's episodes, but for those held out."""

from pitchfit.ball.fit.ladder import fit_pool
from pitchfit.workflow.episodes import split_episodes
from pitchfit.workflow.stage import Profile, run, say


def stage(profile: Profile) -> None:
    split = split_episodes(profile)
    report = fit_pool(split.fitted, split.logs, split.settings, say).report
    report.save(profile.models / "ball.json")
    for warning in report.warnings:
        say(f"warning: {warning}")


if __name__ == "__main__":
    run(stage)
