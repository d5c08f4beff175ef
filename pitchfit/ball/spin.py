"""The spin to expect of a ball whose rotation cannot be seen.

Spin is given as a ratio: forward spin over that of rolling. The prior's cells fade into each
other, so that a prediction never jumps at a cell's edge.
"""

import math

import numpy as np

from pitchfit.ball.config import SAME_HEIGHT, BallConfig
from pitchfit.ball.models.stepped import clearance
from pitchfit.ball.setup import (
    CELL_CLEARANCE,
    CELL_COUNT_AT,
    CELL_LIFT,
    CELL_RATIO,
    CELL_SIZE,
    CELL_SPEED,
    CELL_SPREAD,
    CELLS_AT,
    GRAVITY_AT,
    RADIUS_AT,
    REST_HEIGHT_AT,
    SPIN_DECAY_AT,
)
from pitchfit.ball.state import VELOCITY, VX, VY, VZ, WX, WY, WZ, Array, X, Y, Z, kernel

SPEED_BLEND, LIFT_BLEND, BLEND_SHARE = 0.5, 0.2, 0.06
"""Cells blend over this many m/s, and this share of the speed: a fast ball's spin matters most."""
CLEARANCE_BLEND = 0.02
"""In m/s: a flight's first step is traced back, and so blurs with the time since."""


@kernel
def lift_of(setup: Array, s: Array) -> float:
    """The upward speed at which it last left the ground, without drag."""
    height = max(s[Z] - setup[REST_HEIGHT_AT], 0.0)
    return math.sqrt(s[VZ] * s[VZ] + 2.0 * setup[GRAVITY_AT] * height)


@kernel
def below(value: float, limit: float, width: float) -> float:
    """1 well below the limit and 0 well above it. A value near 0 is always wholly below."""
    start = max(limit - 0.5 * width, 0.5 * limit)
    return min(max(1.0 - (value - start) / width, 0.0), 1.0)


@kernel
def spin_ratio(p: Array, setup: Array, s: Array) -> tuple[float, float]:
    """The ratio to expect, and its standard deviation."""
    speed, lift = math.sqrt(s[VX] * s[VX] + s[VY] * s[VY]), lift_of(setup, s)
    airborne = (lift - s[VZ]) / setup[GRAVITY_AT]
    ratio = square = 0.0
    left = 1.0
    count = int(setup[CELL_COUNT_AT])
    for n in range(count):
        cell = CELLS_AT + n * CELL_SIZE
        weight = left
        if n < count - 1:
            weight *= below(speed, setup[cell + CELL_SPEED], SPEED_BLEND + BLEND_SHARE * speed)
            weight *= below(lift, setup[cell + CELL_LIFT], LIFT_BLEND + BLEND_SHARE * speed)
            if setup[cell + CELL_CLEARANCE] >= 0.0:
                off = abs(clearance(p, s) - setup[cell + CELL_CLEARANCE]) - SAME_HEIGHT
                weight *= min(max(1.0 - off / (CLEARANCE_BLEND * airborne + 1e-9), 0.0), 1.0)
        ratio += weight * setup[cell + CELL_RATIO]
        square += weight * (setup[cell + CELL_RATIO] ** 2 + setup[cell + CELL_SPREAD] ** 2)
        left -= weight
    fading = math.exp(-setup[SPIN_DECAY_AT] * airborne)
    return fading * ratio, fading * math.sqrt(max(square - ratio * ratio, 0.0))


@kernel
def expect_spin(p: Array, setup: Array, s: Array) -> None:
    """Give the state the spin that such a ball had in the logs."""
    ratio, _spread = spin_ratio(p, setup, s)
    rate = ratio / setup[RADIUS_AT]
    s[WX], s[WY], s[WZ] = -rate * s[VY], rate * s[VX], 0.0


@kernel
def _ratios(p: Array, setup: Array, states: Array, result: Array) -> None:
    for n in range(len(states)):
        result[0, n], result[1, n] = spin_ratio(p, setup, states[n])


def expected_ratio(config: BallConfig, states: Array) -> tuple[Array, Array]:
    """`spin_ratio` for each row of `states`."""
    result = np.empty((2, len(states)))
    _ratios(config.packed, config.setup, np.require(states, float, ("C", "W")), result)
    return result[0], result[1]


def take_off(config: BallConfig, states: Array) -> tuple[Array, Array, Array]:
    """Horizontal speed, upward speed at the last take-off, and the time since, without drag."""
    height = np.maximum(states[:, Z] - config.rest_height, 0.0)
    lift = np.sqrt(states[:, VZ] ** 2 + 2 * config.gravity * height)
    return np.hypot(states[:, VX], states[:, VY]), lift, (lift - states[:, VZ]) / config.gravity


def clearances(config: BallConfig, states: Array) -> Array:
    kernel, values = config.physics.clearance, config.packed
    return np.array([kernel(values, s) if kernel else 0.0 for s in np.array(states, order="C")])


def rolling_spin(velocities: Array, radius: float) -> Array:
    """The angular velocity of a ball that rolls at these velocities."""
    spin = np.zeros_like(velocities)
    spin[..., X], spin[..., Y] = -velocities[..., Y], velocities[..., X]
    return spin / radius


def expected_spin(config: BallConfig, states: Array) -> Array:
    ratio, _ = expected_ratio(config, states)
    return ratio[:, None] * rolling_spin(states[:, VELOCITY], config.radius)
