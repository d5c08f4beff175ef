"""The walk's part of an agent config, and the file that holds a walk by itself."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from pitchfit.documents import Document, Record, suggestion
from pitchfit.gait.controller.reflexes import INPUTS, OUTPUTS
from pitchfit.gait.parameters import LONGEST_DELAY, PARAMETERS
from pitchfit.robot.description import Robot
from pitchfit.robot.twin import Twin

Velocity = tuple[float, float, float]
"""Forward and left in m/s, and the turn to the left in rad/s."""


def optional(default: Any, **rules: Any) -> Any:
    """A field that is not written at its default, so that older files and checkpoints match."""
    return Field(default, exclude_if=lambda value: value == default, **rules)


class Schedule(Record):
    """The gait's parameters at each of some forward speeds."""

    speeds: tuple[NonNegativeFloat, ...] = Field((0.0,), min_length=1)
    values: dict[str, tuple[float, ...]] = {}
    """One that is left out takes its default."""

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if any(low >= high for low, high in pairwise(self.speeds)):
            raise ValueError("speeds must rise")
        for name, values in self.values.items():
            if name not in PARAMETERS:
                raise ValueError(f"unknown parameter {name}{suggestion(name, PARAMETERS)}")
            if len(values) != len(self.speeds):
                raise ValueError(f"{name} needs {len(self.speeds)} values, one for each speed")
            if PARAMETERS[name].low > 0 and min(values) <= 0:
                raise ValueError(f"{name} must be above 0")
        if max(self.values.get("lift_peak", [0])) >= 1:
            raise ValueError("lift_peak must be below 1")
        return self

    def column(self, name: str) -> tuple[float, ...]:
        return self.values.get(name, (PARAMETERS[name].default,) * len(self.speeds))

    def at(self, speeds: tuple[float, ...]) -> "Schedule":
        """The same gait, tabulated at other speeds."""
        values = {
            name: tuple(np.interp(speeds, self.speeds, self.column(name)).tolist())
            for name in PARAMETERS
        }
        return Schedule(speeds=speeds, values=values)

    def table(self) -> np.ndarray:
        return np.column_stack([self.speeds, *map(self.column, PARAMETERS)])


class Limits(Record):
    """The envelope of velocities that the gait follows, in m/s and rad/s.

    Any command is safe to give: `clamp` brings it within the envelope, and the controller moves
    toward it no faster than the envelope allows.
    """

    forward: PositiveFloat = 1.0
    backward: PositiveFloat = 0.5
    sideways: PositiveFloat = 0.3
    turn: PositiveFloat = 1.5
    agile_speed: PositiveFloat = 1.0
    """Above this speed, `sideways` and `turn` shrink, to `fast_share` of themselves at the top."""
    fast_share: float = Field(0.2, gt=0, le=1)
    blend: float = optional(0.0, ge=0, le=1)
    """How backing, side steps and turning compete. At 0 each may be at its limit at once, and at 1
    their shares of their limits add up to no more than 1."""
    side_acceleration: float = optional(1.0, gt=0)
    turn_acceleration: float = optional(4.0, gt=0)
    changing_share: float = optional(1.0, gt=0, le=1)
    """While the forward speed changes, `sideways` and `turn` shrink to this share."""

    def clamp(self, velocity: Velocity) -> Velocity:
        """As much of `velocity` as lies within the limits."""
        forward = min(max(velocity[0], -self.backward), self.forward)
        fast = max(forward - self.agile_speed, 0) / max(self.forward - self.agile_speed, 1e-9)
        share = 1 / (1 + fast * (1 / self.fast_share - 1))
        most_side, most_turn = share * self.sideways, share * self.turn
        side = min(max(velocity[1], -most_side), most_side)
        turn = min(max(velocity[2], -most_turn), most_turn)
        used = max(-forward, 0) / self.backward, abs(side) / most_side, abs(turn) / most_turn
        excess = max(max(used) + self.blend * (sum(used) - max(used)), 1)
        return max(forward, forward / excess), side / excess, turn / excess


class AxisMap(Record):
    """What the gait achieved for each command along one axis."""

    commanded: tuple[float, ...] = Field((-1.0, 0.0, 1.0), min_length=2)
    achieved: tuple[float, ...] = (-1.0, 0.0, 1.0)

    @model_validator(mode="after")
    def _can_be_inverted(self) -> Self:
        if len(self.commanded) != len(self.achieved):
            raise ValueError("commanded and achieved must be equally long")
        if any(a >= b for side in (self.commanded, self.achieved) for a, b in pairwise(side)):
            raise ValueError("commanded and achieved must both rise")
        return self

    def command_for(self, wanted: float) -> float:
        """Linear between the measured points, and with slope 1 beyond them. Zero is to stand."""
        if wanted == 0:
            return 0.0
        correction = np.subtract(self.commanded, self.achieved)
        return wanted + float(np.interp(wanted, self.achieved, correction))


class VelocityMap(Record):
    forward: AxisMap = AxisMap()
    sideways: AxisMap = AxisMap()
    turn: AxisMap = AxisMap()
    lag: float = optional(0.0, ge=-1, le=1)
    """A lead into curves that stored configs may have. Calibration writes `curve_lead`."""

    def command_for(self, wanted: Velocity) -> Velocity:
        return (
            self.forward.command_for(wanted[0]),
            self.sideways.command_for(wanted[1] + self.lag * wanted[0] * wanted[2]),
            self.turn.command_for(wanted[2]),
        )


class Reflexes(Record):
    """A small network that corrects the gait's steps. `controller/reflexes.py` runs it."""

    layers: tuple[str, str, str]
    """Each is in base 64: little-endian 32-bit floats, a row for each input and then the biases."""

    @model_validator(mode="after")
    def _fits_the_controller(self) -> Self:
        with suppress(ValueError):
            matrices = self.matrices
            if matrices[-1].shape[1] == OUTPUTS and all(np.isfinite(m).all() for m in matrices):
                return self
        raise ValueError("the layers are damaged; take them from the file that tuning wrote")

    @classmethod
    def of(cls, matrices: Sequence[np.ndarray]) -> Self:
        texts = [base64.b64encode(each.astype("<f4").tobytes()).decode() for each in matrices]
        return cls.model_validate({"layers": texts})

    @property
    def matrices(self) -> tuple[np.ndarray, ...]:
        found: list[np.ndarray] = []
        for text in self.layers:
            numbers = np.frombuffer(base64.b64decode(text, validate=True), "<f4").astype(float)
            found.append(numbers.reshape(1 + (found[-1].shape[1] if found else INPUTS), -1))
        return tuple(found)


class WalkConfig(Record):
    """All that a `Walker` needs: the robot, its gait, and the velocities that it may be given."""

    server: str = "rcsssmj"
    cycle: PositiveFloat = 0.02
    """Seconds between commands."""
    robot: Robot
    schedule: Schedule = Schedule()
    limits: Limits = Limits()
    velocity_map: VelocityMap = VelocityMap()
    twin: Twin | None = optional(None)
    """The physics that it was tuned for, where that is not the stock server's."""
    reflexes: Reflexes | None = optional(None)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.twin and self.twin.robot != self.robot.name:
            raise ValueError(f"the twin is a {self.twin.robot}, and the robot a {self.robot.name}")
        if self.physics.delay_cycles > LONGEST_DELAY:
            raise ValueError(f"the gait allows for a delay of at most {LONGEST_DELAY} cycles")
        return self

    @property
    def physics(self) -> Twin:
        """`twin`, or the stock robot as a twin with no changes."""
        return self.twin or Twin(robot=self.robot.name)

    def with_columns(self, **columns: tuple[float, ...]) -> Self:
        """With these parameters changed, each by a value for every speed of the schedule."""
        old = self.schedule
        schedule = Schedule(speeds=old.speeds, values=old.values | columns)
        return self.model_copy(update={"schedule": schedule})

    def command_for(self, wanted: Velocity) -> Velocity:
        """What to tell the gait, so that it achieves as much of `wanted` as it can."""
        return self.velocity_map.command_for(self.limits.clamp(wanted))


class TuningRound(Record):
    """How one round of tuning went."""

    name: str
    best: tuple[float, ...]
    median: tuple[float, ...]
    """The costs of each generation."""
    improved: bool
    start_score: dict[str, float]
    winner_score: dict[str, float]
    """Both on seeds that the search never saw."""


ADAPTING = "adapt_"
"""Begins the name of each round of an adaptation to a changed robot."""


def adaptations(rounds: Sequence[TuningRound]) -> int:
    return sum(each.name.startswith(ADAPTING) for each in rounds)


class WalkFile(Document):
    """A walk by itself, with every round of tuning that led to it."""

    kind: Literal["walk"] = "walk"
    walk: WalkConfig
    rounds: tuple[TuningRound, ...] = ()
