"""Finding the stretches in which a robot holds one velocity."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve1d

from pitchfit.gait.identification.settings import GaitSettings
from pitchfit.gait.identification.tracks import Floats, Track

SEARCH_INTERVAL = 0.1
"""The smoothed velocity is searched at about this spacing, in seconds."""
SETTLED = 0.2
"""A stretch begins and ends within this part of a band from its median velocity."""


def steady_stretches(track: Track, settings: GaitSettings) -> list[Track]:
    """The longest stretches whose smoothed velocity stays in a band, without their ramps."""
    if track.t[-1] - track.t[0] < settings.min_duration:
        return []
    window = np.hanning(2 * round(settings.smoothing / track.interval / 2) + 3)
    stride = max(1, round(SEARCH_INTERVAL / track.interval))
    velocity = convolve1d(track.velocity(), window / window.sum(), axis=0)[::stride]
    size = np.abs(velocity)
    size[:, :2] = np.hypot(velocity[:, 0], velocity[:, 1])[:, None]
    moving = (size[:, 0] >= settings.min_speed) | (size[:, 2] >= settings.min_turn_rate)
    band = settings.relative_band * size
    band += [settings.speed_band, settings.speed_band, settings.turn_band]

    lengths = _steady_lengths(velocity, band, moving)
    samples = np.arange(len(velocity))
    stretches = []
    while lengths.max() * stride * track.interval >= settings.min_duration:
        start = int(lengths.argmax())
        span = slice(start, start + lengths[start])
        lengths[span] = 0
        lengths[:start] = np.minimum(lengths[:start], start - samples[:start])
        deviation = np.abs(velocity[span] - np.median(velocity[span], axis=0)) / band[span]
        settled = samples[span][(deviation <= SETTLED).all(axis=1)] * stride
        if (
            settled.size
            and (settled[-1] + 1 - settled[0]) * track.interval >= settings.min_duration
        ):
            stretches.append(track[settled[0] : settled[-1] + 2])
    return sorted(stretches, key=lambda stretch: stretch.t[0])


def _steady_lengths(velocity: Floats, band: Floats, moving: NDArray[np.bool_]) -> NDArray[np.int_]:
    """For how many samples from each one the velocity's range stays within the band."""
    lengths = np.zeros(len(velocity), int)
    starts = np.flatnonzero(moving)
    low = high = velocity[starts]
    moving = np.append(moving, False)
    while starts.size:
        lengths[starts] += 1
        ahead = starts + lengths[starts]
        reached = velocity.take(ahead, axis=0, mode="clip")
        low, high = np.minimum(low, reached), np.maximum(high, reached)
        holds = moving[ahead] & (high - low <= band[starts]).all(axis=1)
        starts, low, high = starts[holds], low[holds], high[holds]
    return lengths
