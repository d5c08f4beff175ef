"""The `ball` section of params.yaml."""

from typing import Annotated

from pydantic import AfterValidator, Field

from pitchfit.ball.models import LADDER
from pitchfit.documents import Record


def _on_the_ladder(name: str) -> str:
    if name not in LADDER:
        raise ValueError(f"it must be one of {', '.join(map(repr, LADDER))}")
    return name


ModelName = Annotated[str, AfterValidator(_on_the_ladder)]


class BallSettings(Record):
    models: tuple[ModelName, ...] = Field(default=tuple(LADDER), min_length=1)
    folds: int = Field(default=2, ge=2, le=20)
    seed: int = Field(default=0, ge=0, lt=2**31)
    min_frames: int = Field(default=5, ge=4, le=1000)
    min_travel: float = Field(default=0.1, gt=0, le=100)
    """Metres along its path."""
    robot_reach: float = Field(default=0.75, ge=0, le=10)
    """A ball this near to a torso, in torso heights, may have been touched."""
    pool: bool = False
    """Fit all logs together even where their physics differ."""
