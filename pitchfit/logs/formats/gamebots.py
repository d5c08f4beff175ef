"""Captures of a USARSim socket: the ground-truth poses, by name."""

import itertools
import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pitchfit import gamebots
from pitchfit.documents import suggestion
from pitchfit.gamebots import BALL_FIRST, POSE_INTERVAL, STAND_IN, Message, Pose
from pitchfit.logs.log import Log, table
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source, Tally

Array = NDArray[np.float64]

_BALL_NAME = re.compile(r"SB\d*|.*ball.*", re.IGNORECASE)
_JUMP_RATIO = 3
_PLACED_WITHIN = 0.03
_LANDS_WITHIN = 10
"""Poses after a command, by which it has taken effect."""


class _Capture:
    """The poses by name and the client's SETBALL commands, each with its place in the capture."""

    def __init__(self, source: Source) -> None:
        self.poses: dict[str, dict[int, Pose]] = defaultdict(dict)
        self.commands: dict[int, Message] = {}
        self.ball_names: list[str | None] = []
        self.header: dict[str, float] = {}
        robot_spawned, places = False, itertools.count()
        broken = Tally("GroundTruth messages without a whole location are skipped")
        for number, line in source.lines():
            for message in gamebots.parse(line.decode(errors="replace")):
                if message.spawns_ball:
                    if robot_spawned and not self.ball_names:
                        source.warnings.append(f"line {number}: {BALL_FIRST}")
                    self.ball_names.append(message.get("Name"))
                elif message.word == "INIT":
                    robot_spawned = True
                elif message.word == "NFO" and message.has("Gametype", STAND_IN):
                    self.header["stand_in"] = 1.0
                    source.assumptions.append("this is pitchfit's stand-in, not USARSim")
                elif message.word == "SETBALL":
                    self.commands[next(places)] = message
                elif message.is_ground_truth:
                    if not (found := message.poses()):
                        broken.add(number)
                    for pose in found:
                        self.poses[pose.name][next(places)] = pose
        broken.report(source.warnings)


def read(source: Source, options: ReadOptions) -> Log:
    """Each reposition or kick of the ball starts a new run, so that no episode spans one."""
    capture = _Capture(source)
    name = _ball_name(source, list(capture.poses), capture.ball_names, options.marker)
    if not capture.poses:
        source.warnings.append("it has no GroundTruth pose; add that sensor in USARBot.ini")
        return source.log("gamebots", server="usarsim")
    z_down = _is_z_down(source, list(capture.poses[name].values()) if name else [], options.up)
    rows = pd.concat(
        _track(source, poses, options.fps, z_down).assign(robot=robot)
        for robot, poses in capture.poses.items()
    ).sort_index()
    frame = rows.groupby(["run", "t"]).ngroup()
    rows = rows.assign(log=source.name, frame=frame, game_time=rows["t"], play_mode="PlayOn")
    ball, robots = rows[rows["robot"] == name], rows[rows["robot"] != name]
    runs, run_names = _runs(ball, capture.commands)
    if len(ball):
        latest = np.searchsorted(ball["frame"], robots["frame"], side="right") - 1
        robots = robots.assign(run=runs[latest.clip(0)])
    return source.log(
        "gamebots",
        server="usarsim",
        ball=table("ball", _columns(ball.assign(run=runs))),
        robots=table("robots", _columns(robots)),
        header=capture.header,
        run_names=run_names,
    )


def kick_settings(log: Log) -> dict[int, float]:
    """The Speed setting of each run that began with a kick at a stated one."""
    named = (re.search(r" speed (\S+)$", name) for name in log.run_names)
    return {run: float(found[1]) for run, found in enumerate(named) if found}


def repositions(positions: Array) -> list[int]:
    """The rows at which the ball has jumped: one or two steps, far longer than those around.

    A kicked ball keeps going and a stopped one was already moving, so neither is a jump.
    A fast ball that turns back, faster still, and then lies still has jumped: no wall does that.
    """
    moves = np.pad(np.diff(positions[:, :2], axis=0), ((1, 2), (0, 0)))
    steps = np.linalg.norm(moves, axis=1)
    before, step, after, later = steps[:-3], steps[1:-2], steps[2:-1], steps[3:]
    turns_back = (moves[:-3] * moves[1:-2]).sum(axis=1) < 0
    reach = np.where(turns_back, 1.2, _JUMP_RATIO) * before
    single = step > np.maximum(reach, _JUMP_RATIO * after) + _PLACED_WITHIN
    double = np.minimum(step, after) > _JUMP_RATIO * np.maximum(before, later) + _PLACED_WITHIN
    return [int(row) + 1 for row in np.flatnonzero(single | double | np.roll(double, 1))]


def _runs(ball: pd.DataFrame, commands: dict[int, Message]) -> tuple[Array, tuple[str, ...]]:
    """Each row's run, and each run's name, which holds the kick that began it."""
    positions = ball[["x", "y", "z"]].to_numpy()
    starts = ball["run"].diff().ne(0).to_numpy(copy=True)
    starts[repositions(positions)] = True
    kicks: dict[int, str] = {}
    for place, command in commands.items():
        row = int(ball.index.searchsorted(place))
        if location := gamebots.vector(command.get("Location")):
            off = np.linalg.norm(positions[row : row + _LANDS_WITHIN, :2] - location[:2], axis=1)
            starts[row + np.flatnonzero(off < _PLACED_WITHIN)[:1]] = True
        if (goal := command.get("Kick")) and 0 < row < len(ball):
            # The last pose before the command shows where the kick began.
            starts[row - 1] = True
            speed = gamebots.number(command.get("Speed"))
            kicks[row - 1] = f" kick {goal}" + ("" if speed is None else f" speed {speed:g}")
    names = (f"{run}{kicks.get(int(row), '')}" for run, row in enumerate(np.flatnonzero(starts)))
    return np.cumsum(starts) - 1, tuple(names)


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


def _track(
    source: Source, placed: dict[int, Pose], fps: float | None, z_down: bool
) -> pd.DataFrame:
    poses = list(placed.values())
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
    return pd.DataFrame({"run": run, "t": t, **columns}, list(placed)).drop_duplicates(["run", "t"])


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
        return index.astype(float) * interval
    beyond = index - np.clip(index, known[0], known[-1])
    return np.interp(index, known, times[known]) + beyond * interval


def _columns(rows: pd.DataFrame) -> dict[str, Any]:
    return {str(name): column.to_numpy() for name, column in rows.items()}
