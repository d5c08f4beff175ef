"""The launch speed of each of the kick's Speed settings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.fit.intervals import pooled
from pitchfit.ball.state import Array
from pitchfit.documents import Estimate
from pitchfit.gamebots import spell
from pitchfit.logs import Log
from pitchfit.logs.formats.gamebots import kick_settings

ROUNDING = 0.01
"""Of a pose's coordinate, in metres."""
_MOVED = 1.5 * ROUNDING
_NOISE = ROUNDING / np.sqrt(12)
_FEWEST_POSES = 3


@dataclass(frozen=True)
class Kick:
    """The poses after a kick: their times, and their distances from where the ball lay."""

    setting: float
    t: Array
    distance: Array

    def fit(self, drag: float) -> tuple[float, Array]:
        """The launch speed and the residuals of s = A - B exp(-drag t) over the roll's first half.

        The speed is drag (A - s), so it is drag A at s = 0, whenever between two poses that was.
        """
        early = max(int(np.sum(self.distance < self.distance[-1] / 2)), _FEWEST_POSES)
        basis = np.column_stack([np.ones(early), np.exp(-drag * (self.t[:early] - self.t[0]))])
        terms = np.linalg.lstsq(basis, self.distance[:early])[0]
        return drag * float(terms[0]), self.distance[:early] - basis @ terms


def find_kicks(logs: Sequence[Log]) -> list[Kick]:
    """The kicks at a stated Speed, of a ball that was not already rolling."""
    kicks = []
    for log in logs:
        settings, previous = kick_settings(log), None
        for run, rows in log.ball.groupby("run"):
            t, places = rows["t"].to_numpy(), rows[["x", "y"]].to_numpy()
            distance = np.linalg.norm(places - places[0], axis=1)
            moved = distance > _MOVED
            if run in settings and moved.sum() >= _FEWEST_POSES and not _rolls_on(previous, places):
                kicks.append(Kick(settings[run], t[moved], distance[moved]))
            previous = places
    return kicks


def _rolls_on(previous: Array | None, places: Array) -> bool:
    """Whether a run's first pose continues the motion that the run before ended with."""
    if previous is None or len(previous) < 2:
        return False
    before, step = np.linalg.norm(np.diff([*previous[-2:], places[0]], axis=0), axis=1)
    miss = np.linalg.norm(places[0] - 2 * previous[-1] + previous[-2])
    return bool(step > _MOVED and miss < 0.6 * before)


def launch_speeds(kicks: Sequence[Kick], drag: Estimate) -> dict[str, Estimate]:
    """By setting, in m/s. An interval holds the kicks' scatter and the drag's own interval."""
    by_setting: dict[float, list[Kick]] = defaultdict(list, {1: [], 2: [], 3: []})
    for kick in kicks:
        by_setting[kick.setting].append(kick)
    speeds = {}
    for setting, group in sorted(by_setting.items()):
        if not group:
            reason = f"no kick of a still ball has Speed {setting:g}; `pitchfit record` makes them"
            speeds[spell(setting)] = Estimate(reason=reason)
            continue
        errors = np.array([_NOISE / (k.t[2] - k.t[0]) for k in group])
        low, middle, high = (
            pooled(np.array([k.fit(a)[0] for k in group]), errors, np.arange(len(group)), 0.5)
            for a in _early_drag(group, drag)
        )
        ends = [end for each in (low, middle, high) for end in (each.low, each.high) if end]
        # Kicks of one setting roll alike, so the rounding of their poses does not average out.
        shared = (drag.value or 0.0) * ROUNDING / 2
        speeds[spell(setting)] = middle.model_copy(
            update={"low": min(ends) - shared, "high": max(ends) + shared}
        )
    return speeds


def _early_drag(kicks: Sequence[Kick], drag: Estimate) -> tuple[float, float, float]:
    """Low, best and high: the ball's drag, unless these kicks clearly begin with another.

    They do where the ball also has constant friction, which weighs less at speed.
    """
    assert drag.value and drag.low and drag.high
    drags = drag.value * 1.02 ** np.arange(-100, 101)
    residuals = np.array([np.concatenate([kick.fit(each)[1] for kick in kicks]) for each in drags])
    squares = (residuals**2).sum(axis=1)
    freedom = max(residuals.shape[1] - 2 * len(kicks) - 1, 1)
    excess = (squares - squares.min()) / max(_NOISE**2, squares.min() / freedom)
    if excess[len(drags) // 2] < 4**2:
        return drag.low, drag.value, drag.high
    likely = drags[excess < 2**2]
    return likely[0] / 1.02, drags[squares.argmin()], likely[-1] * 1.02
