"""A table of where a rolling ball stops, which spares an interpreter most of the steps.

It is by the root of the speed, and by the bearing within an eighth of a turn: every model is the
same under the square's symmetries.
"""

from dataclasses import dataclass

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.simulate import trace
from pitchfit.ball.spin import rolling_spin
from pitchfit.ball.state import FOREVER, SIZE, SOLID, SPIN, VELOCITY, VX, VY, X, Y, Z

SPEEDS, BEARINGS, FASTEST = 41, 25, 16.0


@dataclass(frozen=True)
class RollOuts:
    root_step: float
    bearing_step: float
    inertia: float
    rows: list[list[float]]
    """For each speed: x and y in millimetres, for each bearing in turn."""


def roll_outs(config: BallConfig) -> RollOuts:
    roots, bearings = np.linspace(0, np.sqrt(FASTEST), SPEEDS), np.linspace(0, np.pi / 4, BEARINGS)
    velocities = np.outer(roots**2, np.exp(1j * bearings)).ravel()
    states = np.zeros((len(velocities), SIZE))
    states[:, Z], states[:, VX], states[:, VY] = (
        config.rest_height,
        velocities.real,
        velocities.imag,
    )
    states[:, SPIN] = rolling_spin(states[:, VELOCITY], config.radius)
    rests = trace(config.physics, config.packed, states, np.full((len(states), 1), FOREVER))
    rows = (1000 * rests[:, 0, [X, Y]]).round(1).reshape(SPEEDS, -1).tolist()
    return RollOuts(float(roots[1]), float(bearings[1]), config.values.get("inertia", SOLID), rows)
