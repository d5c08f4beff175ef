"""Compiled pose arithmetic. A pose is a row of 12: the three axes, then the position."""

import numpy as np

from pitchfit.logs.scene.text import SPACE, at, lean, number

IDENTITY = np.array([1.0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
FARTHEST = 1e9


@lean
def parse_pose(data: np.ndarray, start: int, stop: int, pose: np.ndarray) -> None:
    """Read 16 numbers, column by column. Anything else gives a position that is NaN."""
    index, total = start, 0.0
    for column in range(4):
        for row in range(3):
            pose[3 * column + row], index = number(data, index, stop)
            total += abs(pose[3 * column + row])
        last, index = number(data, index, stop)
    if last != 1 or not total < FARTHEST or index + 1 < stop:
        pose[9] = np.nan


@lean
def parse_position(data: np.ndarray, start: int, stop: int, pose: np.ndarray) -> None:
    """Read only the last column, from the end: most of a log is rotations that nothing needs."""
    index, spaces = stop - 1, 0
    while spaces < 4 and index > start:
        index -= 1
        spaces += at(data, index) == SPACE
    for row in range(3):
        pose[9 + row], index = number(data, index, stop)
    if number(data, index, stop)[0] != 1:
        pose[9] = np.nan


@lean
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
