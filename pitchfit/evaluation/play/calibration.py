"""Giving each kick the map from its power to the ball's launch, and its spread about that."""

from pydantic import Field

from pitchfit.ball.config import BallConfig
from pitchfit.documents import Record
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills
from pitchfit.platforms import platform_of
from pitchfit.tuning.play.kick import APPROACHES
from pitchfit.tuning.play.objective import Unreachable


class CalibrationSettings(Record):
    approaches: int = Field(12, ge=4, le=APPROACHES)
    """For each kick, and none of them seen in tuning."""
    powers: int = Field(4, ge=2, le=100)
    """Tried from each approach, by a kick that has a range."""


def calibrate(
    walk: WalkConfig, skills: Skills, ball: BallConfig, settings: CalibrationSettings
) -> Skills:
    """A kick that does not move the ball, or falls as often as not, is left without launches."""
    for name, kick in skills.all_kicks.items():
        objective = platform_of(walk).objectives(walk, skills, ball)[name]
        try:
            launches, spread = objective.measure(settings.approaches, settings.powers)
            works = spread.falls < 0.5 and spread.distance > walk.robot.standing_height
        except Unreachable:
            spread, works = None, False
        measured = {"launches": launches if works else (), "spread": spread}
        skills = skills.with_kick(name, kick.model_copy(update=measured))
    return skills


def lost_kicks(skills: Skills) -> list[str]:
    """A warning for each kick that calibration left without launches."""
    lost = (name for name, kick in skills.all_kicks.items() if not kick.launches)
    return [f"the kick {name} no longer works, and is left out" for name in lost]
