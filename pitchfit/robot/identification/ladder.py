"""The ladder: ever more changes from the known model, and the fewest that explain held-out windows.

Near the best fit of all values, each window's cost is a quadratic. So rungs are fitted and
cross-validated on those, with no further simulation.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.robot.values import Key

SIGNIFICANT = 30.0
"""The fall in cost, a chi-squared, that earns a change its place among some 200 candidates."""
_FOLDS = 4
_RIDGE = 1e-3


@dataclass(frozen=True)
class Quadratic:
    """For each window, its cost after a step z along some directions: 2 g z + z H z."""

    hessians: np.ndarray
    gradients: np.ndarray

    def __getitem__(self, windows: np.ndarray) -> "Quadratic":
        return Quadratic(self.hessians[windows], self.gradients[windows])

    def from_point(self, step: np.ndarray) -> "Quadratic":
        return Quadratic(self.hessians, self.gradients + self.hessians @ step)

    def along(self, directions: np.ndarray) -> "Quadratic":
        return Quadratic(directions @ self.hessians @ directions.T, self.gradients @ directions.T)

    def pooled(self) -> "Quadratic":
        return Quadratic(self.hessians.sum(axis=0)[None], self.gradients.sum(axis=0)[None])

    def inverse(self) -> np.ndarray:
        return np.linalg.inv(self.hessians.sum(axis=0) + _RIDGE * np.eye(self.gradients.shape[1]))

    def best_step(self) -> np.ndarray:
        return -self.inverse() @ self.gradients.sum(axis=0)

    def cost(self, step: np.ndarray) -> float:
        return float((2 * self.gradients @ step + self.hessians @ step @ step).sum())

    def covariance(self) -> np.ndarray:
        """Of the best step: what the noise implies, plus what the windows' disagreement shows."""
        inverse, pulls = self.inverse(), self.from_point(self.best_step()).gradients
        return inverse + inverse @ pulls.T @ pulls @ inverse


def groups(keys: Sequence[Key], effectors: Sequence[str]) -> np.ndarray:
    """A row for each set of values that a server's maker may change as one.

    That is one value, a left and right pair, a limb, both limbs of a kind, or the whole robot.
    """
    members: dict[tuple[str, ...], list[int]] = {}
    for index, ((quantity, _), effector) in enumerate(zip(keys, effectors, strict=True)):
        is_limb = effector[:1] in ("l", "r")
        names = [effector, "all"]
        names += [effector[1:], effector[:2], effector[1:2]] if is_limb else [effector[:1]]
        for level, name in enumerate(names):
            members.setdefault((quantity, str(level), name), []).append(index)
    sets = sorted({tuple(each) for each in members.values()}, key=len)
    return np.array([np.isin(np.arange(len(keys)), each) for each in sets])


def climb(quadratic: Quadratic, candidates: np.ndarray) -> list[np.ndarray]:
    """Rungs, each with the directions that it frees. `quadratic` is about the known model."""
    pooled = quadratic.pooled().along(candidates.astype(float))
    hessian, gradient = pooled.hessians[0], pooled.gradients[0]
    chosen: list[int] = []

    def inverse() -> np.ndarray:
        return np.linalg.inv(hessian[np.ix_(chosen, chosen)] + _RIDGE * np.eye(len(chosen)))

    rungs = [candidates[:0]]
    for _ in range(2 * len(candidates)):
        shared = hessian[:, chosen] @ inverse()
        own = np.diag(hessian) - (shared * hessian[:, chosen]).sum(axis=1)
        gains = (gradient - shared @ gradient[chosen]) ** 2 / (np.maximum(own, 0) + 1)
        gains[chosen] = 0
        if gains.max() < SIGNIFICANT:
            break
        chosen.append(int(np.argmax(gains)))
        # An early choice often stood in for later ones.
        while (losses := (inverse() @ gradient[chosen]) ** 2 / np.diag(inverse())).min() < (
            SIGNIFICANT / 2
        ):
            chosen.pop(int(np.argmin(losses)))
        rungs.append(candidates[chosen])
    return rungs


def held_out_costs(quadratic: Quadratic, rungs: Sequence[np.ndarray]) -> np.ndarray:
    """By rung: the cost of each fold of the windows at the fit to the others, summed."""
    folds = np.arange(len(quadratic.gradients)) % _FOLDS
    parts = [
        (quadratic[folds != k].pooled(), quadratic[folds == k].pooled()) for k in range(_FOLDS)
    ]
    return np.array(
        [
            sum(held.cost(fitted.along(rung).best_step() @ rung) for fitted, held in parts)
            for rung in (rung.astype(float) for rung in rungs)
        ]
    )


def partition(directions: np.ndarray) -> np.ndarray:
    """Directions that share no value and reach all that these do."""
    patterns = np.unique(directions.T[directions.any(axis=0)], axis=0)
    return (patterns[:, None] == directions.T).all(axis=2).reshape(-1, directions.shape[1])
