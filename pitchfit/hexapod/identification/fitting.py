"""Robust least squares over a replay, and the uncertainty of its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import stats

from pitchfit.hexapod.identification.replay import Replay
from pitchfit.hexapod.motion import Floats

Point = dict[str, float]
"""The drives, the floor, `rise` and `lead`: see `Replay`."""

ROBUST_SCALE = 2.0
"""Residuals beyond this count about linearly: a mistimed impact must not decide the fit."""
BLOCKS = 12
BIAS_SHARE = 0.25
"""Of the systematic misfit, taken to lie along any one parameter, as a standard deviation."""
STEPS_A_JACOBIAN = 4
ROUGHNESS = 1.1
"""How much the cost can differ between points that are as good as each other."""


@dataclass(frozen=True)
class Axis:
    """A parameter, in a coordinate in which the residuals are nearly linear."""

    low: float
    high: float
    step: float
    """For finite differences."""
    reach: float
    """The most that one iteration may move."""
    to: Callable[[float], float] = np.log
    back: Callable[[float], float] = np.exp

    def moved(self, value: float, by: float) -> float:
        coordinate = np.clip(self.to(value) + by, self.to(self.low), self.to(self.high))
        return float(np.clip(self.back(coordinate), self.low, self.high))


AXES = {
    "drive_period": Axis(0.05, 100, 1e-4, 2e-3),
    "rise": Axis(-np.inf, np.inf, 5e-4, 4e-3, float, float),
    "drive_threshold": Axis(0, 1, 0.025, 0.2, np.arcsin, np.sin),
    "swing_drive_amp": Axis(1, 100_000, 0.08, 0.5),
    "lift_drive_amp": Axis(100, 30_000, 0.08, 0.3),
    "friction": Axis(0.05, 5, 0.2, 0.3),
    "contact_time": Axis(0.004, 0.05, 0.12, 0.3),
}


@dataclass(frozen=True)
class Fit:
    point: Point
    residuals: Floats

    @property
    def losses(self) -> Floats:
        return np.hypot(1, self.residuals / ROBUST_SCALE) - 1

    @cached_property
    def cost(self) -> float:
        return float(self.losses.mean())

    @property
    def misfit(self) -> float:
        return float(np.sqrt(np.mean(self.residuals**2)))

    @property
    def weights(self) -> Floats:
        return 1 / np.hypot(1, self.residuals / ROBUST_SCALE)


def evaluate(replay: Replay, point: Point) -> Fit:
    return Fit(point, replay.residuals(point))


def descend(
    replay: Replay, fit: Fit, names: Sequence[str], rounds: int, fineness: float = 1
) -> tuple[Fit, Floats]:
    """Gauss-Newton. Also gives the last Jacobian, by frame, channel and name.

    Impacts make the cost rough at small scales, where SciPy's solvers shrink their steps and
    stall. Here differences are wide and central, and a step may raise the cost a little.
    """
    steps, reach = np.array([(AXES[name].step, AXES[name].reach) for name in names]).T
    best = fit
    for _ in range(rounds):
        jacobian, travelled = _jacobian(replay, fit, names, fineness), np.zeros(len(names))
        for _ in range(STEPS_A_JACOBIAN):
            curvature, pulls = _normal_equations(fit, jacobian, names)
            step = -np.linalg.solve(curvature, pulls.sum(axis=0)).clip(-reach, reach)
            for share in (1, 0.3):
                moves = zip(names, share * step, strict=True)
                point = fit.point | {
                    name: AXES[name].moved(fit.point[name], by) for name, by in moves
                }
                if (tried := evaluate(replay, point)).cost < ROUGHNESS * fit.cost:
                    fit, travelled = tried, travelled + share * step
                    best = min(best, fit, key=lambda each: each.cost)
                    break
            else:
                break
        if (np.abs(travelled) < 1.5 * steps / fineness).all():
            break
    return best, jacobian


def half_widths(fit: Fit, jacobian: Floats, names: Sequence[str]) -> dict[str, float]:
    """Of 95 % intervals, in each axis's coordinate.

    Residuals are correlated in time, so this is a jackknife over stretches of the log. A fault
    that repeats in every cycle escapes a jackknife, so the shift that it could cause is added.
    """
    curvature, pulls = _normal_equations(fit, jacobian, names)
    shifts = []
    for rows in np.array_split(np.arange(len(pulls)), BLOCKS):
        own = np.einsum("fc,fci,fcj->ij", fit.weights[rows], jacobian[rows], jacobian[rows])
        shifts.append(np.linalg.solve(curvature - own, pulls[rows].sum(axis=0)))
    unit_variance = np.diag(np.linalg.inv(curvature))
    variance = np.maximum(np.square(shifts).sum(axis=0), unit_variance)
    # White noise drops out of the product of neighbouring frames.
    weighted = fit.residuals * np.sqrt(fit.weights)
    systematic = max(0, np.sum(weighted[1:] * weighted[:-1]))
    variance += BIAS_SHARE**2 * systematic * unit_variance
    widths = stats.t.ppf(0.975, BLOCKS - 1) * np.sqrt(variance)
    return dict(zip(names, widths.tolist(), strict=True))


def _jacobian(replay: Replay, fit: Fit, names: Sequence[str], fineness: float) -> Floats:
    slopes = {}
    for name in (name for name in names if name != "drive_period"):
        axis = AXES[name]
        ends = [axis.moved(fit.point[name], sign * axis.step / fineness) for sign in (-1, 1)]
        low, high = (evaluate(replay, fit.point | {name: end}).residuals for end in ends)
        slopes[name] = (high - low) / (axis.to(ends[1]) - axis.to(ends[0]))
    # A longer period delays each frame's drive in proportion to its time from `rise`.
    slopes["drive_period"] = slopes["rise"] * (replay.logged.t - fit.point["rise"])[:, None]
    return np.stack([slopes[name] for name in names], axis=-1)


def _normal_equations(fit: Fit, jacobian: Floats, names: Sequence[str]) -> tuple[Floats, Floats]:
    """The cost's curvature, and each frame's share of its gradient."""
    weighted = jacobian * fit.weights[..., None]
    curvature = weighted.reshape(-1, len(names)).T @ jacobian.reshape(-1, len(names))
    # A parameter with no effect gets a wide interval, and not a singular matrix.
    curvature += np.diag([(3 * AXES[name].reach) ** -2 for name in names])
    return curvature, np.einsum("fci,fc->fi", weighted, fit.residuals)
