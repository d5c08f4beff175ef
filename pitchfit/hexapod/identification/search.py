"""Finding the drives with no first guess: grids on the first cycles, then descent."""

from collections.abc import Iterable

import numpy as np

from pitchfit.hexapod.identification.fitting import AXES, Fit, Point, descend, evaluate
from pitchfit.hexapod.identification.replay import CHANNELS, Replay
from pitchfit.hexapod.motion import Floats

LIFTS = (900, 1300, 2000, 3000, 4500, 6500, 9500, 14_000, 21_000)
SWINGS = (400, 900, 2000, 4500, 10_000, 22_000)
THRESHOLDS = (0.1, 0.35, 0.6, 0.85)
CONTACT_TIMES = (0.005, 0.008, 0.013, 0.02, 0.03)
FRICTIONS = (0.4, 0.65, 1.0)
STARTS = 3
GOOD_MISFIT = 1.0


def find_drives(replay: Replay) -> Fit:
    rhythm = replay.rhythm
    period = AXES["drive_period"].moved(rhythm.period, 0)
    start = {"drive_period": period, "rise": rhythm.rise} | dict(replay.setup.floor)
    start |= {"swing_drive_amp": 2000, "drive_threshold": 0.5, "lift_drive_amp": 6000}
    point = _with_lift(replay, start | replay.latest_lead)
    swings = [{"swing_drive_amp": s, "drive_threshold": t} for s in SWINGS for t in THRESHOLDS]
    point = _ranked(replay, point, swings)[0].point
    point = _with_lift(replay, find_floor(replay, point).point)
    names = [name for name in AXES if name != "drive_period"]
    fits = []
    for fit in _ranked(replay, point, swings)[:STARTS]:
        for _ in range(2 if len(replay.leads) > 1 else 1):
            fit = descend(replay, find_lead(replay, fit.point), names, 3)[0]
        fits.append(fit)
        if fits[-1].misfit < GOOD_MISFIT:
            break
    return min(fits, key=lambda fit: fit.cost)


def refine(replay: Replay, point: Point) -> tuple[Fit, Floats]:
    """All parameters, and the Jacobian for their intervals."""
    fit, jacobian = descend(replay, find_lead(replay, point), list(AXES), 2)
    return descend(replay, find_lead(replay, fit.point), list(AXES), 2, fineness=4)[0], jacobian


def find_lead(replay: Replay, point: Point) -> Fit:
    return _ranked(replay, point, [{"lead": lead} for lead in replay.leads])[0]


def find_floor(replay: Replay, point: Point) -> Fit:
    point = _ranked(replay, point, [{"contact_time": each} for each in CONTACT_TIMES])[0].point
    return _ranked(replay, point, [{"friction": each} for each in FRICTIONS])[0]


def _shifts(replay: Replay) -> list[float]:
    """A foot can cross between two rows, which leaves `rise` uncertain by as much."""
    reach = max(0.002, replay.logged.interval / 2)
    return list(replay.rhythm.rise + np.linspace(-reach, reach, 7))


def _with_lift(replay: Replay, point: Point) -> Point:
    """Judged by the feet alone, which the swing hardly affects."""
    tried = (
        evaluate(replay, point | {"lift_drive_amp": lift, "rise": rise})
        for lift in LIFTS
        for rise in _shifts(replay)
    )
    return min(tried, key=lambda fit: fit.losses[:, CHANNELS["feet"]].mean()).point


def _ranked(replay: Replay, point: Point, changes: Iterable[Point]) -> list[Fit]:
    return sorted((evaluate(replay, point | each) for each in changes), key=lambda fit: fit.cost)
