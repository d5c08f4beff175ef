"""Captures of a USARSim socket: the ground-truth poses, by name."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pitchfit import gamebots
from pitchfit.documents import suggestion
from pitchfit.gamebots import BALL_FIRST, POSE_INTERVAL, Pose
from pitchfit.logs.log import Log, table
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.source import Source, Tally

Array = NDArray[np.float64]

_BALL_NAME = re.compile(r"SB\d*|.*ball.*", re.IGNORECASE)
_SMALLEST_JUMP = 0.03


def read(source: Source, options: ReadOptions) -> Log:
    """Each reposition of the ball starts a new run, so that no episode spans one."""
    poses, spawned = _gather(source)
    ball = _ball_name(source, list(poses), spawned, options.marker)
    z_down = _is_z_down(source, poses[ball] if ball else [], options.up)
    tracks = {name: _track(source, found, options.fps, z_down) for name, found in poses.items()}
    if not tracks:
        source.warnings.append("it has no GroundTruth pose; add that sensor in USARBot.ini")
        return source.log("gamebots", server="usarsim")
    rows = pd.concat(tracks, names=["robot"]).reset_index(level=0).reset_index(drop=True)
    rows["frame"] = rows.groupby(["run", "t"]).ngroup()
    rows = rows.sort_values("frame", kind="stable")
    rows = rows.assign(log=source.name, game_time=rows["t"], play_mode="PlayOn")
    of_ball, of_robots = (_columns(rows[rows["robot"].eq(ball) == is_ball]) for is_ball in (1, 0))
    starts = np.diff(of_ball["run"], prepend=of_ball["run"][:1]) > 0
    starts[repositions(np.column_stack([of_ball[axis] for axis in "xyz"]))] = True
    of_ball["run"] = np.cumsum(starts)
    return source.log(
        "gamebots", server="usarsim", ball=table("ball", of_ball), robots=table("robots", of_robots)
    )


def repositions(positions: Array) -> list[int]:
    """The rows at which the ball has jumped: by over twice the steps before and after.

    A kicked ball keeps going and a stopped one was already moving, so neither is a jump. Nor is a
    jump hidden by a second one in the next frame, since no ball starts and stops within two.
    """
    if len(positions) < 2:
        return []
    steps = np.pad(np.linalg.norm(np.diff(positions[:, :2], axis=0), axis=1), 2)
    far_before, before, step, after, far_after = (steps[i : len(steps) - 4 + i] for i in range(5))
    around = np.minimum.reduce(
        [np.maximum(before, after), np.maximum(before, far_after), np.maximum(far_before, after)]
    )
    return [int(row) + 1 for row in np.flatnonzero(step > 2 * around + _SMALLEST_JUMP)]


def _gather(source: Source) -> tuple[dict[str, list[Pose]], list[str | None]]:
    """The poses by name, and the names that balls were spawned under."""
    poses: dict[str, list[Pose]] = defaultdict(list)
    spawned: list[str | None] = []
    robot_spawned = False
    broken = Tally("GroundTruth messages without a whole location are skipped")
    for number, line in source.lines():
        for message in gamebots.parse(line.decode(errors="replace")):
            if message.spawns_ball:
                if robot_spawned and not spawned:
                    source.warnings.append(f"line {number}: {BALL_FIRST}")
                spawned.append(message.get("Name"))
            robot_spawned |= message.word == "INIT" and not message.spawns_ball
            found = message.poses()
            if message.is_ground_truth and not found:
                broken.add(number)
            for pose in found:
                poses[pose.name].append(pose)
    broken.report(source.warnings)
    return dict(poses), spawned


def _ball_name(
    source: Source, names: list[str], spawned: list[str | None], marker: str | None
) -> str | None:
    if marker is not None:
        if marker not in names:
            hint = suggestion(marker, names) or f"; it has {', '.join(names) or 'none'}"
            raise source.error(f"no pose is named {marker}{hint}")
        return marker
    balls = [name for name in names if name in spawned] or list(filter(_BALL_NAME.fullmatch, names))
    if not balls and spawned and len(names) == 1:
        balls = names
    if len(balls) > 1:
        raise source.error(f"{' and '.join(balls)} could each be the ball; name one with --marker")
    if names and not balls:
        source.assumptions.append("no pose is the ball's; if one is, name it with --marker")
    return balls[0] if balls else None


def _is_z_down(source: Source, ball: list[Pose], up: str | None) -> bool:
    if up is not None:
        if up not in ("z", "-z"):
            raise source.error(f"--up is {up}; USARSim's is z or -z")
        return up == "-z"
    if ball and np.median([pose.location[2] for pose in ball]) < 0:
        source.assumptions.append("z points down, as the ball rests below zero; else pass --up z")
        return True
    source.assumptions.append("z points up; on a server where it points down, pass --up=-z")
    return False


def _track(source: Source, poses: list[Pose], fps: float | None, z_down: bool) -> pd.DataFrame:
    t = _times(source, poses, fps)
    x, y, z = np.array([gamebots.flip_z(pose.location, z_down) for pose in poses]).T
    angles = np.array([pose.orientation or (np.nan,) * 3 for pose in poses])
    if z_down:
        angles[:, :2] *= -1
    (cr, cp, cy), (sr, sp, sy) = np.cos(angles.T / 2), np.sin(angles.T / 2)
    quaternion = np.array(
        [
            cr * cp * cy + sr * sp * sy,
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
        ]
    )
    qw, qx, qy, qz = quaternion * np.where(quaternion[0] < 0, -1, 1)
    yaw = (angles[:, 2] + np.pi) % (2 * np.pi) - np.pi
    run = np.cumsum(np.diff(t, prepend=t[0]) < 0)
    columns = {"x": x, "y": y, "z": z, "qw": qw, "qx": qx, "qy": qy, "qz": qz, "yaw": yaw}
    return pd.DataFrame({"run": run, "t": t, **columns}).drop_duplicates(["run", "t"])


def _times(source: Source, poses: list[Pose], fps: float | None) -> Array:
    """A pose without a time is spaced evenly between its neighbours, or after the nearest."""
    times = np.array([pose.time for pose in poses], dtype=float)
    index, known = np.arange(len(times)), np.flatnonzero(~np.isnan(times))
    if len(known) == len(times):
        return times
    if len(known) > 1:
        interval = float(np.median(np.diff(times[known]) / np.diff(known)))
        source.assumptions.append("poses without a Time are evenly spaced between the others")
    else:
        interval = 1 / fps if fps else POSE_INTERVAL
        if not fps:
            source.assumptions.append("the poses have no Time, and come at 5 Hz; else pass --fps")
    if not len(known):
        return index * interval
    beyond = index - np.clip(index, known[0], known[-1])
    return np.interp(index, known, times[known]) + beyond * interval


def _columns(rows: pd.DataFrame) -> dict[str, Any]:
    return {str(name): column.to_numpy() for name, column in rows.items()}
