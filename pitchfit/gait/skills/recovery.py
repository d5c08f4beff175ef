"""Noticing a fall, and getting up from it."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from pitchfit.documents import Record
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION
from pitchfit.gait.episodes import FALLEN_HEIGHT
from pitchfit.gait.skills.keyframes import Mirror, Motion, commands

Lying = Literal["front", "back", "left", "right"]
FLAT, ON_SIDE = 0.95, 0.85
"""The least cosine between the vertical and the chest, or the side, of a robot that lies so."""
CALM_CYCLES = 5
LONGEST_LYING = 9.0
"""A referee removes a robot that lies for 15 s."""
ROLLS = 2
"""Tries at rolling off the side, before a get-up is played regardless."""


class GetUps(Record):
    brace: Motion
    """Played while falling, so that every fall ends in much the same pose."""
    front: Motion
    back: Motion
    side: Motion
    """Rolls it off its left side, and is followed by the brace. The right has its mirror image."""
    fallen_tilt: float = Field(0.9, gt=0, lt=math.pi / 2)
    """A torso this far from upright is falling (rad)."""
    calm_rate: PositiveFloat = 0.8
    longest_wait: float = Field(0.8, gt=0, le=10)
    """After bracing it waits, at most this long, to lie still with the gyro under `calm_rate`."""
    rise_seconds: PositiveFloat = 0.7
    """The walk has this long to raise the robot from the last keyframe's squat."""


def up_in_torso(senses: np.ndarray) -> tuple[float, float, float]:
    """The vertical, in the torso's frame."""
    w, x, y, z = senses[ORIENTATION:GYRO].tolist()
    return 2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z


def lying_on(senses: np.ndarray) -> Lying:
    forward, left, _ = up_in_torso(senses)
    if abs(left) > 1.5 * abs(forward):
        return "right" if left > 0 else "left"
    return "back" if forward > 0 else "front"


class Recovery:
    """Brace, wait to lie still, roll off the side if need be, and play the get-up that fits."""

    def __init__(self, walk: WalkConfig, get_ups: GetUps, mirror: Mirror) -> None:
        self._walk, self._get_ups, self._mirror = walk, get_ups, mirror
        self._lowest = FALLEN_HEIGHT * walk.robot.standing_height
        self._senses = np.zeros(0)
        self._script: Iterator[np.ndarray] = iter(())
        self.playing = ""
        """The name of the motion under way."""
        self.patience, self.is_crowded, self.failures = 0.0, False, 0
        """It lies still for `patience` seconds if it is crowded, and for each failure in a row."""

    def is_falling(self, senses: np.ndarray, seconds_up: float) -> bool:
        if seconds_up < self._get_ups.rise_seconds:
            return up_in_torso(senses)[2] < math.cos((self._get_ups.fallen_tilt + math.pi / 2) / 2)
        tilted = up_in_torso(senses)[2] < math.cos(self._get_ups.fallen_tilt)
        return bool(tilted or senses[2] < self._lowest)

    def begin(self, first: Iterable[np.ndarray] = ()) -> None:
        self._script = chain(first, self._recover())

    def step(self, senses: np.ndarray) -> np.ndarray | None:
        """The next commands, or None once the walk is to take over."""
        self._senses = senses
        return next(self._script, None)

    def _recover(self) -> Iterator[np.ndarray]:
        yield from self._settle()
        if seconds := min(self.patience * (self.is_crowded + self.failures), LONGEST_LYING):
            yield from [self._commands("brace")[-1]] * round(seconds / self._walk.cycle)
        for _ in range(ROLLS):
            if (lying := lying_on(self._senses)) in ("left", "right"):
                yield from self._commands("side", mirrored=lying == "right")
                yield from self._settle()
        yield from self._commands("back" if up_in_torso(self._senses)[0] > 0 else "front")

    def _settle(self) -> Iterator[np.ndarray]:
        table = self._commands("brace")
        yield from table
        longest, calm = round(self._get_ups.longest_wait / self._walk.cycle), 0
        for waited in range(longest):
            forward, left, _ = up_in_torso(self._senses)
            slow = math.hypot(*self._senses[GYRO:ANGLES]) < self._get_ups.calm_rate
            # A rocking robot is slow for a moment at each end of its swing.
            calm = calm + 1 if slow and abs(forward) > FLAT else 0
            if calm >= CALM_CYCLES or (abs(left) > ON_SIDE and waited > longest / 3):
                return
            yield table[-1]

    def _commands(self, name: str, mirrored: bool = False) -> np.ndarray:
        self.playing = name
        walk, motion, angles = self._walk, getattr(self._get_ups, name), self._senses[ANGLES:]
        return commands(motion, walk.robot, self._mirror, angles, walk.cycle, mirrored)
