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


def even_times(times: np.ndarray, place: np.ndarray | None = None) -> np.ndarray | None:
    """The even times that these are a coarse rounding of, as 0, 0.02, 0.03, 0.05 at 60 Hz."""
    if len(times) < 10 or not (abs(times) < 1e6).all():
        return None
    # Rows that share a time and a place, as with a row a player, are of one moment.
    shared = np.diff(times) == 0
    if place is not None and shared.any() and not np.diff(place, axis=0)[shared].any():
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


def stale(place: np.ndarray) -> np.ndarray:
    """Which rows repeat the one before, in a track where that happens often to a moving ball."""
    steps = np.r_[0, np.linalg.norm(np.diff(place, axis=0), axis=1)]
    lone = (steps == 0) & (np.roll(steps, 1) > 0) & (np.roll(steps, -1) > 0)
    lone[0] = lone[-1] = False
    if lone.sum() < 3:
        return np.zeros(len(place), bool)
    # A slow ball's rounded positions repeat too.
    changes = np.abs(np.diff(place, axis=0))
    is_fast = np.minimum(np.roll(steps, 1), np.roll(steps, -1)) > 8 * changes[changes > 0].min()
    return np.asarray(lone & ((lone & is_fast).sum() >= max(3, 0.02 * np.count_nonzero(steps))))


def closed_up(times: np.ndarray, place: np.ndarray, repeats: np.ndarray) -> np.ndarray | None:
    """The other rows' times, if repeats were put in between them and not in place of lost ones."""
    at = np.flatnonzero(repeats)
    steps = np.r_[0, np.linalg.norm(np.diff(place, axis=0), axis=1)]
    # After a lost frame the ball has come twice as far.
    if np.median(steps[at + 1] / steps[at - 1]) > 1.5:
        return None
    gaps = np.diff(at)
    period = gaps[gaps <= 1.5 * np.median(gaps)].mean()
    step = np.median(np.diff(times)) * period / (period - 1)
    return np.asarray(times[0] + step * np.arange(np.count_nonzero(~repeats)))
