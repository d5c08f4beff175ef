"""The swing leg's path, designed in joint space so that no joint need move faster than it must."""

import math

from pitchfit.gait.compiled import compiled


@compiled
def hermite(start: float, start_slope: float, end: float, end_slope: float, phase: float) -> float:
    """The cubic with these values and slopes at phases 0 and 1, and a straight line after."""
    if phase > 1:
        return end + end_slope * (phase - 1)
    rest = 1 - phase
    leaving = rest * rest * (start * (1 + 2 * phase) + start_slope * phase)
    return leaving + phase * phase * (end * (1 + 2 * rest) - end_slope * rest)


@compiled
def arch(phase: float, peak: float) -> float:
    """Rises from 0 to 1 at phase `peak` and falls to 0 at phase 1, as two quarters of a sine."""
    if phase < peak:
        return math.sin(math.pi / 2 * phase / peak)
    return math.sin(math.pi / 2 * max(1 - phase, 0.0) / (1 - peak))


@compiled
def ease(phase: float) -> float:
    """3 s^2 - 2 s^3, held at 0 before and at 1 after."""
    s = min(max(phase, 0.0), 1.0)
    return s * s * (3 - 2 * s)
