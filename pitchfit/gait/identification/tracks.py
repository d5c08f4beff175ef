"""A robot's motion on an even clock. Points on the ground are complex numbers, x + iy."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]

MAX_TILT = np.radians(40)
MAX_SOLE_HEIGHT = 0.2
"""With both feet higher, in metres, the robot is being carried or dropped."""
MAX_VELOCITY_JUMP = 1.5
"""A greater change from one frame to the next, in m/s, is a beam or a crash."""
MAX_GAP = 2.5
"""In frame intervals."""
MAX_BRIDGED = 3


@dataclass(frozen=True)
class Track:
    t: Floats
    game_time: Floats
    torso: Points
    torso_z: Floats
    yaw: Floats
    """Unwrapped."""
    com: Points
    com_z: Floats
    feet: Points
    """A row a frame: left, right. NaN where the log has no feet."""
    feet_z: Floats

    def __getitem__(self, frames: slice) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[frames] for f in fields(self)})

    @property
    def interval(self) -> float:
        return float(self.t[1] - self.t[0])

    def velocity(self) -> Floats:
        """Forward, leftward and turning speed in the robot's frame: a row an interval."""
        heading = np.exp(0.5j * (self.yaw[1:] + self.yaw[:-1]))
        own = np.diff(self.torso) / heading
        return np.column_stack([own.real, own.imag, np.diff(self.yaw)]) / self.interval


def upright_tracks(rows: pd.DataFrame) -> Iterator[Track]:
    """One robot's rows of one run, cut wherever it falls, jumps or is missing from the log."""
    rows = rows[np.isfinite(rows[["t", "x", "y", "z", "yaw"]]).all(axis=1)]
    rows = rows.sort_values("t").drop_duplicates("t")
    if len(rows) < 3:
        return
    t = rows["t"].to_numpy()
    interval = float(np.median(np.diff(t)))
    # An omitted pose can be a whole frame's walk out of date, so the fresh ones stand in.
    fresh = rows["fresh"].to_numpy(bool, copy=True)
    fresh[0] = True
    for omitted in true_runs(~fresh):
        # Longer, and the robot is standing: a line to where it is next beamed would be a walk.
        fresh[omitted] = omitted.stop - omitted.start > MAX_BRIDGED
    torso = np.interp(t, t[fresh], _points(rows, "")[fresh])
    yaw = np.interp(t, t[fresh], np.unwrap(rows["yaw"].to_numpy()[fresh]))

    feet_z = rows[["left_foot_z", "right_foot_z"]].to_numpy()
    cos_tilt = 1 - 2 * (rows["qx"].to_numpy() ** 2 + rows["qy"].to_numpy() ** 2)
    # Comparisons with NaN are false, so what a log lacks cuts nothing.
    cut = (cos_tilt < np.cos(MAX_TILT)) | (feet_z.min(axis=1) > MAX_SOLE_HEIGHT)
    cut[1:] |= np.diff(t) > MAX_GAP * interval
    cut[1:-1] |= np.abs(np.diff(np.diff(torso) / np.diff(t))) > MAX_VELOCITY_JUMP

    has_com = np.isfinite(rows["com_z"]).all()
    columns = {
        "game_time": rows["game_time"].to_numpy(),
        "torso": torso,
        "torso_z": rows["z"].to_numpy(),
        "yaw": yaw,
        "com": _points(rows, "com_") if has_com else torso,
        "com_z": rows["com_z" if has_com else "z"].to_numpy(),
        "feet": np.column_stack([_points(rows, "left_foot_"), _points(rows, "right_foot_")]),
        "feet_z": feet_z,
    }
    for run in true_runs(~cut):
        count = round((t[run][-1] - t[run][0]) / interval) + 1
        if count >= 3:
            even = np.linspace(t[run][0], t[run][-1], count)
            yield Track(even, **{k: _resample(even, t[run], v[run]) for k, v in columns.items()})


def true_runs(mask: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(int(start), int(stop)) for start, stop in edges.reshape(-1, 2)]


def _points(rows: pd.DataFrame, prefix: str) -> Points:
    return np.asarray(rows[f"{prefix}x"].to_numpy() + 1j * rows[f"{prefix}y"].to_numpy())


def _resample(new: Floats, old: Floats, values: NDArray[Any]) -> NDArray[Any]:
    if values.ndim == 1:
        return np.interp(new, old, values)
    return np.column_stack([np.interp(new, old, column) for column in values.T])
