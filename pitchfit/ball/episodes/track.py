"""One run of a log as plain arrays, with what its omitted frames mean made explicit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pitchfit.ball.state import Array

Mask = NDArray[np.bool_]
_OMITTED_MOVE = 0.02
"""Above this movement a frame, in metres, an omitted pose was lost rather than unchanged."""


@dataclass(frozen=True)
class Track:
    t: Array
    game_time: Array
    play_mode: NDArray[np.object_]
    positions: Array
    orientations: Array | None
    seen: Mask
    """False where the pose was omitted, and a slow or still ball's is filled in."""


def track_of(rows: pd.DataFrame) -> Track:
    """An axis that the log lacks is 0, so height alone and a flat field both work."""
    positions = rows[["x", "y", "z"]].to_numpy(float, copy=True)
    positions[:, np.isnan(positions).all(axis=0)] = 0.0
    t, seen = rows["t"].to_numpy(float), rows["fresh"].to_numpy(bool)
    usable = np.isfinite(positions).all(axis=1) & np.isfinite(t)
    usable[usable] = np.r_[True, np.diff(np.maximum.accumulate(t[usable])) > 0][: usable.sum()]
    seen = seen & usable
    keep = _fill_omitted(t, positions, seen) & usable
    orientations = rows[["qw", "qx", "qy", "qz"]].to_numpy(float)[keep]
    length = np.linalg.norm(orientations, axis=1, keepdims=True)
    # A rotation that never changes was not logged, whatever the columns hold.
    turns = len(length) > 0 and (length > 0.5).all() and np.ptp(orientations, axis=0).any()
    return Track(
        t[keep],
        rows["game_time"].to_numpy(float)[keep],
        rows["play_mode"].to_numpy(object)[keep],
        positions[keep],
        orientations / length if turns else None,
        seen[keep],
    )


def _fill_omitted(t: Array, positions: Array, seen: Mask) -> Mask:
    """Fill in `positions` where the ball was too slow to be logged; return the rows to keep."""
    fresh = np.flatnonzero(seen)
    if not len(fresh):
        return seen
    moves = np.linalg.norm(np.diff(positions[fresh], axis=0), axis=1)
    before = np.searchsorted(fresh, np.arange(len(t)), side="right") - 1
    was_slow = np.r_[True, moves / np.diff(fresh) < _OMITTED_MOVE][before]
    creeps = np.r_[moves < _OMITTED_MOVE, False][before]
    filled = ~seen & (before >= 0) & (was_slow | creeps)
    positions[filled] = positions[fresh[before[filled]]]
    for axis in range(3):
        positions[filled & creeps, axis] = np.interp(
            t[filled & creeps], t[fresh], positions[fresh, axis]
        )
    return seen | filled
