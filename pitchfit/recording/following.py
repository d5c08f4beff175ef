"""Following a launched ball until the reposition rule ends the launch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pitchfit.gamebots import Vector
from pitchfit.recording.reposition import RepositionRule, RepositionTimers

LONGEST_LAUNCH = 90.0

Ending = Literal["still", "out", "interrupted", "unfinished"]


@dataclass(frozen=True)
class Sighting:
    time: float
    position: Vector
    free: bool = True
    """False while the referee holds the ball."""


@dataclass(frozen=True)
class Outcome:
    """A launch as it was asked for (CSV columns) and as it was seen."""

    asked: dict[str, str | float]
    track: list[Sighting]
    ending: Ending

    def row(self) -> dict[str, str | float]:
        first, last = self.track[0], self.track[-1]
        end = dict(zip(("end_x", "end_y", "end_z"), last.position, strict=True))
        return {
            **self.asked,
            "t_first_frame": first.time,
            "t_end": last.time,
            "ending": self.ending,
            **end,
        }


def follow(
    first: Sighting, look: Callable[[], Sighting], rule: RepositionRule
) -> tuple[list[Sighting], Ending]:
    timers, track = RepositionTimers(rule), [first]
    while not (cause := timers.update(track[-1].time, track[-1].position)):
        if track[-1].time - first.time > LONGEST_LAUNCH:
            return track, "unfinished"
        if not (sighting := look()).free:
            return track, "interrupted"
        track.append(sighting)
    return track, cause
