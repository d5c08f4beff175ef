"""A ball's state as one array, and what the models' kernels share.

Kernels use only floats, flat arrays and `math`, because `pitchfit.export` writes the same source
as plain Python and as C++.
"""

import math

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

POSITION, VELOCITY, SPIN, ORIENTATION = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 13)
"""In the world's frame. An orientation of four zeros is unknown."""
BOUNCES = 13
SIZE = 14

EARTH_GRAVITY = 9.81
"""Stands in only until a flight has been measured."""
FOREVER = 300.0
"""Seconds after which any ball counts as being at rest."""
STILL = 5e-5
"""A speed, in m/s, below which a ball on the ground is no longer simulated."""

kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "arcp"})


@kernel
def turn(s: Array, ratio: float) -> None:
    """Turn the orientation about the spin w, by the angle whose half has the tangent ratio |w|."""
    x, y, z = ratio * s[6], ratio * s[7], ratio * s[8]
    scale = 1.0 / math.sqrt(1.0 + x * x + y * y + z * z)
    qw, qx, qy, qz = s[9], s[10], s[11], s[12]
    s[9] = scale * (qw - x * qx - y * qy - z * qz)
    s[10] = scale * (qx + x * qw + y * qz - z * qy)
    s[11] = scale * (qy + y * qw + z * qx - x * qz)
    s[12] = scale * (qz + z * qw + x * qy - y * qx)


@kernel
def spin_for(s: Array, duration: float) -> None:
    """Turn the orientation by spin times duration, with a Pade approximant of the tangent."""
    half = 0.5 * duration
    square = half * half * (s[6] * s[6] + s[7] * s[7] + s[8] * s[8])
    turn(s, half * (105.0 - 10.0 * square) / (105.0 + square * (square - 45.0)))


@kernel
def grip(s: Array, radius: float, inertia: float, share: float) -> None:
    """Take `share` of the slip away by an impulse at the ground; inertia is I / (m r^2)."""
    change = share / (1.0 + inertia)
    slip_x, slip_y = s[3] - radius * s[7], s[4] + radius * s[6]
    s[3] -= inertia * change * slip_x
    s[4] -= inertia * change * slip_y
    s[6] -= change * slip_y / radius
    s[7] += change * slip_x / radius


@kernel
def has_stopped(s: Array, radius: float) -> bool:
    """Whether it neither travels nor spins along the ground."""
    return abs(s[3]) + abs(s[4]) + radius * (abs(s[6]) + abs(s[7])) < STILL
