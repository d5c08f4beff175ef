"""The reposition timers that wait least without taking a rolling ball for a still one."""

import itertools
import math

from pydantic import Field

from pitchfit.ball.state import EARTH_GRAVITY
from pitchfit.documents import Record
from pitchfit.gamebots import POSE_INTERVAL

# Poses cannot show the drag over the last centimetre, which is where it is relied on.
DRAG_MARGIN = 0.9


class TimerSettings(Record):
    rest_distance: float = Field(0.01, ge=0.001, le=0.5)
    """A ball with more than this many metres still to go is rolling. Poses resolve 0.01."""
    shortest_wait: float = Field(0.5, ge=POSE_INTERVAL, le=60)
    """Seconds for which a ball that was placed must stay, so that it can be kicked."""
    whole_numbers: bool = False
    """For a server that reads these values as integers."""


def best_timers(drag: float, units_per_metre: float, settings: TimerSettings) -> dict[str, float]:
    """The three ini values, for a ball whose drag is at least `drag`.

    A ball that moved d in the last T seconds has d / (exp(drag T) - 1) left to go, so the widest
    safe tolerance is rest_distance (exp(drag T) - 1). It fires between 0 and T after the ball
    came within rest_distance of its end, so the shortest T allowed wastes least.
    """
    step = 1.0 if settings.whole_numbers else 0.01
    for count in itertools.count(math.ceil(round(settings.shortest_wait / step, 6))):
        wait = count * step
        rolling = settings.rest_distance * math.expm1(min(DRAG_MARGIN * drag * wait, 50))
        # Nor may the top of a bounce, where the ball lingers, stay within the tolerance for T.
        bouncing = EARTH_GRAVITY * wait**2 / 12
        if tolerance := math.floor(min(rolling, bouncing) * units_per_metre / step) * step:
            break
    return {
        # A ball that has rolled out never comes back, so one pose to show it out is enough.
        "outRepositionTime": max(POSE_INTERVAL, step),
        "inRepositionTime": round(wait, 2),
        "movementTolerance": round(tolerance, 2),
    }
