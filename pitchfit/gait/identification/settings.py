"""The `gait` section of params.yaml."""

from pydantic import Field

from pitchfit.documents import Record


class GaitSettings(Record):
    min_duration: float = Field(2.0, ge=0.5, le=60)
    """The shortest stretch that counts as a walk, in seconds."""
    smoothing: float = Field(1.5, ge=0.2, le=10)
    """The window that averages the sway out of the velocity: over two steps long, in seconds."""
    speed_band: float = Field(0.07, gt=0, le=1)
    """How far the speed may range within a steady stretch, in m/s, beside `relative_band`."""
    turn_band: float = Field(0.3, gt=0, le=3)
    """The same for the turn rate, in rad/s."""
    relative_band: float = Field(0.2, ge=0, le=1)
    min_speed: float = Field(0.04, gt=0, le=2)
    min_turn_rate: float = Field(0.15, gt=0, le=3)
    """A robot under both minimums is standing, or marching on the spot."""
    shortest_step: float = Field(0.04, ge=0.005, le=1)
    """No robot is taken to step faster than this, in seconds. It decides what may be an alias."""
    folds: int = Field(5, ge=2, le=20)
