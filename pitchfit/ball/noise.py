"""How noisy a track is, and how many frames it takes to know a velocity from it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pitchfit.ball.state import Array

FINEST = 1e-5
"""No coordinate is trusted beyond this, in metres."""
_QUANTILE, _NORMAL_QUANTILE = 0.3, 0.3853
_WANTED_SPEED_ERROR = 0.004
_LONGEST_WINDOW, _MOST_FRAMES = 1.2, 40


def noise_of(t: Array, positions: Array, stride: int = 1, order: int = 5) -> Array:
    """Each axis's standard deviation about a smooth path, rounding included.

    High differences cancel the motion, and a low quantile of them passes over kicks and bounces.
    """
    floor = np.maximum(_rounding(positions) / np.sqrt(12), FINEST)
    span = order * stride + 1
    if len(t) < span + 2:
        return np.full(3, floor)
    times = sliding_window_view(t, span)[:, ::stride]
    points = sliding_window_view(positions, span, axis=0)[..., ::stride]
    changing = np.ptp(points, axis=2).any(axis=1)
    if not changing.any():
        return np.full(3, floor)
    every = max(int(changing.sum()) // 5000, 1)
    times, points = times[changing][::every], points[changing][::every]
    gaps = times[:, :, None] - times[:, None, :]
    weights = 1 / (gaps / gaps[:, -1:, :1] + np.eye(order + 1)).prod(axis=2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    rough = np.abs(np.einsum("wak,wk->wa", points - points[..., :1], weights))
    return np.maximum(np.quantile(rough, _QUANTILE, axis=0) / _NORMAL_QUANTILE, floor)


def frames_for_velocity(noise: float, interval: float) -> int:
    """Three frames of a clean log; of a noisy one, as many as give a velocity to a few mm/s."""
    # A line through n frames has a slope with the variance 12 noise^2 / (n^3 interval^2).
    wanted = (12 * (noise / (interval * _WANTED_SPEED_ERROR)) ** 2) ** (1 / 3)
    return max(3, round(min(wanted, _LONGEST_WINDOW / interval, _MOST_FRAMES)))


def _rounding(positions: Array) -> float:
    if len(positions) < 12:  # a few typed numbers are round without having been rounded
        return 0.0
    for decimals in range(1, 5):
        if np.allclose(positions, positions.round(decimals), rtol=0, atol=1e-9):
            return 10.0**-decimals
    return 0.0
