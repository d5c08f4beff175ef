"""Tell flight, bounce and roll apart by the ball's height."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.signal import find_peaks

from pitchfit.ball.state import EARTH_GRAVITY, Array


def runs_of(mask: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(np.r_[False, mask, False])).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def resting_height(tracks: list[tuple[Array, Array]], noise: float) -> float:
    """From (t, z) pairs: where the ball lies or rolls, else where it bounces, else its lowest."""
    level, turning = [], []
    for t, z in tracks:
        frames = max(round(0.3 / float(np.median(np.diff(t)))), 3)
        spread = maximum_filter1d(z, frames) - minimum_filter1d(z, frames)
        inner = slice(frames // 2, max(len(z) - frames // 2, 0))
        level.append(z[inner][spread[inner] < np.clip(6 * noise, 0.002, 0.08)])
        turning.append(z[_lowest_points(z, noise)])
    heights, lows = np.concatenate(level), np.concatenate(turning)
    lowest = min(z.min() for _, z in tracks)
    # A ball that is held up before a drop is level too.
    heights = heights[heights < (np.median(lows) if len(lows) else lowest) + 0.1 + 5 * noise]
    if len(heights) > 5:
        return float(np.median(heights))
    return float(np.quantile(lows, 0.25) if len(lows) else lowest - _clearance(noise) - 0.01)


def find_phases(t: Array, z: Array, ground: float, noise: float) -> tuple[list[slice], list[slice]]:
    """The frames of each flight and of each roll. Those of a contact are in neither."""
    clearance = _clearance(noise)
    airborne = z > ground + clearance
    airborne[_lowest_points(z, noise)] = False
    flights = [part for part in runs_of(airborne) if _falls_freely(t[part], z[part], noise)]
    # Sliding, and hops too low to see, come first.
    settling = 0.05 + 6 * np.sqrt(2 * clearance / EARTH_GRAVITY)
    rolls = []
    for part in runs_of(np.abs(z - ground) <= clearance):
        start = int(np.searchsorted(t, t[part.start] + settling))
        if part.stop - start >= 4:
            rolls.append(slice(start, part.stop))
    return flights, rolls


def bounces_between(t: Array, z: Array, flights: list[slice]) -> list[tuple[slice, slice]]:
    """The pairs of flights that one contact parts."""
    interval = float(np.median(np.diff(t)))
    return [
        (before, after)
        for before, after in pairwise(flights)
        if t[after.start] - t[before.stop - 1] < 0.1 + 2.5 * interval
        and len(find_peaks(z[before.stop - 1 : after.start + 1], prominence=0.02)[0]) == 0
    ]


def _clearance(noise: float) -> float:
    return 0.002 + 4.5 * noise


def _lowest_points(z: Array, noise: float) -> NDArray[np.intp]:
    return np.asarray(find_peaks(-z, prominence=0.001 + 8 * noise)[0])


def _falls_freely(t: Array, z: Array, noise: float) -> bool:
    if len(t) < 3:
        return False
    curve = np.polynomial.Polynomial.fit(t - t[0], z, 2)
    worst = np.abs(curve(t - t[0]) - z).max()
    fall = -curve.deriv(2)(0) / EARTH_GRAVITY
    # A few frames with unseen bounces between them fit some parabola by chance.
    plausible = fall > 0.05 if len(t) > 6 else 0.7 < fall < 1.4
    return bool(plausible and worst < 6 * noise + 0.12 * np.ptp(z))
