"""An unseen ball's orientation, from the drag that it causes.

MuJoCo's air acts on the ball's own axes, so drag differs by up to a quarter with how the ball is
turned. That moves a long roll's end by a metre, and half a second of clean positions shows it.
"""

from dataclasses import replace

import numpy as np

from pitchfit.ball.config import ON_THE_GROUND, BallConfig
from pitchfit.ball.estimation import Windows, descend, estimate
from pitchfit.ball.spin import expected_ratio, take_off
from pitchfit.ball.state import ORIENTATION, SIZE, Array

_STARTS = np.random.default_rng(0).normal(size=(8, 4))
"""Quaternions, but for their length."""
_STAGES = ((0.23, 8), (0.38, 8), (0.6, 4), (1.0, 2), (1.0, 1))
"""The share of the frames that is fitted, and how many of the starts go on from there."""
_FEWEST_FRAMES = 5
_ANY_SPREAD = 0.5


def estimate_oriented(config: BallConfig, windows: Windows) -> Array:
    """As `estimate`, with an orientation that explains the positions.

    Every bounce adds local minima, so the window grows while several starts compete.
    """
    sizes = [max(round(share * windows.times.shape[1]), _FEWEST_FRAMES) for share, _ in _STAGES]
    plain = estimate(config, windows[:, : sizes[0]])
    prior = np.column_stack(expected_ratio(config, plain))
    prior[take_off(config, plain)[1] <= ON_THE_GROUND, 1] = _ANY_SPREAD
    states = np.repeat(plain[:, None], len(_STARTS), axis=1)
    states[..., ORIENTATION] = _STARTS / np.linalg.norm(_STARTS, axis=1, keepdims=True)
    rows = np.arange(len(windows))
    for size, (_, kept) in zip(sizes, _STAGES, strict=True):
        each = np.repeat(rows, states.shape[1])
        first = replace(windows[each][:, :size], prior=prior[each])
        found, cost = descend(config, first, states.reshape(-1, SIZE))
        best = cost.reshape(len(rows), -1).argsort(axis=1)[:, :kept]
        states = found.reshape(states.shape)[rows[:, None], best]
    return states[:, 0]
