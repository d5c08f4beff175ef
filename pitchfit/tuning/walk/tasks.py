"""The tasks that a walk is tuned and judged on."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from pitchfit.documents import Record
from pitchfit.gait.config import Limits, Velocity, WalkConfig, optional
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.episodes import STAND, Episode

SLOWEST_SIDESTEP = 0.25
"""As a share of the limit."""


class Task(Record):
    """A family of episodes, one for each seed."""

    kind: Literal["sprint", "commands", "ramp", "sidestep"]
    """`sprint`: hold one forward speed. `commands`: a new velocity every `interval`.

    `ramp`: speed up from half speed. Only the best speed held counts, and a fall costs nothing
    more, which finds fast gaits that the other two would be too wary to try.

    `sidestep`: hold one sideways speed, whose error counts as a share of it. In m/s it is so small
    that the other kinds let the robot weave.
    """
    seconds: PositiveFloat = Field(le=600)
    speed: PositiveFloat | None = None
    """The sprint's speed, or the fastest forward command; the gait's limit if left out."""
    slowest: NonNegativeFloat | None = optional(None)
    """The slowest forward command. Without it a sprint has one speed, and commands may back."""
    at_least: PositiveFloat | None = optional(None)
    """A sprint that ends slower than this pays dearly, so that safety is not bought with speed."""
    stop_seconds: NonNegativeFloat = 0.0
    """Added at the end, with the command to stand."""
    interval: float = Field(2.0, ge=0.1)
    stand_share: float = Field(0.2, ge=0, le=1)
    """The share of commands that are to stand."""
    push: NonNegativeFloat = 0.0
    """The standard deviation of a push, along x and y, in m/s."""
    push_interval: float = Field(1.5, ge=0.1)
    missed: float = optional(0.0, ge=0, lt=1)
    """The share of the actions that miss their cycle."""
    varied: float = optional(0.0, ge=0, le=0.5)
    """The share by which masses, torque limits and grip may be off."""
    extremes: float = optional(0.0, ge=0, le=1)
    """The share of commands that are at the limit of one axis alone, as play often asks."""
    weight: PositiveFloat = 1.0

    @model_validator(mode="after")
    def _has_time_to_settle(self) -> Self:
        if self.kind == "sidestep" and self.seconds < 3:
            raise ValueError("a sidestep needs at least 3 seconds")
        return self

    def episode(self, limits: Limits, seed: int) -> Episode:
        random = np.random.default_rng(seed)
        top = min(self.speed or limits.forward, limits.forward)
        wait = round(random.uniform(0.9, 1.2), 2)
        if self.kind == "sprint" and self.slowest and random.random() >= self.extremes:
            top = random.uniform(min(self.slowest, top), top)
        commands: list[tuple[float, Velocity]] = [(wait, (top, 0.0, 0.0))]
        if self.kind == "commands":
            slowest = -limits.backward if self.slowest is None else min(self.slowest, top)
            low = (slowest, -limits.sideways, -limits.turn)
            high = (top, limits.sideways, limits.turn)
            commands = []
            for time in np.arange(0, self.seconds, self.interval):
                forward, side, turn = random.uniform(low, high).tolist()
                if self.extremes and random.random() < self.extremes:
                    axis = int(random.integers(3))
                    forward, side, turn = along(axis, (low, high)[random.integers(2)][axis])
                    forward = max(forward, slowest)
                stands = random.random() < self.stand_share
                commands.append(
                    (wait + time, STAND if stands else limits.clamp((forward, side, turn)))
                )
        if self.kind == "ramp":
            shares = np.linspace(0, 1, 20, endpoint=False).tolist()
            commands = [(wait + self.seconds * s, (top * (1 + s) / 2, 0.0, 0.0)) for s in shares]
        if self.kind == "sidestep":
            share = random.choice([-1, 1]) * SLOWEST_SIDESTEP ** random.random()
            commands = [(wait, along(1, float(share * limits.sideways)))]
        if self.stop_seconds:
            commands.append((wait + self.seconds, STAND))
        times = np.arange(self.push_interval, self.seconds if self.push else 0, self.push_interval)
        pushes = tuple((wait + time, *random.normal(0, self.push, 2)) for time in times)
        # Facing away from the centre line, where the ball and the goals are.
        heading = random.uniform(-math.pi, math.pi)
        start = (random.uniform(-40, -10), math.copysign(30, heading), heading)
        seconds = wait + self.seconds + self.stop_seconds
        return Episode(
            seconds=seconds,
            commands=tuple(commands),
            start=start,
            pushes=pushes,
            missed=self.missed,
            varied=self.varied,
            seed=seed,
        )


class Stretch(NamedTuple):
    """The time for which a velocity is held, once the gait has had time to reach it."""

    velocity: Velocity
    start: float
    end: float

    @property
    def axis(self) -> int:
        return int(np.argmax(np.abs(self.velocity)))


def along(axis: int, value: float) -> Velocity:
    return (value if axis == 0 else 0.0, value if axis == 1 else 0.0, value if axis == 2 else 0.0)


def held_in_turn(
    config: WalkConfig,
    velocities: Sequence[Velocity],
    hold_seconds: float,
    settle_seconds: float = 0.5,
    start: tuple[float, float, float] = (-40.0, 20.0, 0.3),
) -> tuple[Episode, list[Stretch]]:
    """One episode that holds each velocity in turn."""
    slowest = min(*config.schedule.column("acceleration"), *config.schedule.column("braking"))
    rates = np.array([slowest, config.limits.side_acceleration, config.limits.turn_acceleration])
    commands, stretches, time, before = [], [], SETTLE_TIME, STAND
    for velocity in velocities:
        commands.append((time, velocity))
        change = float(np.max(np.abs(np.subtract(velocity, before)) / rates))
        steady = round(time + change + settle_seconds, 2)
        time, before = steady + hold_seconds, velocity
        stretches.append(Stretch(velocity, steady, time))
    return Episode(seconds=time + 0.1, commands=tuple(commands), start=start), stretches
