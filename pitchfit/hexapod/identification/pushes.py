"""Fitting a push that switches on at an unknown time to short windows of free motion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.hexapod.motion import Floats

GRID = 120
RESAMPLES = 400


@dataclass(frozen=True)
class Window:
    swap: int
    t: Floats
    """From the swap."""
    travel: Floats
    """The joint's drive, per unit of inertia, integrated twice."""


@dataclass(frozen=True)
class Push:
    """Each array holds the estimate, and then one for each resampling of the swaps."""

    start: Floats
    acceleration: Floats
    explained: float
    """The share of the windows' curvature that the push accounts for."""


def travel(t: Floats, velocity_changes: Floats) -> Floats:
    """Integrate changes at the inner frames twice, from rest; a row a frame."""
    rest = np.zeros_like(velocity_changes[:1])
    speeds = np.cumsum(np.concatenate([rest, velocity_changes]), axis=0)
    return np.cumsum(np.concatenate([rest, speeds * np.diff(t)[:, None]]), axis=0)


def parabola(since: Floats) -> Floats:
    return since.clip(0) ** 2 / 2


def fit_push(
    windows: Sequence[Window],
    shape: Callable[[Floats, Floats], Floats],
    earliest: float,
    latest: float,
) -> Push:
    """Minimise the sum over windows w of |travel - a_w - b_w t - acceleration shape(t, start)|^2.

    All but `start` enter linearly and are eliminated. It is searched on a grid, refined once,
    because the cost is flat wherever no window spans the start.
    """
    coarse = np.linspace(earliest, latest, GRID)
    best = _search(windows, shape, coarse).start[0]
    fine = best + 3 * (coarse[1] - coarse[0]) * np.linspace(-1, 1, GRID)
    return _search(windows, shape, np.union1d(coarse, fine.clip(earliest, latest)))


def _search(
    windows: Sequence[Window], shape: Callable[[Floats, Floats], Floats], starts: Floats
) -> Push:
    swaps = sorted({window.swap for window in windows})
    cross, square = np.zeros((2, len(swaps), len(starts)))
    total = 0.0
    for window in windows:
        columns = np.column_stack([window.travel, shape(window.t[:, None], starts)])
        centred = window.t - window.t.mean()
        columns -= columns.mean(axis=0) + np.outer(centred, centred @ columns / (centred @ centred))
        cross[swaps.index(window.swap)] += columns[:, 0] @ columns[:, 1:]
        square[swaps.index(window.swap)] += (columns[:, 1:] ** 2).sum(axis=0)
        total += columns[:, 0] @ columns[:, 0]
    # A swap's legs share one body and its noise, so they are resampled together.
    random = np.random.default_rng(0)
    weights = random.multinomial(len(swaps), np.full(len(swaps), 1 / len(swaps)), RESAMPLES + 1)
    weights[0] = 1
    cross, square = weights @ cross, weights @ square + 1e-24
    gain = cross.clip(0) ** 2 / square
    # Among equally good starts any may win, so that a flat cost shows as a wide interval.
    chosen = (gain * (1 + 1e-9 * random.random(gain.shape))).argmax(axis=1)
    rows = np.arange(len(chosen))
    explained = float(gain[0].max() / total) if total else 0.0
    return Push(starts[chosen], (cross / square)[rows, chosen], explained)
