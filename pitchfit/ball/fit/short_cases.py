"""The predictions that a global search is judged on: short, and mostly through a bounce."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Cases, cases_of
from pitchfit.ball.fit.observations import Observations

_HORIZONS = (0.1, 0.25, 0.45, 0.7, 1.0)
_ENOUGH = 8


def short_cases(
    episodes: Sequence[Episode], known: Observations, airborne: int, grounded: int
) -> Cases:
    cases, flies, clear = _candidates(episodes, known)
    # Where flights are rare, as in a match, none can be spared.
    flights = flies & clear if (flies & clear).sum() >= _ENOUGH else flies
    rolls = ~flies & clear if (~flies & clear).any() else ~flies
    return cases[np.r_[_spread(flights, airborne), _spread(rolls, grounded)]]


def has_few_flights(episodes: Sequence[Episode], known: Observations) -> bool:
    cases, flies, clear = _candidates(episodes, known)
    return bool(flies.any() and len(np.unique(cases.episode[flies & clear])) < _ENOUGH)


def _candidates(episodes: Sequence[Episode], known: Observations) -> tuple[Cases, NDArray, NDArray]:
    starts = int(np.clip(600 // len(episodes), 8, 30))
    cases = cases_of(episodes, known.framing, _HORIZONS, starts)
    flies = np.ptp(cases.targets[..., 2], axis=1) > 0.002 + 5 * known.noise
    return cases, flies, _clear_of_contacts(cases)


def _clear_of_contacts(cases: Cases) -> NDArray[np.bool_]:
    """Cases whose start state does not hang on a bounce model that is not yet known."""
    z, times = cases.windows.positions[..., 2], cases.windows.times
    if z.shape[1] > 3:
        return np.ones(len(z), dtype=bool)
    curvature = np.diff(np.diff(z, axis=1) / np.diff(times, axis=1), axis=1)[:, 0] / times[:, 2]
    clear = (np.ptp(z, axis=1) < 0.002) | (
        (curvature < -3.5) & (z.min(axis=1) > np.median(z.min(axis=1)) + 0.002)
    )
    return np.asarray(clear)


def _spread(mask: NDArray[np.bool_], count: int) -> NDArray[np.intp]:
    rows = np.flatnonzero(mask)
    return rows[np.unique(np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(np.intp))]
