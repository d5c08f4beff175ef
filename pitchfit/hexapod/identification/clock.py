"""The drive's period and phase, from the moments at which the tripods pass each other."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from pitchfit.agent.hexapod import LIFT_PHASE
from pitchfit.hexapod.motion import Floats, Motion

TRIPODS = 1.0 - 2 * np.array(LIFT_PHASE)
"""+1 for the feet that rise first."""
MAX_INTERVAL = 0.055
"""With frames further apart, in seconds, a fast gait could pass for a slow one."""
MIN_SWAPS = 5
MIN_FRAMES_A_SWAP = 2.5
MAX_JITTER = 0.1
"""Of half a period."""


class Unidentifiable(Exception):
    """Says why the run cannot give a value, and what to record."""


@dataclass(frozen=True)
class Clock:
    period: float
    period_error: float
    """Half of its 95 % interval."""
    swaps: Floats
    """When the tripods pass each other, on the fitted clock."""
    risen: Floats
    """+1 for a swap that raises the first tripod, and -1 for one that raises the second."""
    reach: float
    """How far the feet go from the middle of their travel."""


def fit_clock(motion: Motion) -> Clock:
    """Least squares on swap_k = swap_0 + k period / 2."""
    if motion.interval > MAX_INTERVAL:
        raise Unidentifiable(
            f"frames are {motion.interval:.3g} s apart, so a faster gait would look the same; "
            "log at 500 Hz (t is in seconds)"
        )
    height = (motion.feet * TRIPODS).mean(axis=1)
    reach = float(np.quantile(np.abs(height), 0.9))
    clear = np.flatnonzero(np.abs(height) > reach / 2)
    flips = np.flatnonzero(np.diff(np.sign(height[clear])))
    before, after = clear[flips], clear[flips + 1]
    whole = motion.t[after] - motion.t[before] < 2 * (after - before) * motion.interval
    before, after = before[whole], after[whole]
    if len(before) < MIN_SWAPS:
        raise Unidentifiable("the tripods do not swap five times; log three cycles of walking")
    part = height[before] / (height[before] - height[after])
    times = motion.t[before] + part * (motion.t[after] - motion.t[before])
    usual = np.median(times[2:] - times[:-2]) / 2
    # Counted by time, so that a gap in the log skips swaps without shifting the rest.
    count = np.append(0, np.cumsum(np.round(np.diff(times) / usual)))
    line = stats.linregress(count, times)
    swaps = line.intercept + line.slope * count
    jitter = np.std(times - swaps)
    if usual < MIN_FRAMES_A_SWAP * motion.interval or jitter > MAX_JITTER * usual:
        raise Unidentifiable(
            "the tripods do not swap at one steady rate; log a walk at one setting, at 500 Hz"
        )
    # A period close to a whole number of frames can hide a drift of one frame over the run.
    half_error = stats.t.ppf(0.975, len(times) - 2) * line.stderr + motion.interval / count[-1] / 2
    return Clock(2 * line.slope, 2 * half_error, swaps, np.sign(height[after]), reach)
