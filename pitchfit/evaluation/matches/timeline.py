"""One run of a log as arrays over its frames, with what was put in place told from what moved."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pitchfit.ball.state import Array
from pitchfit.logs.log import BODY_COLUMNS, Call, Log

Mask = NDArray[np.bool_]
SIDES = ("left", "right")
OPEN_PLAY = ("playon", "pass_left", "pass_right")
NO_PLAY = ("beforekickoff", "gameover")
UPRIGHT = np.cos(np.radians(30))
"""The least height of the torso's own unit z axis."""
SPARSE = 0.09
"""A log with more seconds between its frames hides a kick's first moments."""
FASTEST_ROBOT, _FASTEST_BALL = 12.0, 35.0
"""Anything faster, in m/s, was put there."""
_FEWEST_FRAMES = 3
_UNSTATED = {
    **{"field_length": 30.0, "field_width": 20.0, "goal_width": 2.1, "goal_depth": 0.6},
    **{"goalie_area_length": 1.8, "goalie_area_width": 6.0, "center_circle_radius": 2.0},
}
"""SimSpark's lines, since its logs do not state them all."""


@dataclass(frozen=True)
class Player:
    robot: str
    """Such as `left-7`."""
    side: str
    team: str
    unum: int
    model: str
    height: float
    """Of its type's torso when upright. Lengths scale by this, so that any robot will do."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """The robots' arrays are by player and frame, and NaN while a player is away."""

    log: str
    header: dict[str, float]
    ball_radius: float
    calls: tuple[Call, ...]
    """With frames counted from this run's first."""
    t: Array
    game_time: Array
    modes: NDArray[np.str_]
    """In lower case."""
    ball: Array
    players: tuple[Player, ...]
    torsos: Array
    yaws: Array
    ups: Array
    """The torso's own z axis."""
    feet: Array

    @cached_property
    def interval(self) -> float:
        return float(np.median(np.diff(self.t)))

    @cached_property
    def heights(self) -> Array:
        return np.array([player.height for player in self.players])

    @cached_property
    def playing(self) -> Mask:
        """The frames of the game itself, or all of them in a drill that never kicks off."""
        playing = ~np.isin(self.modes, NO_PLAY)
        return playing if playing.any() else ~playing

    @cached_property
    def robot_jumps(self) -> Mask:
        """By player and frame: whether it was put there since the frame before."""
        moves = np.linalg.norm(np.diff(self.torsos, axis=1), axis=2)
        speeds = np.nan_to_num(moves / np.diff(self.t))
        padded = np.pad(speeds, ((0, 0), (1, 1)))
        around = np.maximum(padded[:, :-2], padded[:, 2:])
        sudden = (speeds > 2.5 * around + 1.5) | (speeds > FASTEST_ROBOT)
        return np.pad(sudden & (moves > 0.5 * self.heights[:, None]), ((0, 0), (1, 0)))

    @cached_property
    def ball_jumps(self) -> Mask:
        """By frame: whether the ball was put there since the frame before."""
        moves = np.linalg.norm(np.diff(self.ball[:, :2], axis=0), axis=1)
        speeds = moves / np.diff(self.t)
        following = np.r_[speeds[1:], np.inf]
        lies_still = (moves > 0.03) & (following < 0.01 * speeds + 0.005)
        too_far = (speeds > _FASTEST_BALL) | (moves > 3) & (speeds > 2.5 * following)
        return np.r_[False, lies_still | too_far | self.awards[1:] & (following < 0.3 * speeds)]

    @cached_property
    def awards(self) -> Mask:
        """By frame: whether the referee has just stopped play."""
        return np.r_[False, self.modes[1:] != self.modes[:-1]] & ~np.isin(self.modes, OPEN_PLAY)

    def frames_in(self, seconds: float) -> int:
        return max(round(seconds / self.interval), 1)

    def team_on(self, side: str, frame: int) -> str:
        """The name of the team that is on that side then, or was at any time."""
        there = np.isfinite(self.yaws[:, frame])
        own = [i for i, player in enumerate(self.players) if player.side == side]
        return self.players[max(own, key=there.__getitem__)].team if own else side


def timelines(log: Log) -> Iterator[Timeline]:
    """Each run in which a robot of either side appears."""
    for run, ball in log.ball.groupby("run"):
        rows = log.robots[(log.robots["run"] == run) & log.robots["frame"].isin(ball["frame"])]
        rows = rows[rows["robot"].str.startswith(SIDES) & rows["yaw"].notna()]
        if len(ball) >= _FEWEST_FRAMES and len(rows):
            yield _timeline(log, ball, rows)


def _timeline(log: Log, ball: pd.DataFrame, rows: pd.DataFrame) -> Timeline:
    frames, t = ball["frame"].to_numpy(), ball["t"].to_numpy()
    groups = rows.groupby(["robot", "team", "unum", "model"])
    cells = groups.ngroup().to_numpy(), np.searchsorted(frames, rows["frame"].to_numpy())

    def spread(values: Array) -> Array:
        grid = np.full((groups.ngroups, len(frames), *values.shape[1:]), np.nan)
        grid[cells] = values
        return grid

    w, x, y, z = rows[["qw", "qx", "qy", "qz"]].to_numpy().T
    ups = np.column_stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    standing = rows.loc[ups[:, 2] > UPRIGHT, ["model", "z"]].groupby("model")["z"].median()
    who = list(groups.size().index)
    sides = [robot.partition("-")[0] for robot, *_ in who]
    named = {(team, side) for (_, team, *_), side in zip(who, sides, strict=True)}
    players = []
    for (robot, team, unum, model), side in zip(who, sides, strict=True):
        name = f"{team} ({side})" if all((team, each) in named for each in SIDES) else team
        height = max(standing.get(model, rows["z"].max()), 0.1)
        players.append(Player(robot, side, name if team else side, int(unum), model, height))
    return Timeline(
        log=log.name,
        header=_UNSTATED | log.header,
        ball_radius=log.ball_radius or float(ball["z"].median()),
        calls=tuple(
            Call(int(np.searchsorted(frames, c.frame)), c.kind, c.side, c.number, c.reason)
            for c in log.calls
            if frames[0] <= c.frame <= frames[-1]
        ),
        t=t,
        game_time=ball["game_time"].to_numpy(),
        modes=ball["play_mode"].str.lower().to_numpy(str),
        ball=_bridged(t, ball[["x", "y", "z"]].to_numpy(copy=True), ball["fresh"].to_numpy()),
        players=tuple(players),
        torsos=spread(rows[["x", "y", "z"]].to_numpy()),
        yaws=spread(rows["yaw"].to_numpy()),
        ups=spread(ups),
        feet=spread(rows[BODY_COLUMNS[3:]].to_numpy().reshape(-1, 2, 3)),
    )


def _bridged(t: Array, ball: Array, fresh: Mask) -> Array:
    """An omitted pose means a still ball, but SimSpark's own log also loses a rolling one's.

    That ball either rolled on, or was put where it is next seen.
    """
    seen = np.flatnonzero(fresh)
    moves = np.linalg.norm(np.diff(ball[seen], axis=0), axis=1)
    speeds, gaps = moves / np.diff(t[seen]), np.diff(seen)
    for index in np.flatnonzero(gaps[2:] > 1) + 2:
        first, last, (earlier, before) = *seen[index : index + 2], speeds[index - 2 : index]
        if not 0.1 < 0.5 * earlier < before < 1.1 * earlier:
            continue
        if gaps[index] <= 3 and speeds[index] < 1.1 * before:
            ball[first : last + 1] = np.linspace(ball[first], ball[last], gaps[index] + 1)
        elif moves[index] > 0.5 and t[first + 1] - t[first] > SPARSE:
            ball[first + 1 : last] = ball[last]
    return ball
