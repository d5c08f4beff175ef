"""How many of a track's last frames to predict from.

More frames average noise away, but may reach back past a kick, or further than the model holds.
"""

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.estimation import Windows, estimate, misfit
from pitchfit.ball.noise import noise_of
from pitchfit.ball.state import Array

_SIZES = (3, 4, 6, 9, 13, 19, 28, 42, 64, 128, 256)
_LONGEST = 3.0


def best_window(
    config: BallConfig, t: Array, positions: Array, orientations: Array | None
) -> tuple[Array, float]:
    """The state at the start of the window that gives the surest velocity, and its age."""
    recent = slice(-_SIZES[-1], None)
    noise = max(config.noise, float(noise_of(t[recent], positions[recent])[:2].min()))
    if noise > 10 * config.noise:
        config = config.model_copy(update={"noise": noise})
    usable = max(int((t >= t[-1] - _LONGEST).sum()), min(len(t), 3))
    best = (np.inf, np.zeros(0), 0.0)
    for size in sorted({min(size, usable) for size in _SIZES}):
        times = t[-size:] - t[-size]
        rolls = np.abs(positions[-size:, 2] - config.rest_height).max() < 0.002 + 3 * noise
        turns = None if orientations is None else _unit(orientations[-size:], rolls)
        window = Windows(times[None], positions[None, -size:], turns)
        state = estimate(config, window)
        errors = misfit(config, config.packed, window.without_rotation(), state[:, None])
        # Few frames can fit closely by luck, so their scatter counts for more.
        freedom = max(3 * size - 7, 1)
        scatter = np.sqrt((errors**2).sum() / freedom) * (1 + 6 / freedom)
        doubt = np.hypot(np.nan_to_num(scatter, nan=1e6), config.noise) / times.std() / size**0.5
        if doubt < best[0]:
            best = (doubt, state[0], float(times[-1]))
        elif doubt > 20 * best[0]:
            break
    return best[1:]


def _unit(quaternions: Array, rolls: bool) -> Array | None:
    """None where rotation is missing, or is a placeholder: a ball turns on the ground."""
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    if not (lengths > 0.5).all() or (rolls and not np.ptp(quaternions, axis=0).any()):
        return None
    return np.asarray(quaternions / lengths)[None]
