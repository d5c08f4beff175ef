"""What one game shows of each figure, as rows that can be pooled with other games'."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import maximum_filter1d

from pitchfit.ball.state import Array
from pitchfit.evaluation.matches.contacts import Contact
from pitchfit.evaluation.matches.falls import Fall
from pitchfit.evaluation.matches.results import DIRECTIONS
from pitchfit.evaluation.matches.timeline import OPEN_PLAY, UPRIGHT, Mask, Timeline

COLUMNS = ["team", "model", "figure", "block", "value", "weight"]
STEP = 0.2
"""Every log is sampled at the rate of the sparsest, so that their figures are comparable."""
_STEPS_A_SPEED, _STEPS_A_CHANGE = 5, 3
_MOTION_BLOCK, _PLAY_BLOCK = 5.0, 20.0
"""Seconds after which a robot's motion, and the run of play, are taken to start afresh."""
# In torso heights and seconds.
_MOVING, _CHANGING, _JOSTLED = 0.2, 0.2, 1.0
_TURNING, _STRAIGHT = 0.2, 0.6
"""In rad/s."""


def rows(
    team: str, model: str, figure: str, block: ArrayLike, value: ArrayLike, weight: ArrayLike = 1.0
) -> pd.DataFrame:
    return pd.DataFrame(
        dict(zip(COLUMNS, (team, model, figure, block, value, weight), strict=True))
    )


def motion_samples(line: Timeline, falls: Sequence[Fall]) -> Iterator[pd.DataFrame]:
    """Of robots that are on their feet, in the game and clear of the others."""
    frames = np.arange(0, len(line.t), line.frames_in(STEP))
    if len(frames) <= 2 * _STEPS_A_CHANGE:
        return
    t, places = line.t[frames], line.torsos[:, frames, 0] + 1j * line.torsos[:, frames, 1]
    step = float(np.median(np.diff(t)))
    upset = ~(line.ups[..., 2] > UPRIGHT) | line.robot_jumps | ~line.playing
    for fall in falls:
        upset[fall.player, max(fall.frame - line.frames_in(1.0), 0) : fall.until + 1] = True
    upset = maximum_filter1d(upset, 2 * line.frames_in(STEP) + 1, axis=1)[:, frames]
    for index, player in enumerate(line.players):
        neighbours = np.count_nonzero(
            abs(places - places[index]) < _JOSTLED * player.height, axis=0
        )
        unusable = upset[index] | (neighbours > 1)
        blocks = (index << 20) + ((t - t[0]) // _MOTION_BLOCK).astype(int)
        motions = _motions(t, places[index], line.yaws[index, frames], unusable, player.height)
        for figure, values, wanted in motions:
            chosen = np.flatnonzero(wanted)
            yield rows(player.team, player.model, figure, blocks[chosen], values[chosen], step)


def _motions(
    t: Array, places: NDArray[np.complex128], yaws: Array, unusable: Mask, height: float
) -> Iterator[tuple[str, NDArray, Mask]]:
    def rate(values: NDArray, steps: int) -> NDArray:
        return (values[steps:] - values[:-steps]) / (t[steps:] - t[:-steps])

    def usable(steps: int) -> Mask:
        return np.convolve(unusable, np.ones(steps + 1), "valid") == 0

    headings = np.unwrap(np.nan_to_num(yaws))
    velocity, turn = rate(places, _STEPS_A_SPEED), abs(rate(headings, _STEPS_A_SPEED))
    facing = np.convolve(headings, np.full(_STEPS_A_SPEED + 1, 1 / (_STEPS_A_SPEED + 1)), "valid")
    sector = np.round(abs(np.angle(velocity * np.exp(-1j * facing))) / (np.pi / 4))
    moving = usable(_STEPS_A_SPEED) & (abs(velocity) > _MOVING * height)
    for number, name in enumerate(DIRECTIONS):
        yield f"speed_{name}", abs(velocity), moving & (sector == number) & (turn < _STRAIGHT)
    yield "turn_rate", turn, usable(_STEPS_A_SPEED) & (turn > _TURNING)

    steps = _STEPS_A_CHANGE
    speeds = abs(rate(places, steps))
    change = (speeds[steps:] - speeds[:-steps]) / (t[steps:-steps] - t[: -2 * steps])
    yield "acceleration", change, usable(2 * steps) & (change > _CHANGING * height)
    yield "braking", -change, usable(2 * steps) & (-change > _CHANGING * height)


def fall_samples(line: Timeline, falls: Sequence[Fall]) -> Iterator[pd.DataFrame]:
    for index, player in enumerate(line.players):
        own = [fall for fall in falls if fall.player == index and line.playing[fall.frame]]
        fell = np.isin(np.arange(len(line.t)), [fall.frame for fall in own])
        minutes = (line.playing & np.isfinite(line.yaws[index])) * line.interval / 60
        yield rows(player.team, player.model, "falls_per_minute", *_by_block(line, fell, minutes))
        alone = [fall for fall in own if fall.stands and not fall.put_up]
        blocks = np.array([(index << 20) + fall.frame for fall in alone], int)
        seconds = np.array([line.t[fall.until] - line.t[fall.frame] for fall in alone], float)
        yield rows(player.team, player.model, "get_up_time", blocks, seconds)


def share_samples(line: Timeline, contacts: Sequence[Contact]) -> Iterator[pd.DataFrame]:
    """Of open play between two teams. The ball is the team's that touched it last."""
    teams = {(player.team, player.side) for player in line.players}
    if len({side for _, side in teams}) < 2:
        return
    seconds = np.isin(line.modes, OPEN_PLAY) * line.interval
    touches = np.searchsorted([each.frame for each in contacts], np.arange(len(line.t)))
    holders = np.array(["", *(line.players[each.player].team for each in contacts)])[touches]
    for team, side in sorted(teams):
        own = [(each.team, each.side) == (team, side) for each in line.players]
        there = seconds * np.isfinite(line.yaws[own]).any(axis=0)
        held = _by_block(line, there * (holders == team), there * (holders != ""))
        ahead = 0.5 + 0.5 * np.sign(line.ball[:, 0]) * (1 if side == "left" else -1)
        yield rows(team, "", "possession", *held)
        yield rows(team, "", "territory", *_by_block(line, there * ahead, there))


def _by_block(line: Timeline, values: NDArray, weights: Array) -> tuple[NDArray, ...]:
    blocks = ((line.t - line.t[0]) // _PLAY_BLOCK).astype(int)
    sums, totals = np.bincount(blocks, values), np.bincount(blocks, weights)
    return np.flatnonzero(totals), sums[totals > 0], totals[totals > 0]
