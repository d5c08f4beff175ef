"""How well a model predicts stretches that no fit has seen."""

import numpy as np

from pitchfit.robot.identification.replay import PLACE, difference
from pitchfit.robot.identification.results import Example, HeldOut, Miss
from pitchfit.robot.identification.shooting import Shooting
from pitchfit.robot.identification.windows import FRAMES, Timeline
from pitchfit.robot.twin import CYCLE

LENGTH = FRAMES + round(0.2 / CYCLE)
"""Frames: those that give the start, and 0.2 s more."""
_WINDOWS = 30
_SHOWN = (0, 3, 4)
"""Of the left leg's joints: the hip, knee and ankle."""
Model = tuple[np.ndarray, int]
"""The values, and the delay in cycles."""


def score(timeline: Timeline, rows: np.ndarray, known: Model, twin: Model) -> HeldOut:
    spread = timeline.spread(rows)
    rows = spread[np.sort(np.unique(spread, return_index=True)[1])][:_WINDOWS]
    replay, seen = timeline.replay, timeline.seen(rows, LENGTH)
    predicted = {"known": _predict(timeline, rows, *known), "twin": _predict(timeline, rows, *twin)}
    ends = {name: difference(states, seen)[:, -1] for name, states in predicted.items()}
    joints = {name: np.abs(x[:, replay.angles[replay.in_legs]]).mean(1) for name, x in ends.items()}
    misses = {
        name: Miss(
            leg_joints=round(float(np.median(joints[name])), 7),
            torso=round(float(np.median(np.linalg.norm(ends[name][:, PLACE], axis=1))), 6),
        )
        for name in predicted
    }
    typical = np.argsort(joints["known"])[len(rows) // 2]
    examples = {
        replay.values.joints[effector].name: Example(
            **{
                name: states[typical, :, column].round(6).tolist()
                for name, states in (predicted | {"measured": seen}).items()
            }
        )
        for effector in (replay.values.legs[0][place] for place in _SHOWN)
        for column in [1 + replay.angles[replay.effectors.index(effector)]]
    }
    return HeldOut(windows=len(rows), examples=examples, **misses)


def _predict(timeline: Timeline, rows: np.ndarray, values: np.ndarray, delay: int) -> np.ndarray:
    shooting, replay = Shooting(timeline, rows, values, delay), timeline.replay
    shooting.settle(whole=False, rounds=2)
    shooting.settle(whole=True)
    replay.values.write(values)
    commands = timeline.commands(rows, np.full((len(rows), LENGTH), delay))
    return replay.run(shooting.starts, replay.drive(commands))
