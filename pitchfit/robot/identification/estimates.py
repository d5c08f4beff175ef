"""Each value's interval, or the reason why the logs cannot tell it."""

import numpy as np

from pitchfit.documents import Estimate
from pitchfit.robot.identification.fitting import Fit
from pitchfit.robot.twin import tolerance

_Z = 1.96
_VAGUE = 0.25
"""A standard error above this share of a large step tells nothing."""
_BIAS = 0.15
"""Of a value's tolerance. Rounding and linearising leave about this, however long the log."""
_REASONS = {
    "torque_limit": "the joint never reached its limit",
    "foot_friction": "the feet hardly pushed against the ground",
}


class Estimates:
    def __init__(self, fit: Fit) -> None:
        self._fit, self._shooting = fit, fit.shooting
        self._keys = fit.shooting.replay.values.keys
        self._is_changed = np.asarray(fit.changed.any(axis=0))

    def _freed(self, index: int | None, weights: np.ndarray) -> tuple[float, float]:
        """The step and the error of a weighted sum, with the changes and one more value free."""
        directions = self._fit.changed.astype(float)
        if index is not None:
            directions = np.vstack([directions, np.arange(len(weights)) == index])
        along, sums = self._fit.quadratic.along(directions), directions @ weights
        return float(sums @ along.best_step()), float(np.sqrt(sums @ along.covariance() @ sums))

    def interval(self, index: int) -> tuple[float, float, float]:
        """The selected value and its ends. An unchanged one's reach to where it would be fitted."""
        shooting, unit = self._shooting, np.eye(len(self._keys))[index]
        step, error = self._freed(None if self._is_changed[index] else index, unit)
        steps = np.clip([min(step - _Z * error, 0), max(step + _Z * error, 0)], -3, 3)
        low, high = (shooting.stepped(each * unit)[index] for each in steps)
        value, quantity = float(shooting.values[index]), self._keys[index][0]
        bias = _BIAS * tolerance(quantity, value)
        low = low - bias if quantity.startswith("com_") else max(low - bias, 0.0)
        return _short(value), _short(low), _short(high + bias)

    def of(self, index: int) -> Estimate:
        quantity = self._keys[index][0]
        if self._freed(index, np.eye(len(self._keys))[index])[1] > _VAGUE:
            return Estimate(reason=_REASONS.get(quantity, "it moved too little to tell"))
        value, low, high = self.interval(index)
        return Estimate(value=value, low=low, high=high)

    def total_mass(self) -> Estimate:
        masses = np.where(self._shooting.quantities == "mass", self._shooting.values, 0)
        step, error = self._freed(self._keys.index(("mass", "torso")), masses)
        total = masses.sum()
        if error > _VAGUE * masses.max():
            return Estimate(reason="the robot moved too little to tell")
        reach = abs(step) + _Z * error + _BIAS * tolerance("mass", total)
        return Estimate(value=_short(total), low=_short(total - reach), high=_short(total + reach))

    def of_both_feet(self, quantity: str) -> Estimate:
        """Their mean, with an interval that holds each."""
        feet = [self.of(index) for index, key in enumerate(self._keys) if key[0] == quantity]
        told = np.array([(x.value, x.low, x.high) for x in feet if x.value is not None])
        if not len(told):
            return feet[0]
        return Estimate(value=_short(told[:, 0].mean()), low=told.min(), high=told.max())


def _short(value: float) -> float:
    return float(f"{round(value, 9):.6g}")
