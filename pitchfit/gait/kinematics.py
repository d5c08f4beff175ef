"""Forward and inverse kinematics of a leg: any chain of six hinges whose fourth is the knee.

`leg` is a record of `robot.LEG`. Poses are those of the ankle, in the torso's frame.
"""

import math
from typing import Any

import numpy as np

from pitchfit.gait.compiled import compiled, inner
from pitchfit.gait.rotations import (
    Quaternion,
    Vector,
    about,
    add,
    clip,
    cross,
    inverse,
    multiply,
    rotate,
    subtract,
    vector,
)

KNEE = 3
LEAST_KNEE_BEND = 0.2
"""Keeps the leg off its singularity, and the knee from bending the wrong way (rad)."""
LARGEST_NEWTON_STEP = 0.6


@compiled
def forward(leg: Any, angles: Any) -> tuple[Vector, Quaternion]:
    """The ankle's pose. Leaves the geometric Jacobian in `leg.jacobian`."""
    position, rotation = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0, 0.0)
    jacobian = leg.jacobian
    for j in range(6):
        position = add(position, rotate(rotation, vector(leg.offset[j])))
        axis = rotate(rotation, vector(leg.axis[j]))
        rotation = multiply(about(axis, angles[j]), rotation)
        for k in range(3):
            jacobian[k, j], jacobian[k + 3, j] = position[k], axis[k]
    for j in range(6):
        arm = subtract(position, (jacobian[0, j], jacobian[1, j], jacobian[2, j]))
        linear = cross((jacobian[3, j], jacobian[4, j], jacobian[5, j]), arm)
        for k in range(3):
            jacobian[k, j] = linear[k]
    return position, rotation


@compiled
def solve(leg: Any, position: Vector, rotation: Quaternion, angles: Any, iterations: int) -> None:
    """Move `angles` to the pose by Newton's method, J dq = error.

    For a pose out of reach, the leg points at it with the knee at its least bend.
    """
    system = np.empty((6, 7))
    for _ in range(iterations):
        reached, turned = forward(leg, angles)
        miss, twist = subtract(position, reached), multiply(rotation, inverse(turned))
        for k in range(3):
            system[k, 6] = miss[k]
            system[k + 3, 6] = math.copysign(2.0, twist[0]) * twist[k + 1]
        for row in range(6):
            for j in range(6):
                system[row, j] = leg.jacobian[row, j]
        _eliminate(system)
        bend = leg.knee_sign * (angles[KNEE] + system[KNEE, 6])
        if bend < LEAST_KNEE_BEND:
            _give_up_reach(leg, system, leg.knee_sign * (LEAST_KNEE_BEND - bend), reached)
        largest = LARGEST_NEWTON_STEP
        for j in range(6):
            largest = max(largest, abs(system[j, 6]))
        for j in range(6):
            angles[j] += system[j, 6] * LARGEST_NEWTON_STEP / largest


@inner
def _give_up_reach(leg: Any, system: Any, knee_change: float, ankle: Vector) -> None:
    """Add to the step in `system` the motion along the leg that turns the knee by `knee_change`."""
    along = subtract(ankle, vector(leg.offset[0]))
    radial = np.empty((6, 7))
    for row in range(6):
        radial[row, 6] = along[row] if row < 3 else 0.0
        for j in range(6):
            radial[row, j] = leg.jacobian[row, j]
    _eliminate(radial)
    for j in range(6):
        system[j, 6] += radial[j, 6] * knee_change / radial[KNEE, 6]


@inner
def _eliminate(system: Any) -> None:
    """Gauss-Jordan on [A | b], in place. At this size a LAPACK call costs several times more."""
    for column in range(6):
        best = column
        for row in range(column + 1, 6):
            if abs(system[row, column]) > abs(system[best, column]):
                best = row
        pivot = math.copysign(max(abs(system[best, column]), 1e-9), system[best, column])
        for j in range(column, 7):
            scaled = system[best, j] / pivot
            system[best, j] = system[column, j]
            system[column, j] = scaled
        for row in range(6):
            if row != column:
                factor = system[row, column]
                for j in range(column, 7):
                    system[row, j] -= factor * system[column, j]


@compiled
def rolled_ankle(leg: Any, pitch: float) -> tuple[float, float]:
    """How far the ankle moves forward and up as the foot rolls onto its toe (pitch > 0) or heel."""
    edge = leg.toe if pitch > 0 else -leg.heel
    cosine, sine = math.cos(pitch), math.sin(pitch)
    return edge * (1 - cosine) + leg.sole * sine, edge * sine - leg.sole * (1 - cosine)


@compiled
def keep_near_limits(leg: Any, angles: Any) -> None:
    """Keep a starting guess on the leg's own branch of solutions."""
    for j in range(6):
        angles[j] = clip(angles[j], leg.low[j] - 0.5, leg.high[j] + 0.5)
