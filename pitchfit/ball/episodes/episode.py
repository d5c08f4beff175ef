"""A stretch of a log in which the ball moves freely."""

from dataclasses import dataclass

from pitchfit.ball.state import Array
from pitchfit.documents import Record

REST = "rest"


class Stretch(Record):
    """Where an episode lies in its log, and what cut it at either end."""

    log: str
    run: int
    t: float
    game_time: float | None
    duration: float
    travel: float
    begins: str
    ends: str
    dropped: str | None = None
    """Why it was not used."""


@dataclass(frozen=True, eq=False)
class Episode:
    stretch: Stretch
    t: Array
    positions: Array
    orientations: Array | None
    rest: Array | None
    """Where the ball lay still. None also if the log ends on its last creeping."""
    flights: tuple[slice, ...]
    rolls: tuple[slice, ...]
    noise: Array
    """Each axis's standard deviation."""
    rest_height: float
    radius: float | None
    """As the log states it."""
