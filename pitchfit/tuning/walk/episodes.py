"""What a walk is asked to do, and what it did: the same in process and on the real server."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from pitchfit.documents import Record
from pitchfit.gait.config import Limits, Velocity

FALLEN_HEIGHT = 0.55
"""A robot has fallen when its torso is below this share of its standing height."""
STAND: Velocity = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Episode:
    seconds: float
    commands: tuple[tuple[float, Velocity], ...]
    """Each velocity holds from its time on."""
    start: tuple[float, float, float] = (-45.0, 10.0, 0.0)
    """x, y and heading."""
    pushes: tuple[tuple[float, float, float], ...] = ()
    """A time, and the change of velocity along x and y."""


@dataclass(frozen=True)
class Trace:
    cycle: float
    poses: np.ndarray
    """The torso's position and quaternion, a row a cycle."""
    fell: bool

    @property
    def seconds(self) -> float:
        return len(self.poses) * self.cycle

    @cached_property
    def heading(self) -> np.ndarray:
        w, x, y, z = self.poses[:, 3:7].T
        return np.unwrap(np.arctan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z))

    @cached_property
    def velocities(self) -> np.ndarray:
        """Forward, sideways and turning, in the robot's frame, from each cycle to the next."""
        moved = np.diff(self.poses[:, 0] + 1j * self.poses[:, 1])
        local = moved * np.exp(-0.5j * (self.heading[1:] + self.heading[:-1]))
        return np.column_stack([local.real, local.imag, np.diff(self.heading)]) / self.cycle

    def mean_velocity(self, start: float, end: float) -> np.ndarray:
        return self.velocities[round(start / self.cycle) : round(end / self.cycle)].mean(axis=0)


class Task(Record):
    """A family of episodes, one for each seed."""

    kind: Literal["sprint", "commands"]
    """`sprint`: hold one forward speed, then stop. `commands`: a new velocity every `interval`."""
    seconds: PositiveFloat = Field(le=600)
    speed: PositiveFloat | None = None
    """The sprint's speed, or the fastest forward command; the gait's limit if left out."""
    stop_seconds: NonNegativeFloat = 0.0
    """Added at the end, with the command to stand."""
    interval: float = Field(2.0, ge=0.1)
    stand_share: float = Field(0.2, ge=0, le=1)
    """The share of commands that are to stand."""
    push: NonNegativeFloat = 0.0
    """The standard deviation of a push, along x and y, in m/s."""
    push_interval: float = Field(1.5, ge=0.1)
    weight: PositiveFloat = 1.0

    def episode(self, limits: Limits, seed: int) -> Episode:
        random = np.random.default_rng(seed)
        top = min(self.speed or limits.forward, limits.forward)
        wait = round(random.uniform(0.9, 1.2), 2)
        commands: list[tuple[float, Velocity]] = [(wait, (top, 0.0, 0.0))]
        if self.kind == "commands":
            low, high = (
                (-limits.backward, -limits.sideways, -limits.turn),
                (top, limits.sideways, limits.turn),
            )
            commands = []
            for time in np.arange(0, self.seconds, self.interval):
                forward, side, turn = random.uniform(low, high).tolist()
                stands = random.random() < self.stand_share
                commands.append(
                    (wait + time, STAND if stands else limits.clamp((forward, side, turn)))
                )
        if self.stop_seconds:
            commands.append((wait + self.seconds, STAND))
        times = np.arange(self.push_interval, self.seconds, self.push_interval) if self.push else []
        pushes = tuple((wait + time, *random.normal(0, self.push, 2)) for time in times)
        start = (-45.0, 10.0, random.uniform(-math.pi, math.pi))
        return Episode(wait + self.seconds + self.stop_seconds, tuple(commands), start, pushes)
