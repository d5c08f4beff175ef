"""What trackers and spreadsheets leave in a track that is no motion."""

import numpy as np

_NOT_FOUND = (0, -1, -99, -999, -9999, 999, 9999)
_JUMP_STEPS = 8


def placeholders(place: np.ndarray) -> np.ndarray:
    """Which rows say "not found" with a value such as 0,0 or -1,-1, far off the track."""
    found = np.zeros(len(place), bool)
    place = place[:, place.any(axis=0)]
    if place.shape[1] < 2:
        return found
    suspect = np.isin(place[:, 0], _NOT_FOUND) & (place == place[:, :1]).all(axis=1)
    steps = np.linalg.norm(np.diff(place, axis=0), axis=1)
    ordinary = steps[~suspect[:-1] & ~suspect[1:] & (steps > 0)]
    if not (suspect.any() and len(ordinary)):
        return found
    jump = _JUMP_STEPS * np.quantile(ordinary, 0.75)
    edges = np.flatnonzero(np.diff(suspect, prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2):
        sides = [steps[index] for index in (start - 1, stop - 1) if 0 <= index < len(steps)]
        found[start:stop] = min(sides) > jump
    return found


def even_times(times: np.ndarray) -> np.ndarray | None:
    """The even times that these are a coarse rounding of, as 0, 0.02, 0.03, 0.05 at 60 Hz."""
    if len(times) < 10 or not (abs(times) < 1e6).all():
        return None
    index = np.arange(len(times))
    step, start = np.polyfit(index, times, 1)
    for resolution in (0.1, 0.01, 0.001):
        if np.allclose(times / resolution, np.round(times / resolution), rtol=0, atol=1e-4):
            even = start + step * index
            coarse = resolution / 10 < step < 10 * resolution
            rounded = resolution / 10 < abs(times - even).max() < 0.6 * resolution
            return even if coarse and rounded else None
    return None
