"""The rule of the second touch, and a player's own count of its restarts and beams."""

import math
from dataclasses import dataclass

from pitchfit.agent.soccer.percept import Mode
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.tracker import Event

OUR_RESTARTS: tuple[Mode, ...] = ("our_kick_off", "our_free_kick", "our_goal_kick")
PLACING_SECONDS = 1.5
"""By then the referee has put the ball down for a restart."""
LANDING_SECONDS = 4.0
"""A fall within this time of a beam is put down to the beam."""


class SecondTouch:
    """Whoever takes a restart may not touch the ball again until another player has."""

    def __init__(self, size: float, near: float) -> None:
        self._size, self._near, self._struck = size, near, False
        self._since: float | None = None

    @property
    def is_barred(self) -> bool:
        return self._since is not None

    def update(self, before: World, now: World, is_kicking: bool, event: Event | None) -> None:
        struck = self._struck or is_kicking
        # A goal kick lasts until the ball has left the area, which can be after the kick has ended.
        self._struck = struck and now.mode in OUR_RESTARTS
        if now.mode != "play_on" or not now.teammates:
            self._since = None
        elif now.ball is None:
            return
        elif before.mode in OUR_RESTARTS:
            if struck or abs(flat(now.ball.position) - now.place) < self._size:
                self._since = now.time
        elif self._since is not None and event:
            ball = flat(now.ball.position)
            near = any(abs(other.place - ball) < self._near for other in now.others)
            if near and event.t > max(self._since, now.time - 1) + 0.5:
                self._since = None


@dataclass
class Tally:
    """By the player's own perceptions."""

    size: float
    restarts: int = 0
    clean_restarts: int = 0
    """Taken in time, by a kick, with no touch before it and none straight after."""
    beams: int = 0
    """Those that followed a goal."""
    beam_falls: int = 0
    _mode_since: float = 0.0
    _spot: complex | None = None
    _struck: bool = False
    _bumped: bool = False
    _may_foul: bool = False
    _beamed_at: float = -math.inf
    _falls: int = 0

    def count_falls(self, before: World, now: World, falls: int) -> None:
        if now.mode == "line_up" != before.mode:
            self.beams, self._beamed_at = self.beams + 1, now.time
        elif falls > self._falls and now.time - self._beamed_at < LANDING_SECONDS:
            self.beam_falls, self._beamed_at = self.beam_falls + 1, -math.inf
        self._falls = falls

    def count_restarts(
        self, before: World, now: World, attacking: bool, is_kicking: bool, is_barred: bool
    ) -> None:
        ball = flat(now.ball.position) if now.ball else complex(math.inf)
        is_near = abs(ball - now.place) < 3 * self.size
        self._struck |= is_kicking and before.mode in OUR_RESTARTS
        if now.mode != before.mode:
            if self._may_foul and is_near and now.mode in ("their_free_kick", "their_kick_off"):
                self.clean_restarts -= 1
            self._may_foul = False
            if before.mode in OUR_RESTARTS and (attacking or self._struck):
                self._may_foul = self._struck and not self._bumped
                self.restarts += 1
                self.clean_restarts += self._may_foul
            self._mode_since, self._spot, self._struck, self._bumped = now.time, None, False, False
        elif now.mode not in OUR_RESTARTS:
            self._may_foul &= is_barred
        elif is_near and not self._struck and now.time > self._mode_since + PLACING_SECONDS:
            self._spot = ball if self._spot is None else self._spot
            self._bumped |= abs(ball - self._spot) > self.size / 3
