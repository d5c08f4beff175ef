"""Choosing the short stretches of a log that are replayed."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.agent_motion import Motion
from pitchfit.robot.identification.replay import PLACE, QUATERNION, Replay
from pitchfit.robot.twin import CYCLE

FRAMES = 3
"""Of a window: two cycles."""
LONGEST_DELAY = 8
"""Cycles."""
_JUMP = 0.2
"""A torso that moves further than this in a cycle has been put there (m)."""
_UPRIGHT = 0.7
"""The cosine of the largest tilt at which only the feet are likely to touch the ground."""
_ENOUGH_UPRIGHT = 100
_DEMANDING_ROUNDS = 4


class Timeline:
    """The cycles of some logs of one robot, end to end. A window is known by its first row."""

    def __init__(self, motions: Sequence[Motion], replay: Replay) -> None:
        self.replay, self.names = replay, [motion.name for motion in motions]
        self.states = np.concatenate([self._states(motion) for motion in motions])
        """The torso's velocity, which no sensor gives, is a first guess."""
        commands = np.concatenate([motion.commands[:, self._order(motion)] for motion in motions])
        self._commands = np.where(np.isnan(commands), replay.idle, commands)
        self.time = np.concatenate([motion.time for motion in motions])
        self.log = np.repeat(np.arange(len(motions)), [len(motion.time) for motion in motions])
        steps = np.diff(self.states[:, PLACE], axis=0, prepend=np.nan)
        self._broken = np.concatenate([motion.broken for motion in motions])
        self._broken |= np.linalg.norm(steps, axis=1) > _JUMP

    def _order(self, motion: Motion) -> list[int]:
        if odd := set(motion.effectors) ^ set(self.replay.effectors):
            raise PitchfitError(
                f"{motion.name}: its robot's joints and those of the installed server's "
                f"{motion.robot} differ in {', '.join(sorted(odd))}"
            )
        return [motion.effectors.index(effector) for effector in self.replay.effectors]

    def _states(self, motion: Motion) -> np.ndarray:
        order, place = self._order(motion), motion.position
        velocity = (np.roll(place, -1, axis=0) - np.roll(place, 1, axis=0)) / (2 * CYCLE)
        angles, speeds = motion.angles[:, order], motion.speeds[:, order]
        return np.hstack([place, motion.orientation, angles, velocity, motion.gyro, speeds])

    def seen(self, rows: np.ndarray, frames: int = FRAMES) -> np.ndarray:
        """The logged states of the windows that start at `rows`."""
        return self.states[rows[:, None] + np.arange(frames)]

    def commands(self, rows: np.ndarray, delays: np.ndarray) -> np.ndarray:
        """What acts in the cycle that ends at each frame, given its delay in cycles."""
        return self._commands[rows[:, None] + np.arange(delays.shape[1]) - 1 - delays]

    def usable(self, frames: int = FRAMES) -> np.ndarray:
        """The rows that start so many unbroken frames; where the robot is up, if it often is."""
        before = LONGEST_DELAY + 2
        if len(self.time) < before + frames + 1:
            return np.zeros(0, int)
        rows = np.arange(before, len(self.time) - frames)
        broken = np.asarray(sliding_window_view(self._broken, before + frames + 1).any(axis=1))
        gaps = np.isnan(self.states).any(axis=1)
        missing = np.asarray(sliding_window_view(gaps, frames).any(axis=1))
        rows = rows[~broken & ~missing[rows]]
        _, x, y, _ = self.states[rows, QUATERNION].T
        upright = rows[1 - 2 * (x**2 + y**2) > _UPRIGHT]
        return upright if len(upright) >= _ENOUGH_UPRIGHT else rows

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """Some of `rows`, in an order whose every beginning is spread evenly over the movement."""
        if not len(rows):
            return rows
        movement = np.abs(self.states[rows][:, 1 + self.replay.speeds]).mean(axis=1) + 1e-3
        golden = np.arange(1, 4001) * (np.sqrt(5) - 1) / 2 % 1
        return rows[np.searchsorted(movement.cumsum(), golden * movement.sum())]

    def choose(self, rows: np.ndarray, count: int, delay: int) -> np.ndarray:
        """Up to `count` of the windows at `rows`, which share no frame.

        Every second one is where some joint is asked for the most torque, since only those can
        show its limit. The others are spread over the log.
        """
        ordinary, demanding = self.spread(rows), self._demanding(rows, delay)
        chosen: list[int] = []
        taken = np.zeros(len(self.time), bool)

        def take(candidates: np.ndarray) -> None:
            free = candidates[~taken[candidates]]
            if len(free) and len(chosen) < count:
                chosen.append(free[0])
                taken[free[0] - FRAMES + 1 : free[0] + FRAMES] = True

        legs_first = np.argsort(~self.replay.in_legs, kind="stable")
        for turn in range(_DEMANDING_ROUNDS):
            for ranked in demanding[legs_first]:
                take(ordinary)
                if np.isin(ranked[: 3 * (turn + 1)], chosen).sum() <= turn:
                    take(ranked)
        for _ in range(count - len(chosen)):
            take(ordinary)
        return np.array(chosen, int)

    def _demanding(self, rows: np.ndarray, delay: int) -> np.ndarray:
        """For each joint, `rows` by the torque that the next command asks for, the most first."""
        angle, speed, stiffness, damping, torque = self._commands[rows - delay].T
        rates = self.states[rows][:, 1 + self.replay.speeds].T
        angles = self.states[rows][:, 1 + self.replay.angles].T
        demand = stiffness * (angle - angles) + damping * (speed - rates) + torque
        return rows[np.argsort(-np.abs(demand), axis=1, kind="stable")]
