"""The launch speed of each of the kick's Speed settings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.intervals import pooled
from pitchfit.ball.state import Array
from pitchfit.documents import Estimate
from pitchfit.gamebots import spell
from pitchfit.logs import Log
from pitchfit.logs.gamebots import kick_settings

ROUNDING = 0.01
"""Of a pose's coordinate, in metres."""
_MOVED = 1.5 * ROUNDING
# Only the start of a roll is used, where a drag that is not quite viscous does least harm.
_EARLY_SHARE, _FEWEST_POSES = 0.3, 3


@dataclass(frozen=True)
class Kick:
    """The poses after a kick: their times, and their distances from where the ball lay."""

    setting: float
    t: Array
    distance: Array

    def launch_speed(self, drag: float) -> float:
        """Fits s = A - B exp(-drag t). The speed is drag (A - s), so it is drag A at s = 0.

        That needs no knowledge of when, between two poses, the kick landed.
        """
        early = max(int(np.sum(self.distance < _EARLY_SHARE * self.distance[-1])), _FEWEST_POSES)
        basis = np.column_stack([np.ones(early), np.exp(-drag * (self.t[:early] - self.t[0]))])
        return drag * float(np.linalg.lstsq(basis, self.distance[:early])[0][0])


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
    assert drag.value and drag.low and drag.high
    by_setting: dict[float, list[Kick]] = defaultdict(list, {1: [], 2: [], 3: []})
    for kick in kicks:
        by_setting[kick.setting].append(kick)
    speeds = {}
    for setting, group in sorted(by_setting.items()):
        if not group:
            reason = f"no kick of a still ball has Speed {setting:g}; `pitchfit record` makes them"
            speeds[spell(setting)] = Estimate(reason=reason)
            continue
        errors = np.array([ROUNDING / np.sqrt(12) / (k.t[2] - k.t[0]) for k in group])
        low, middle, high = (
            pooled(np.array([k.launch_speed(a) for k in group]), errors, np.arange(len(group)), 0.5)
            for a in (drag.low, drag.value, drag.high)
        )
        ends = [end for each in (low, middle, high) for end in (each.low, each.high) if end]
        speeds[spell(setting)] = middle.model_copy(update={"low": min(ends), "high": max(ends)})
    return speeds
