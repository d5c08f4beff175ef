"""A ball's state as one array, and what the models' kernels share.

Kernels use only floats, flat arrays and `math`, because `pitchfit.export` writes the same source
in other languages. In them `s` is a state and `p` holds a model's values, in its order.
"""

import math
from collections.abc import Callable

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

Advance = Callable[[Array, Array, float], None]
"""A model's kernel: advance(p, s, seconds) moves the state on, in place."""

X, Y, Z, VX, VY, VZ, WX, WY, WZ, QW, QX, QY, QZ, BOUNCES, SIZE = range(15)
"""Position, velocity, spin and orientation in the world's frame. Four zeros are no orientation."""
POSITION, VELOCITY, SPIN = slice(X, VX), slice(VX, WX), slice(WX, QW)
ORIENTATION = slice(QW, BOUNCES)

EARTH_GRAVITY = 9.81
"""Stands in only until a flight has been measured."""
FOREVER = 300.0
"""Seconds after which any ball counts as being at rest."""
STILL = 5e-5
"""A speed, in m/s, below which a ball on the ground is no longer simulated."""
SOLID = 0.4
"""A solid ball's inertia, I / (m r^2)."""

kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "arcp"})


@kernel
def has_orientation(s: Array) -> bool:
    return s[QW] != 0.0 or s[QX] != 0.0 or s[QY] != 0.0 or s[QZ] != 0.0


@kernel
def turn(s: Array, ratio: float) -> None:
    """Turn the orientation about the spin w, by the angle whose half has the tangent ratio |w|."""
    x, y, z = ratio * s[WX], ratio * s[WY], ratio * s[WZ]
    scale = 1.0 / math.sqrt(1.0 + x * x + y * y + z * z)
    qw, qx, qy, qz = s[QW], s[QX], s[QY], s[QZ]
    s[QW] = scale * (qw - x * qx - y * qy - z * qz)
    s[QX] = scale * (qx + x * qw + y * qz - z * qy)
    s[QY] = scale * (qy + y * qw + z * qx - x * qz)
    s[QZ] = scale * (qz + z * qw + x * qy - y * qx)


@kernel
def spin_for(s: Array, duration: float) -> None:
    """Turn the orientation by spin times duration, with a Pade approximant of the tangent."""
    half = 0.5 * duration
    square = half * half * (s[WX] * s[WX] + s[WY] * s[WY] + s[WZ] * s[WZ])
    turn(s, half * (105.0 - 10.0 * square) / (105.0 + square * (square - 45.0)))


@kernel
def grip(s: Array, radius: float, inertia: float, share: float) -> None:
    """Take `share` of the slip away by an impulse at the ground; inertia is I / (m r^2)."""
    change = share / (1.0 + inertia)
    slip_x, slip_y = s[VX] - radius * s[WY], s[VY] + radius * s[WX]
    s[VX] -= inertia * change * slip_x
    s[VY] -= inertia * change * slip_y
    s[WX] -= change * slip_y / radius
    s[WY] += change * slip_x / radius


@kernel
def has_stopped(s: Array, radius: float) -> bool:
    """Whether it neither travels nor spins along the ground."""
    return abs(s[VX]) + abs(s[VY]) + radius * (abs(s[WX]) + abs(s[WY])) < STILL
