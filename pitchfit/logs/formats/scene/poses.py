"""Compiled pose arithmetic. A pose is a row of 12: the three axes, then the position."""

import numpy as np

from pitchfit.logs.formats.scene.text import (
    SPACE,
    ZERO,
    any_number,
    at,
    inlined,
    lean,
    number,
    places,
)
from pitchfit.logs.formats.scene.wide import WINDOW, highest_bit, load_word, lowest_bit

IDENTITY = np.array([1.0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
FARTHEST = 1e9
_PADDED_ONE = int.from_bytes(b" 1.0000)", "little")


@lean
def _is_one(data: np.ndarray, index: int, stop: int) -> bool:
    """Whether the word after the space at `index` is 1, as the last of a whole transform is."""
    if stop - index == 2:
        return at(data, index + 1) == ZERO + 1
    if stop - index == 7 and load_word(np.int64(data.ctypes.data) + index) == _PADDED_ONE:
        return True
    return any_number(data, index, stop) == 1


@lean
def parse_pose(data: np.ndarray, start: int, stop: int, pose: np.ndarray) -> None:
    """Read 16 numbers, column by column. Anything else gives a position that is NaN."""
    count, total, index = 0, 0.0, start
    # Found from the spaces, no number waits for the end of the one before it.
    for window in range(start, stop - 1, WINDOW):
        words = places(data, SPACE, window, stop - 1) & ~places(data, SPACE, window + 1, stop)
        while words:
            index = window + lowest_bit(words)
            words &= words - 1
            if count & 3 < 3 and count < 16:
                value = number(data, index, stop)
                pose[count - (count >> 2)] = value
                total += abs(value)
            count += 1
    if not (count == 16 and total < FARTHEST and _is_one(data, index, stop)):
        pose[9] = np.nan


@inlined
def parse_position(data: np.ndarray, start: int, stop: int, pose: np.ndarray) -> None:
    """Read only the last column, from the end: most of a log is rotations that nothing needs."""
    window = max(start, stop - WINDOW)
    spaces = places(data, SPACE, window, stop)
    last = highest_bit(spaces)
    doubled = spaces & spaces << 1
    if last >= 0 and not doubled and _is_one(data, window + last, stop):
        total, row = 0.0, 3
        while row and last >= 0:
            row -= 1
            spaces &= ~(-1 << last)
            last = highest_bit(spaces)
            pose[9 + row] = number(data, window + max(last, 0), stop)
            total += abs(pose[9 + row])
        if last >= 0 and total < FARTHEST:
            return
    parse_pose(data, start, stop, pose)


@inlined
def compose(parent: np.ndarray, local: np.ndarray, world: np.ndarray, rotates: bool) -> None:
    """world = parent * local"""
    for column in range(0 if rotates else 9, 12, 3):
        for row in range(3):
            world[column + row] = (
                parent[row] * local[column]
                + parent[3 + row] * local[column + 1]
                + parent[6 + row] * local[column + 2]
            )
    for row in range(3):
        world[9 + row] += parent[9 + row]


@lean
def write_pose(pose: np.ndarray, y_forward: bool, row: np.ndarray) -> float:
    """Write x, y, z, qw, qx, qy, qz with x forward and qw >= 0, and return the yaw."""
    xx, xy, xz, yx, yy, yz = pose[0], pose[1], pose[2], pose[3], pose[4], pose[5]
    zx, zy, zz = pose[6], pose[7], pose[8]
    if y_forward:
        xx, xy, xz, yx, yy, yz = yx, yy, yz, -xx, -xy, -xz
    # Each branch is the quaternion times its largest component, which keeps it well conditioned.
    if xx + yy + zz > 0:
        w, x, y, z = 1 + xx + yy + zz, yz - zy, zx - xz, xy - yx
    elif xx >= yy and xx >= zz:
        w, x, y, z = yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz
    elif yy >= zz:
        w, x, y, z = zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy
    else:
        w, x, y, z = xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz
    scale = (-1 if w < 0 else 1) / np.sqrt(w * w + x * x + y * y + z * z)
    row[0], row[1], row[2] = pose[9], pose[10], pose[11]
    row[3], row[4], row[5], row[6] = w * scale, x * scale, y * scale, z * scale
    return np.arctan2(xy, xx)
