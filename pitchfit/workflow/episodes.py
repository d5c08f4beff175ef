"""A profile's episodes, split alike for the stage that fits and the stage that validates."""

from dataclasses import dataclass

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.holdout import split
from pitchfit.ball.fit.pooling import Pool
from pitchfit.ball.settings import BallSettings
from pitchfit.logs.log import Log
from pitchfit.logs.store import load_tables
from pitchfit.workflow.settings import HoldOut, LoggedProfile
from pitchfit.workflow.stage import Profile, overridden, section


@dataclass(frozen=True)
class Split:
    logs: list[Log]
    settings: BallSettings
    fitted: Pool
    held_out: list[Episode]


def split_episodes(profile: Profile) -> Split:
    own = section(f"profiles.{profile.name}", LoggedProfile)
    settings = overridden(section("ball", BallSettings), own.ball)
    rule, logs = section("hold_out", HoldOut), load_tables(profile.tables)
    return Split(logs, settings, *split(logs, settings, own.held_out, rule.share, rule.seed))
