"""Stage: fit the ladder of ball models to a profile's episodes, but for those held out."""

import sys

from pitchfit.ball.fit.ladder import fit_pool
from pitchfit.workflow.episodes import split_episodes
from pitchfit.workflow.stage import Profile, run


def stage(profile: Profile) -> None:
    split = split_episodes(profile)
    report = fit_pool(split.fitted, split.logs, split.settings, _say).report
    report.save(profile.models / "ball.json")
    for warning in report.warnings:
        _say(f"warning: {warning}")


def _say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    run(stage)
