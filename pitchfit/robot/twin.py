"""A robot's twin: what must change in the server's model for it to move as the logs do."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pitchfit.documents import Record

CYCLE = 0.02
"""Seconds from one of the server's perceptions to the next."""

Quantity = Literal[
    "mass",
    "gyration",
    "com_x",
    "com_y",
    "com_z",
    "armature",
    "damping",
    "friction",
    "torque_limit",
    "foot_friction",
    "sole_depth",
]
UNITS: dict[Quantity, str] = {
    "mass": "kg",
    "gyration": "m",
    "com_x": "m",
    "com_y": "m",
    "com_z": "m",
    "armature": "kg m²",
    "damping": "N m s",
    "friction": "N m",
    "torque_limit": "N m",
    "foot_friction": "",
    "sole_depth": "m",
}

_TOLERANCES: dict[str, tuple[float, float]] = {
    "mass": (0.005, 0.0),
    "gyration": (0.01, 0.0),
    "armature": (0.01, 0.0002),
    "damping": (0.01, 0.003),
    "friction": (0.01, 0.005),
    "torque_limit": (0.005, 0.0),
    "foot_friction": (0.01, 0.0),
    "sole_depth": (0.0, 0.0003),
}


def tolerance(quantity: Quantity, value: float) -> float:
    """The largest difference from `value` that is too small to call a change."""
    share, amount = _TOLERANCES.get(quantity, (0.0, 0.001))
    return share * abs(value) + amount


class Change(Record):
    """One value of the model, in SI units, with its 95 % interval."""

    quantity: Quantity
    part: str
    """A joint or a body, as the model file names it. A sole goes by its foot's body."""
    known: float
    """What the server's model file says."""
    value: float
    low: float
    high: float

    @model_validator(mode="after")
    def _is_physical(self) -> Self:
        if not self.low <= self.value <= self.high:
            raise ValueError(f"the {self.quantity} of {self.part} lies outside its own interval")
        if self.low < 0 and not self.quantity.startswith("com_"):
            raise ValueError(f"the {self.quantity} of {self.part} cannot be negative")
        return self


class Twin(Record):
    """The server's model of `robot`, with `changes`. It is hashable, and so can key a cache.

    `Twin(robot="T1")` is the robot of the installed server. `robot.from_model.twin_model` makes
    the MuJoCo model of a twin.
    """

    robot: str = Field(pattern=r"^\w+$")
    changes: tuple[Change, ...] = ()
    delay: float = Field(CYCLE, ge=0, le=1)
    """Seconds from a perception until its answer acts."""
    model_digest: str | None = None
    """Of the model files that the changes were measured against."""
    mjcf: str | None = Field(None, exclude_if=lambda text: text is None)
    """The model itself, for a robot that the installed server does not have."""

    @property
    def delay_cycles(self) -> int:
        """Cycles that run under older commands before an answer acts: 1 on the stock server."""
        return round(self.delay / CYCLE)

    @property
    def is_stock(self) -> bool:
        """Whether it is the server's model as it stands, with the usual delay."""
        return not self.changes and self.delay_cycles == 1 and not self.mjcf

    @property
    def unchanged(self) -> "Twin":
        """The model that the changes are made to."""
        return Twin(robot=self.robot, mjcf=self.mjcf)

    def agrees_with(self, other: "Twin | None") -> bool:
        """Whether both are the same physics, as far as their intervals tell. None is stock."""
        other = other or Twin(robot=self.robot)
        if (self.unchanged, self.delay_cycles) != (other.unchanged, other.delay_cycles):
            return False
        if len({self.model_digest, other.model_digest} - {None}) > 1:
            return False
        for one, another in ((self, other), (other, self)):
            intervals = {(c.quantity, c.part): (c.low, c.high) for c in another.changes}
            for change in one.changes:
                low, high = intervals.get((change.quantity, change.part), (change.known,) * 2)
                if max(low - change.high, change.low - high) > tolerance(change.quantity, high):
                    return False
        return True

    def varied(self, seed: int) -> Self:
        """A twin with each changed value drawn evenly from its interval. Equal seeds agree."""
        random = np.random.default_rng(seed)
        changes = tuple(
            change.model_copy(update={"value": float(random.uniform(change.low, change.high))})
            for change in self.changes
        )
        return self.model_copy(update={"changes": changes})
