"""A robot, as data: all that the gait knows of the body that it moves."""

from functools import lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from pitchfit.documents import Record

Triple = tuple[float, float, float]


class Joint(Record):
    name: str = Field(pattern=r"^\w+$")
    """As the server's effector is called."""
    low: float
    high: float
    rest: float = 0.0
    """The angle at which a joint outside the legs is held, by these two gains."""
    stiffness: float = Field(40.0, ge=0)
    damping: float = Field(1.0, ge=0)
    swing: float = 0.0
    """1 for a joint that turns as the left foot goes ahead, and -1 for its mirror."""
    top_speed: PositiveFloat | None = None
    """Of a joint that is commanded by speed, in rad/s."""


class Link(Record):
    joint: str
    offset: Triple
    """From the joint before (or the torso), with every angle at zero."""
    axis: Triple


class Leg(Record):
    links: Annotated[tuple[Link, ...], Field(min_length=6, max_length=6)]
    """Three hip joints, the knee and two ankle joints."""
    sole: PositiveFloat
    """From the last joint down to the ground; `toe` and `heel` are along it."""
    toe: PositiveFloat
    heel: PositiveFloat
    half_width: PositiveFloat


class Robot(Record):
    name: str = Field(pattern=r"^\w+$")
    mass: PositiveFloat
    com: Triple
    """In the torso's frame, with the knees bent and the other joints at rest."""
    joints: tuple[Joint, ...]
    left: Leg
    right: Leg
    command_delay: int = Field(1, ge=0, le=20)
    """The perceptions that still come, unchanged, after a joint has been told a speed."""

    @model_validator(mode="after")
    def _legs_use_known_joints(self) -> Self:
        for link in (*self.left.links, *self.right.links):
            if link.joint not in self.joint_names:
                raise ValueError(f"a leg has the joint {link.joint}, which is not among `joints`")
        return self

    @property
    def joint_names(self) -> list[str]:
        return [joint.name for joint in self.joints]

    @property
    def standing_height(self) -> float:
        """Of the torso, on straight legs."""
        return self.left.sole - sum(link.offset[2] for link in self.left.links)

    @property
    def leg_length(self) -> float:
        """From the hip to the sole."""
        return self.standing_height + self.left.links[0].offset[2]


def knees_bent(leg: Leg) -> dict[str, float]:
    """The angles that bend the knee by a radian, and keep the foot level under the hip."""
    angles = _bent(np.array([link.axis for link in leg.links]), 1.0)
    return {link.joint: float(angle) for link, angle in zip(leg.links, angles, strict=True)}


JOINT = np.dtype(
    [(name, float) for name in ("low", "high", "rest", "stiffness", "damping", "swing")]
    + [("target", float)]
)
LEG = np.dtype(
    [("joint", np.int64, 6), ("offset", float, (6, 3)), ("axis", float, (6, 3))]
    + [(name, float) for name in ("sole", "toe", "heel", "half_width", "knee_sign")]
    + [("low", float, 6), ("high", float, 6), ("jacobian", float, (6, 6))]
    # The joint motions that move the foot forward, raise it and pitch it, by one unit.
    + [("lift_shapes", float, (3, 6))]
    # Working memory: the latest IK solution, and the joints' state when the step began.
    + [(name, float, 6) for name in ("solution", "angle", "speed", "first_angle", "first_speed")]
    + [("later", float, 6), ("jump", float, 6)]
)


def pack_joints(robot: Robot) -> np.ndarray:
    rows = [(j.low, j.high, j.rest, j.stiffness, j.damping, j.swing, 0.0) for j in robot.joints]
    return np.array(rows, JOINT)


def pack_legs(robot: Robot) -> np.ndarray:
    """The left leg, then the right, as compiled code reads them."""
    return _packed_legs(robot).copy()


@lru_cache(maxsize=16)
def _packed_legs(robot: Robot) -> np.ndarray:
    packed = np.zeros(2, LEG)
    for row, leg in zip(packed, (robot.left, robot.right), strict=True):
        row["joint"] = [robot.joint_names.index(link.joint) for link in leg.links]
        row["offset"] = [link.offset for link in leg.links]
        row["axis"] = [link.axis for link in leg.links]
        row["low"] = [robot.joints[index].low for index in row["joint"]]
        row["high"] = [robot.joints[index].high for index in row["joint"]]
        for name in ("sole", "toe", "heel", "half_width"):
            row[name] = getattr(leg, name)
        row["knee_sign"] = np.sign(row["axis"][3, 1])
        row["solution"] = _bent(row["axis"], 1.0)
        row["lift_shapes"] = _lift_shapes(row)
    return packed


def _bent(axes: np.ndarray, knee: float) -> np.ndarray:
    angles = np.where(np.abs(axes[:, 1]) > 0.99, -knee / 2 * axes[:, 1], 0.0)
    angles[3] = knee * np.sign(axes[3, 1])
    return angles


def _lift_shapes(leg: np.void) -> np.ndarray:
    """Columns of the inverse Jacobian, at a well bent knee."""
    position, rotation, origins, axes = np.zeros(3), np.eye(3), [], []
    for offset, axis, angle in zip(
        leg["offset"], leg["axis"], _bent(leg["axis"], 1.3), strict=True
    ):
        position = position + rotation @ offset
        origins.append(position)
        axes.append(rotation @ axis)
        skew = np.cross(np.eye(3), axis)
        rotation = rotation @ (np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew)
    jacobian = np.hstack([np.cross(axes, position - np.array(origins)), axes]).T
    return np.linalg.inv(jacobian).T[[0, 2, 4]]
