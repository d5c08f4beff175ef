"""A steady clock from a server's game time, which freezes, drifts and starts again."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

LARGEST_TIME = 1e9
_GRIDS = (0.02, 0.01, 0.005, 0.001)


@dataclass(frozen=True)
class Clock:
    """Each array has an entry a frame."""

    run: np.ndarray
    t: np.ndarray
    game_time: np.ndarray
    interval: float | None = None
    """The usual frame interval, or None where time never ran."""


def fill_gaps(times: np.ndarray) -> np.ndarray:
    """Times for frames that state none: between their neighbours', or the next run's first."""
    known = np.abs(times) < LARGEST_TIME
    if known.all():
        return times
    if not known.any():
        return np.zeros_like(times)
    index = np.flatnonzero(known)
    frames = np.arange(len(times))
    following = times[index[np.minimum(np.searchsorted(index, frames), len(index) - 1)]]
    return np.minimum(np.interp(frames, index, times[index]), following)


def count_runs(starts_again: np.ndarray) -> np.ndarray:
    """Each frame's run, from whether a run starts after each frame but the last."""
    return np.concatenate([[0], np.cumsum(starts_again)])


def steady_clock(game_time: np.ndarray, assumed_interval: float, resolution: float = 0.0) -> Clock:
    """Count frames on the server's grid. A run starts wherever time goes back.

    A frame lasts the run's usual interval, also where game time stands still or, next to a
    stoppage, moves by less. Any other interval is rounded to the grid. Times have six digits,
    or are rounded to `resolution`.
    """
    game_time = fill_gaps(game_time)
    run = count_runs(np.diff(game_time) < 0)
    overall = _usual_interval(game_time)
    t = np.empty_like(game_time)
    bounds = np.flatnonzero(np.diff(run, prepend=-1, append=-1))
    for start, stop in pairwise(bounds):
        times = game_time[start:stop]
        interval = _usual_interval(times) or overall or assumed_interval
        t[start:stop] = _count(times, interval, resolution)
    return Clock(run, t, game_time, overall)


def frozen_time(interval: float) -> str:
    return f"game time never runs, so frames are taken to be {interval:g} s apart; --fps sets that"


def _usual_interval(times: np.ndarray) -> float | None:
    steps = np.diff(times)
    running = steps > 0
    # An interval next to a stoppage is short, and past 1,000 s six digits are too few.
    inner = running & np.append(running[1:], True) & np.insert(running[:-1], 0, True)
    for usable in (inner & (times[1:] < 1000), inner):
        if usable.any():
            median = float(np.quantile(steps[usable], 0.5, method="lower"))
            return _on_grid(median)[0]
    return None


def _on_grid(interval: float) -> tuple[float, float]:
    for grid in _GRIDS:
        nearest = round(interval / grid) * grid
        if nearest and abs(interval - nearest) <= 0.11 * grid:
            return round(nearest, 6), grid
    return (max(interval, 1e-6),) * 2


def _count(times: np.ndarray, interval: float, resolution: float) -> np.ndarray:
    interval, grid = _on_grid(interval)
    steps = np.diff(times)
    frozen = np.pad(steps == 0, 1)
    near_stoppage = frozen[:-2] | frozen[1:-1] | frozen[2:]
    last_digit = 10.0 ** (np.floor(np.log10(np.maximum(times[1:], 1))) - 5)
    tolerance = grid / 4 + np.maximum(last_digit, resolution)
    usual = (np.abs(steps - interval) <= tolerance) | near_stoppage & (steps < interval)
    ticks = np.maximum(np.round(np.where(usual, interval, steps) / grid), 1)
    return np.round(np.cumsum(np.insert(ticks, 0, round(times[0] / grid))) * grid, 9)
