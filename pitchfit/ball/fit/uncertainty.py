"""Intervals of a fitted model's values, and warnings of those that the data does not settle."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from pitchfit.ball.fit.intervals import student
from pitchfit.ball.fit.least_squares import root_weights, weighted_slopes
from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.fit.space import Space
from pitchfit.ball.state import Array
from pitchfit.documents import Estimate

_NUDGE = 0.003
_IGNORANCE = 0.5
"""The standard deviation, in the unit cube, of a value that the data says nothing of."""
_FEW_EPISODES, _LEAST_MARGIN_OF_FEW = 4, 0.2
_LEAST_FREEDOM = 3.0
_INEXACT = 0.0007
"""The share of a value by which a model's own steps and instant bounces bias it."""
_INSEPARABLE = 0.985
_DIRECTLY_SEEN = ("gravity", "radius", "rest_height")
"""Their ranges come from the logs, so a bound of theirs is no surprise."""


def describe(objective: Objective) -> tuple[dict[str, Estimate], list[str]]:
    """The free values of the optimum at which `objective` stands, and the warnings."""
    space, values = objective.space, objective.config.values
    point = space.point(values)
    covariance, moves = _covariance(objective, point)
    episodes = len(moves)
    errors = np.sqrt(np.diag(covariance))
    if not space.model.stepped:
        coarser = {name: value * (1 - _INEXACT) for name, value in values.items()}
        errors = np.hypot(errors, point - space.point(coarser))
    # A value that a few episodes decide has only their degrees of freedom.
    deciding = (moves**2).sum(axis=0) ** 2 / ((moves**4).sum(axis=0) + 1e-300)
    freedom = np.minimum(deciding.clip(_LEAST_FREEDOM), episodes - 1)
    margins = np.array([student(each) for each in freedom]) * errors
    if episodes < _FEW_EPISODES:
        margins = np.maximum(margins, _LEAST_MARGIN_OF_FEW / episodes)
    low, high = (point - margins).clip(0), (point + margins).clip(max=1)
    if episodes >= _FEW_EPISODES:
        for index in np.flatnonzero(errors > 0.95 * _IGNORANCE):
            low[index], high[index] = _plateau(objective, point, int(index))
    lows, highs = space.named(low), space.named(high)
    estimates = {
        p.name: Estimate(
            value=values[p.name],
            low=min(lows[p.name], values[p.name]),
            high=max(highs[p.name], values[p.name]),
        )
        for p in space.free
    }

    warnings = []
    sought = [(i, p) for i, p in enumerate(space.free) if p.name not in _DIRECTLY_SEEN]
    if loose := unsettled(space, estimates):
        warnings.append(f"the data says little of {', '.join(loose)}")
    sought = [(i, p) for i, p in sought if p.name not in loose]
    for i, p in sought:
        if point[i] > 0.999 or (point[i] < 0.001 and not p.may_vanish):
            warnings.append(f"{p.name} is at its bound, {values[p.name]:.4g}")
    for (i, first), (j, second) in combinations(sought, 2):
        tied = abs(covariance[i, j]) > _INSEPARABLE * errors[i] * errors[j]
        if tied and min(margins[i], margins[j]) > 0.01:
            warnings.append(f"the data cannot tell {first.name} and {second.name} apart")
    return estimates, warnings


def unsettled(space: Space, estimates: Mapping[str, Estimate]) -> list[str]:
    """The values whose intervals span most of their range."""
    low = space.point({name: each.low or 0.0 for name, each in estimates.items()})
    high = space.point({name: each.high or 0.0 for name, each in estimates.items()})
    wide = (p.name for p, width in zip(space.free, high - low, strict=True) if width > 0.75)
    return [name for name in wide if name not in _DIRECTLY_SEEN]


def _covariance(objective: Objective, point: Array) -> tuple[Array, Array]:
    """By the jackknife, and how far the values move as each episode is left out.

    Each is left out by one Newton step on the soft L1 loss.
    """
    errors, slopes, scale = weighted_slopes(objective, point, _NUDGE)
    distances = np.linalg.norm(errors, axis=-1)
    residuals = errors * root_weights(distances, scale)[..., None]
    # The loss is flatter along a large error than across it.
    along = np.einsum("pcha,cha->pch", slopes, errors / np.hypot(distances, scale)[..., None])
    curvatures = np.einsum("pcha,qcha->cpq", slopes, slopes)
    curvatures -= np.einsum("pch,qch->cpq", along, along)
    gradients = np.einsum("pcha,cha->cp", slopes, residuals)
    _, group = np.unique(objective.cases.episode, return_inverse=True)
    members = np.eye(group.max() + 1)[group]
    curvatures, gradients = np.einsum("ce,cpq->epq", members, curvatures), members.T @ gradients

    variance = float((residuals**2).mean()) + objective.config.noise**2
    total = curvatures.sum(axis=0) + np.eye(len(point)) * variance / _IGNORANCE**2
    moves = np.linalg.solve(total - curvatures, (gradients - gradients.mean(axis=0))[..., None])
    moves = moves[..., 0] - moves[..., 0].mean(axis=0)
    jackknife = moves.T @ moves * (len(moves) - 1) / len(moves)
    # The jackknife is blind along directions that no episode speaks of.
    unseen = variance * np.linalg.inv(total)
    # The search stops short of the optimum, by about one more step.
    inside = (point > 0) & (point < 1)
    short = np.zeros(len(point))
    short[inside] = np.linalg.solve(total[inside][:, inside], gradients.sum(axis=0)[inside])
    return jackknife + unseen + np.diag(short**2), moves


def _plateau(
    objective: Objective, point: Array, index: int, steps: int = 24
) -> tuple[float, float]:
    """A threshold has no slope: its interval reaches to where predictions clearly get worse."""
    shares = np.r_[point[index], np.linspace(0, 1, steps + 1)]
    points = np.tile(point, (len(shares), 1))
    points[:, index] = shares
    losses = np.sqrt(objective.distances(points) + objective.config.noise).mean(axis=2)
    _, group = np.unique(objective.cases.episode, return_inverse=True)
    rises = (losses - losses[0]) @ np.eye(group.max() + 1)[group]
    worse = rises.sum(axis=1) > 1.96 * np.linalg.norm(rises, axis=1) + 1e-12
    inside = shares[~worse]
    return max(inside.min() - 1 / steps, 0.0), min(inside.max() + 1 / steps, 1.0)
