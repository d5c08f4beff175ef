"""The spin to expect of a ball whose rotation cannot be seen."""

import numpy as np

from pitchfit.ball.config import SAME_HEIGHT, BallConfig
from pitchfit.ball.models import MODELS
from pitchfit.ball.state import Array


def take_off(config: BallConfig, states: Array) -> tuple[Array, Array, Array]:
    """Horizontal speed, upward speed at the last take-off, and the time since, without drag."""
    height = np.maximum(states[:, 2] - config.rest_height, 0.0)
    lift = np.sqrt(states[:, 5] ** 2 + 2 * config.gravity * height)
    return np.hypot(states[:, 3], states[:, 4]), lift, (lift - states[:, 5]) / config.gravity


def clearances(config: BallConfig, states: Array) -> Array:
    clearance, values = MODELS[config.model].clearance, config.packed
    if clearance is None:
        return np.zeros(len(states))
    return np.array([clearance(values, state) for state in np.array(states, float, order="C")])


def expected_ratio(config: BallConfig, states: Array) -> tuple[Array, Array]:
    """The forward spin as a share of that of rolling, and its standard deviation."""
    speed, lift, airborne = take_off(config, states)
    cells = np.array(config.spin.table())
    fits = (speed[:, None] <= cells[:, 0]) & (lift[:, None] <= cells[:, 1])
    fits &= (cells[:, 2] < 0) | (
        np.abs(clearances(config, states)[:, None] - cells[:, 2]) < SAME_HEIGHT
    )
    fits[:, -1] = True
    cell = cells[fits.argmax(axis=1)]
    fading = np.exp(-config.spin.decay * airborne)
    return cell[:, 3] * fading, cell[:, 4] * fading


def rolling_spin(velocities: Array, radius: float) -> Array:
    """The angular velocity of a ball that rolls at these velocities."""
    spin = np.zeros_like(velocities)
    spin[..., 0], spin[..., 1] = -velocities[..., 1], velocities[..., 0]
    return spin / radius


def expected_spin(config: BallConfig, states: Array) -> Array:
    ratio, _ = expected_ratio(config, states)
    return ratio[:, None] * rolling_spin(states[:, 3:6], config.radius)
