"""A first estimate of sliding and rolling, from the paths on the ground alone.

Integrated twice, the deceleration `rolling + rolling_drag v^2 + sliding` gives a distance that is
linear in all three, once the end of each slide is chosen. A scan of the ends then suffices.
"""

from collections.abc import Sequence

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import nnls

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.fit.observations import leaves_the_ground
from pitchfit.ball.state import Array

_NAMES = ("rolling", "rolling_drag", "sliding")
_FRAMES, _FEWEST_FRAMES, _ENDS, _ROUNDS = 80, 10, 120, 6


class _Path:
    """One run along the ground, less what any starting place and speed could explain."""

    def __init__(self, t: Array, way: Array) -> None:
        drag = np.gradient(way, t) ** 2
        for _ in range(2):
            drag = cumulative_trapezoid(drag, t, initial=0)
        ends = np.linspace(0, np.sqrt(0.6 * t[-1]), _ENDS)[:, None] ** 2
        slid = np.minimum(t, ends)
        terms = np.stack(np.broadcast_arrays(t**2 / 2, drag, slid * (t - slid / 2)), axis=2)
        start = np.linalg.qr(np.vander(t, 2))[0]
        self.terms = terms - start @ (start.T @ terms)
        """[end of the slide, frame, name]"""
        self.lost = start @ (start.T @ way) - way

    def own_values(self) -> Array:
        return np.asarray(
            min((nnls(each, self.lost) for each in self.terms), key=lambda f: f[1])[0]
        )

    def terms_for(self, values: Array) -> Array:
        misses = ((self.terms @ values - self.lost) ** 2).sum(axis=1)
        return np.asarray(self.terms[misses.argmin()])


def ground_values(episodes: Sequence[Episode]) -> dict[str, float]:
    """Empty if no episode has a long enough run on the ground."""
    paths = [path for episode in episodes if (path := _last_run(episode))]
    if not paths:
        return {}
    each = np.array([path.own_values() for path in paths])
    # Where a ball only rolled, its own `sliding` is chance, and mostly small.
    values = np.r_[np.median(each[:, :2], axis=0), np.quantile(each[:, 2], 0.7)]
    lost = np.concatenate([path.lost for path in paths])
    for _ in range(_ROUNDS):
        values = nnls(np.vstack([path.terms_for(values) for path in paths]), lost)[0]
    return dict(zip(_NAMES, values.tolist(), strict=True))


def _last_run(episode: Episode) -> _Path | None:
    if not leaves_the_ground(episode):
        run = slice(None)
    elif episode.rolls:
        run = episode.rolls[-1]
    else:
        return None
    t, places = episode.t[run], episode.positions[run, :2]
    way = np.linalg.norm(places - places[0], axis=1)
    moving = int(np.argmax(way >= 0.98 * way.max()))
    if moving < _FEWEST_FRAMES:
        return None
    frames = np.unique(np.round(np.linspace(0, 1, _FRAMES) ** 1.5 * moving).astype(int))
    return _Path(t[frames] - t[0], way[frames])
