"""The steps of a steady stretch, where its frames can resolve them."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from pitchfit.gait.identification.tracks import Floats, Points, Track

MIN_STEPS = 4
MIN_FOOT_LIFT = 0.002
HYSTERESIS = 0.25
"""Of the usual difference between the feet's heights."""
MAX_STRIDE_SPREAD = 0.25
MIN_FRAMES_A_STEP = 1.45
PLANTED_FRAMES_A_STEP = 3
PLANTED_RATIO = 0.3


class Unresolved(StrEnum):
    """Why a stretch has no period."""

    NO_FEET = "the log does not hold the feet"
    COARSE = "the frames are too far apart: a faster gait would look the same"
    NO_STEPS = "the feet do not take four alternating steps"
    IRREGULAR = "the steps are too irregular to have one period"


@dataclass(frozen=True)
class Steps:
    """Step k stands on `places[k]` from `changes[k]` to `changes[k + 1]`."""

    changes: Floats
    places: Points
    sides: Floats
    """+1 for the left foot, -1 for the right."""
    foot_lift: float

    @property
    def period(self) -> float:
        """The mean over whole strides, so that a limp does not bias it."""
        return float(np.mean(self.changes[2:] - self.changes[:-2]) / 2)


def find_steps(stretch: Track, shortest_step: float) -> Steps | Unresolved:
    """Support changes when the other foot becomes the lower one."""
    if not (np.isfinite(stretch.feet_z).all() and np.isfinite(stretch.feet).all()):
        return Unresolved.NO_FEET
    steps = _apparent_steps(stretch)
    if isinstance(steps, Unresolved):
        return Unresolved.COARSE if stretch.interval > 1.01 * shortest_step else steps
    return steps if _is_no_alias(steps.period, stretch, shortest_step) else Unresolved.COARSE


def _apparent_steps(stretch: Track) -> Steps | Unresolved:
    right_above = stretch.feet_z[:, 1] - stretch.feet_z[:, 0]
    lift = float(np.quantile(np.abs(right_above), 0.95))
    clear = np.flatnonzero(np.abs(right_above) > HYSTERESIS * lift)
    flips = np.flatnonzero(np.diff(np.sign(right_above[clear])))
    if lift < MIN_FOOT_LIFT or len(flips) <= MIN_STEPS:
        return Unresolved.NO_STEPS
    before, after = clear[flips], clear[flips + 1]
    part = right_above[before] / (right_above[before] - right_above[after])
    changes = stretch.t[before] + part * (stretch.t[after] - stretch.t[before])
    strides = changes[2:] - changes[:-2]
    if strides.std() > MAX_STRIDE_SPREAD * strides.mean():
        return Unresolved.IRREGULAR
    sides = np.sign(right_above[after[:-1]])
    middles = (changes[1:] + changes[:-1]) / 2
    left, right = (np.interp(middles, stretch.t, foot) for foot in stretch.feet.T)
    return Steps(changes, np.where(sides > 0, left, right), sides, lift)


def _is_no_alias(period: float, stretch: Track, shortest_step: float) -> bool:
    """Frames h apart show the same at step periods T and T', where 1/T' = 2/h - 1/T.

    T is believed if no robot steps as fast as T', or if one foot is seen to stand still while the
    other moves: in an alias both feet take whole steps between frames.
    """
    frames_a_step = period / stretch.interval
    if frames_a_step < MIN_FRAMES_A_STEP:
        return False
    if 2 / stretch.interval - 1 / period > 1 / shortest_step:
        return True
    moved = np.abs(np.diff(stretch.feet, axis=0))
    planted = moved.min(axis=1) < PLANTED_RATIO * moved.max(axis=1)
    return frames_a_step >= PLANTED_FRAMES_A_STEP and bool(planted.mean() > 0.5)
