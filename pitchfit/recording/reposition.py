"""USARSim's auto-reposition rule, which also ends each recorded launch on every server."""

import math
from dataclasses import dataclass
from typing import Literal

from pitchfit.gamebots import Vector

Cause = Literal["out", "still"]

# Clocks and positions are sums of decimal steps, so "exactly on the limit" needs some slack.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class RepositionRule:
    """In metres and seconds. The defaults are the manual's, at 250 Unreal units a metre."""

    enabled: bool = True
    out_time: float = 1.0
    in_time: float = 10.0
    movement_tolerance: float = 0.02
    frontier_x: float = 2.8
    frontier_y: float = 2.0
    target: Vector = (0.0, 0.0, 0.04)

    @property
    def still_speed(self) -> float:
        """Vt = movement_tolerance / in_time: a ball that keeps any faster is never still."""
        return self.movement_tolerance / self.in_time if self.in_time else math.inf

    def is_out(self, position: Vector) -> bool:
        """A ball on the frontier is in."""
        x, y, _ = position
        return abs(x) > self.frontier_x + _ROUNDING or abs(y) > self.frontier_y + _ROUNDING


class RepositionTimers:
    """Follows a ball, and says when the rule repositions it.

    The out timer runs while the ball is beyond a frontier. The stillness timer runs while it is in
    the field and within the tolerance of where that timer started. Each starts again from zero.
    """

    def __init__(self, rule: RepositionRule) -> None:
        self.rule = rule
        self._cause: Cause | None = None
        self._since = 0.0
        self._anchor: Vector = (0.0, 0.0, 0.0)

    def restart(self) -> None:
        self._cause = None

    def update(self, time: float, position: Vector) -> Cause | None:
        """The cause, if the ball is due to be repositioned now; both timers then restart."""
        if not self.rule.enabled:
            return None
        cause: Cause = "out" if self.rule.is_out(position) else "still"
        moved = math.dist(position, self._anchor) > self.rule.movement_tolerance + _ROUNDING
        if cause != self._cause or time < self._since or (cause == "still" and moved):
            self._cause, self._since, self._anchor = cause, time, position
        wait = self.rule.out_time if cause == "out" else self.rule.in_time
        if time - self._since < wait - _ROUNDING:
            return None
        self.restart()
        return cause
