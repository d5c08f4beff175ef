"""The start to predict from, where the frames' rounding decides the later bounces.

How deep a fixed step ends in the ground shapes a bounce, so starts that fit the frames equally
well rest centimetres apart. The best fit is one of them by chance; a central one misses by less.
"""

from statistics import NormalDist

import numpy as np

from pitchfit.ball.config import ON_THE_GROUND, BallConfig
from pitchfit.ball.estimation import Windows
from pitchfit.ball.simulate import trace
from pitchfit.ball.spin import take_off
from pitchfit.ball.state import ORIENTATION, SIZE, SOLID, VX, VY, VZ, WX, WY, Array, X, Y, Z

_CLIMBS = np.array([NormalDist().inv_cdf((n + 0.5) / 9) for n in range(9)])
"""Equally likely errors of the vertical speed, in standard deviations."""
_BOUNCING, _SETTLING, _ROLLING = 3.0, 0.2, 2.0
"""Bounces last about so many times the first flight, plus so many seconds. The roll after them is
dear to simulate, and goes as far as its first speed would in the last number of seconds."""


def most_typical(config: BallConfig, windows: Windows, states: Array) -> Array:
    """Of the starts that fit each window as well as its state does, the most central.

    Without an orientation, the unseen spin matters far more, and a state stays as it is.
    """
    lift = take_off(config, states)[1]
    rows = np.flatnonzero((lift > ON_THE_GROUND) & states[:, ORIENTATION].any(axis=1))
    if not (config.physics.stepped and len(rows)):
        return states
    errors = windows[rows].speed_error(config.noise)[:, None] * _CLIMBS
    trials = np.repeat(states[rows, None], len(_CLIMBS), axis=1)
    trials[..., VZ] += errors
    trials[..., Z] -= errors * windows.times[rows].mean(axis=1)[:, None]
    until = np.repeat(_BOUNCING * 2 * lift[rows] / config.gravity + _SETTLING, len(_CLIMBS))
    ends = trace(config.physics, config.packed, trials.reshape(-1, SIZE), until[:, None])
    ends = ends.reshape(trials.shape)
    surface = config.radius * ends[..., [WY, WX]] * (1, -1)
    rests = ends[..., [X, Y]] + _ROLLING * (ends[..., [VX, VY]] + SOLID * surface) / (1 + SOLID)
    apart = np.linalg.norm(rests[:, :, None] - rests[:, None], axis=3).sum(axis=2)
    states = states.copy()
    states[rows] = trials[np.arange(len(rows)), apart.argmin(axis=1)]
    return states
