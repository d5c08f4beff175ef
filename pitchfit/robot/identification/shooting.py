"""Multiple shooting: many short windows share the model's values, and each has its own start.

A window's start is unknown within the sensors' noise, and the torso's velocity is not sensed at
all. Starts are eliminated from each Gauss-Newton step by the Schur complement.
"""

from itertools import product

import numpy as np
from scipy.optimize import lsq_linear

from pitchfit.logs.formats.agent_motion import ANGLE_UNIT, POSE_UNIT
from pitchfit.robot.identification.ladder import Quadratic
from pitchfit.robot.identification.replay import PLACE, TURN, difference, moved
from pitchfit.robot.identification.windows import FRAMES, LONGEST_DELAY, Timeline

_VELOCITY_GUESS = 0.3
"""How far the first guess of the torso's velocity may be off (m/s)."""
_START_STEP, _VALUE_STEP = 1e-6, 1e-4
"""Of finite differences: in SI units, and in each value's own scale."""
_OUTLYING = 2.0
"""A window whose squared misses are this many times the noise's begins to lose weight."""
_UNEVEN = 1.6
"""By chance, equally noisy sensors differ by less than this factor."""
_PRIOR = 1.0
"""Precision of a weak pull to the known model, which settles what the log cannot tell."""
_LINEAR = {"damping": 0.1, "friction": 0.3, "sole_depth": 0.005}
_LINEAR |= dict.fromkeys(("com_x", "com_y", "com_z"), 0.03)
"""A large step in each of these. The other values change by factors."""


class Shooting:
    def __init__(self, timeline: Timeline, rows: np.ndarray, values: np.ndarray, delay: int):
        self.timeline, self.replay, self.rows = timeline, timeline.replay, rows
        self.values, self.known = values.copy(), values.copy()
        self.quantities = np.array([quantity for quantity, _ in self.replay.values.keys])
        self.by_factor = ~np.isin(self.quantities, list(_LINEAR))
        self._signed = np.char.startswith(self.quantities, "com_")
        limits = np.flatnonzero(self.quantities == "torque_limit")
        owners = [self.replay.values.effectors[index] for index in limits]
        self.limits = limits[[owners.index(effector) for effector in self.replay.effectors]]
        """Where each joint's torque limit is among the values."""
        self._seen = timeline.seen(rows)
        self.starts = self._seen[:, 0].copy()
        size = 2 * self.replay.model.nv
        self.rounding = np.full(size, ANGLE_UNIT / np.sqrt(12))
        self.rounding[PLACE], self.rounding[TURN] = np.array([1, 2]) * POSE_UNIT / np.sqrt(12)
        self.rounding[self.replay.velocity] = _VELOCITY_GUESS
        self.noise = self.rounding.copy()
        """The standard deviation of each sensor's misses, which is never below its rounding."""
        self._torso = np.r_[PLACE, TURN, self.replay.velocity]
        self._by_start = np.zeros((len(rows), FRAMES, size, size))
        self._by_start[:, 0] = np.eye(size)
        self.delay = delay
        self._set_delays(np.full((len(rows), FRAMES), delay))

    def scales(self) -> np.ndarray:
        """For each value, the size of a step of 1."""
        linear = np.array([_LINEAR.get(quantity, 0.0) for quantity in self.quantities])
        return np.where(self.by_factor, self.values, linear)

    def travel(self) -> np.ndarray:
        """The step that leads from the known values to the present ones."""
        steps = (self.values - self.known) / self.scales()
        steps[self.by_factor] = np.log(self.values[self.by_factor] / self.known[self.by_factor])
        return steps

    def set_values(self, values: np.ndarray) -> None:
        self.values = values
        self.misses = self._misses()

    def _set_delays(self, delays: np.ndarray) -> None:
        self.delays = delays
        """Of each window's cycles: the usual one, or one more where an action came late."""
        self._drive = self.replay.drive(self.timeline.commands(self.rows, delays))
        self.misses = self._misses()

    def _misses(
        self,
        values: np.ndarray | None = None,
        starts: np.ndarray | None = None,
        which: np.ndarray | slice = slice(None),
    ) -> np.ndarray:
        self.replay.values.write(self.values if values is None else values)
        starts = self.starts if starts is None else starts
        return difference(self.replay.run(starts[which], self._drive[which]), self._seen[which])

    def _scaled(self, misses: np.ndarray) -> np.ndarray:
        return (misses / self.noise).reshape(len(misses), -1)

    def _factorise(self) -> None:
        """Keep the least-squares solution for the starts, as it changes only with the noise."""
        by_start = self._by_start / self.noise[:, None]
        self._basis, upper = np.linalg.qr(by_start.reshape(len(self.rows), -1, len(self.noise)))
        self._solution = np.linalg.inv(upper)

    def _left(self, scaled: np.ndarray, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Of columns of scaled misses, the part that no other start would remove."""
        basis = self._basis[which]
        return scaled - basis @ (basis.transpose(0, 2, 1) @ scaled)

    def _start_steps(self, misses: np.ndarray) -> np.ndarray:
        along = self._basis.transpose(0, 2, 1) @ self._scaled(misses)[..., None]
        return -(self._solution @ along)[..., 0]

    def misfits(
        self, misses: np.ndarray | None = None, which: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """Each window's mean squared miss from its best start, where noise alone would give 1."""
        scaled = self._scaled(self.misses if misses is None else misses)
        return (self._left(scaled[..., None], which) ** 2).sum(axis=(1, 2)) / self._freedoms

    @property
    def _freedoms(self) -> int:
        return (FRAMES - 1) * len(self.noise)

    def _cost(self, misfits: np.ndarray) -> float:
        """Student's t over whole windows: a push or a kick spoils all of one, and no other."""
        return float(self._freedoms * _OUTLYING * np.log1p(misfits / _OUTLYING).sum())

    def settle(self, *, whole: bool, rounds: int = 1) -> None:
        """Improve the starts, and measure the noise. Unless `whole`, joints start as logged."""
        for _ in range(rounds):
            self._differentiate_starts(np.arange(len(self.noise)) if whole else self._torso)
            for _ in range(1 + 2 * whole):
                self._measure_noise()
                self._improve_starts()

    def _differentiate_starts(self, columns: np.ndarray) -> None:
        for column in columns:
            step = np.zeros((len(self.rows), len(self.noise)))
            step[:, column] = _START_STEP
            nudged = self._misses(starts=moved(self.starts, step))
            self._by_start[..., column] = (nudged - self.misses) / _START_STEP

    def _measure_noise(self) -> None:
        """Each sensor's variance, from the share of its misses that the starts cannot absorb."""
        shape = self.misses.shape
        for _ in range(4):
            self._factorise()
            left = self._left(self._scaled(self.misses)[..., None]).reshape(shape)
            share = 1 - (self._basis**2).sum(axis=2).reshape(shape)
            ratios = (left**2).sum(axis=1) / np.maximum(share.sum(axis=1), 1e-6)
            # The median of a mean of two squared normal deviates is log 2.
            self.noise *= np.sqrt(np.median(ratios, axis=0) / np.log(2))
            self.noise = np.maximum(self.noise, self.rounding)
            self.noise[self.replay.velocity] = _VELOCITY_GUESS
        self._factorise()

    def _improve_starts(self) -> None:
        steps = self._start_steps(self.misses)
        trying = np.arange(len(self.rows))
        for length in (1, 0.4, 0.1):
            starts = moved(self.starts, length * steps)
            misses = self._misses(starts=starts, which=trying)
            before, after = (self._scaled(each) ** 2 for each in (self.misses[trying], misses))
            better = after.sum(axis=1) <= before.sum(axis=1) + 1
            self.starts[trying[better]] = starts[trying[better]]
            self.misses[trying[better]] = misses[better]
            if not len(trying := trying[~better]):
                break

    def peak_demands(self) -> np.ndarray:
        """By window and joint, the most torque that is asked for."""
        self.replay.values.write(self.values)
        return self.replay.peak_demands(self.starts, self._drive)

    def stepped(self, step: np.ndarray) -> np.ndarray:
        values = np.where(
            self.by_factor, self.values * np.exp(step), self.values + step * self.scales()
        )
        return np.where(self._signed, values, np.maximum(values, 0))

    def linearise(self, directions: np.ndarray) -> Quadratic:
        """Each row of `directions` marks values that move together."""
        saturated = np.ones((len(self.rows), len(self.values)), bool)
        saturated[:, self.limits] = self.peak_demands() > self.values[self.limits]
        # A foot that lands within the window can spoil it even for the true model, and with such
        # slopes that no weight is small enough. But where most of a joint's saturated windows are
        # spoilt, its limit is the likelier cause.
        at_limit, clean = saturated[:, self.limits], self.is_clean()
        suspect = at_limit[clean].sum(axis=0) < at_limit[~clean].sum(axis=0) / 2
        self._counted = clean | at_limit[:, suspect].any(axis=1)
        saturated &= self._counted[:, None]
        self._by_value = np.zeros((*self.misses.shape, len(directions)))
        for column, direction in enumerate(directions):
            if len(which := np.flatnonzero(saturated[:, direction].any(axis=1))):
                nudged = self._misses(self.stepped(_VALUE_STEP * direction), which=which)
                self._by_value[which, ..., column] = (nudged - self.misses[which]) / _VALUE_STEP
        scaled = self._by_value / self.noise[:, None]
        slopes = self._left(scaled.reshape(len(self.rows), -1, len(directions)))
        weights = 1 / (1 + self.misfits() / _OUTLYING)
        weighted = (slopes * weights[:, None, None]).transpose(0, 2, 1)
        return Quadratic(
            weighted @ slopes, (weighted @ self._scaled(self.misses)[..., None])[..., 0]
        )

    def step(self, directions: np.ndarray, quadratic: Quadratic) -> float:
        """Move the values along the directions just linearised, and return the fall in cost."""
        first = directions.argmax(axis=1)
        hessian = quadratic.hessians.sum(axis=0) + _PRIOR * np.eye(len(directions))
        gradient = quadratic.gradients.sum(axis=0) + _PRIOR * self.travel()[first]
        root = np.linalg.cholesky(hessian)
        target = -np.linalg.solve(root, gradient)
        to_zero = np.where(self.by_factor | self._signed, -np.inf, -self.values / self.scales())
        before = self.values, self.starts, self.misses
        cost = self._cost(self.misfits()[self._counted])
        for reach in (1, 0.3, 0.05):
            bounds = np.maximum(to_zero[first], -reach), reach
            step = lsq_linear(root.T, target, bounds, method="bvls").x
            self.starts = moved(self.starts, self._start_steps(self.misses + self._by_value @ step))
            self.set_values(self.stepped(step @ directions))
            self._improve_starts()
            if (fall := cost - self._cost(self.misfits()[self._counted])) > 0:
                return fall
            self.values, self.starts, self.misses = before
        return 0.0

    def is_clean(self) -> np.ndarray:
        """Which windows the model explains. The others had a push, a kick or a wrong model."""
        return self.misfits() < 4 * _OUTLYING

    def explains(self) -> bool:
        """Whether what is left looks like the sensors' noise, once whole starts are settled.

        Noise is alike at every joint, but a wrong model misses the loaded legs the most.
        """
        speeds = self.noise[self.replay.speeds]
        allowed = max(_UNEVEN * np.sort(speeds)[1], 5 * ANGLE_UNIT)
        return bool(
            np.median(speeds[self.replay.in_legs]) < allowed and self.is_clean().mean() > 0.5
        )

    def loss_without(self, change: np.ndarray) -> float:
        """How much the cost rises when the marked values go back to the known ones."""
        clean, back = np.flatnonzero(self.is_clean()), np.where(change, self.known, self.values)
        tried = self.misfits(self._misses(back, which=clean), clean)
        rises = np.log1p(tried / _OUTLYING) - np.log1p(self.misfits()[clean] / _OUTLYING)
        # No change rests on one window, which a touch of the ball may have bent.
        return float(self._freedoms * _OUTLYING * (rises.sum() - rises.max(initial=0)))

    def find_delay(self) -> bool:
        """Take the delay that fits best, and find late actions. Returns whether it is clear."""
        costs = []
        for delay in range(LONGEST_DELAY + 1):
            self._set_delays(np.full_like(self.delays, delay))
            costs.append(self._cost(self.misfits()))
        best, second = np.sort(costs)[:2]
        if is_clear := bool(second - best > self._freedoms):
            self.delay = int(np.argmin(costs))
        self.find_late_actions()
        return is_clear

    def find_late_actions(self) -> None:
        patterns = np.array(list(product((0, 1), repeat=FRAMES)))
        misfits = []
        for late in patterns:
            self._set_delays(np.full_like(self.delays, self.delay) + late)
            # Lateness must explain most of the misfit, or any shove would pass for it.
            misfits.append((self.misfits() + 1) * 2.0 ** late.sum())
        self._set_delays(self.delay + patterns[np.argmin(misfits, axis=0)])

    def find_soles(self) -> bool:
        """A sole that misses the ground has no slope, so try depths. Returns whether one moved."""
        soles, before = np.flatnonzero(self.quantities == "sole_depth"), self.values
        for moving in (soles, *soles):
            trials = [(self._cost(self.misfits()) - self._freedoms, self.values)]
            for change in (-0.016, -0.008, -0.004, 0.004, 0.008, 0.016, 0.03):
                values = self.values.copy()
                values[moving] = np.maximum(values[moving] + change, 0.002)
                trials.append((self._cost(self.misfits(self._misses(values))), values))
            self.set_values(min(trials, key=lambda trial: trial[0])[1])
        return self.values is not before

    def find_weak_joints(self) -> bool:
        """A limit that the model never reaches has no slope either. Returns whether one fell."""
        peaks, misfits, found = self.peak_demands(), self.misfits(), False
        for joint, index in enumerate(self.limits):
            highest, best = min(peaks[:, joint].max(), self.values[index]), self._freedoms / 2
            for share in (0.95, 0.85, 0.7, 0.55, 0.4, 0.25):
                values = self.values.copy()
                values[index] = share * highest
                which = np.flatnonzero(peaks[:, joint] > values[index])
                if not len(which):
                    break
                tried = self.misfits(self._misses(values, which=which), which)
                gain = self._cost(misfits[which]) - self._cost(tried)
                if gain > best:
                    self.values, best, found = values, gain, True
                elif gain < best - self._freedoms:
                    break
            if found:
                self.set_values(self.values)
                misfits = self.misfits()
        return found
