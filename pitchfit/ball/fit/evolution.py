"""Searches that need no slopes, for a loss with steps and local minima."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import differential_evolution

from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.state import Array


def evolve(
    objective: Objective, point: Array, generations: int, random: np.random.Generator
) -> Array:
    """Differential evolution of the rugged values, with the others held at `point`."""
    rugged = [parameter.rugged for parameter in objective.space.free]
    if not any(rugged):
        return point

    def whole(shares: Array) -> Array:
        points = np.tile(point, (len(shares), 1))
        points[:, rugged] = shares
        return points

    best = _minimum(
        lambda shares: objective.rough_loss(whole(shares)),
        point[rugged],
        strategy="randtobest1bin",
        popsize=8 if generations > 10 else 5,
        maxiter=generations,
        rng=random,
    )
    return np.asarray(whole(best[None])[0])


def evolve_nearby(
    objective: Objective, point: Array, generations: int, random: np.random.Generator
) -> Array:
    """Differential evolution of all the values, from a cloud around `point`."""
    # A value that the logs show directly has a narrow range already.
    widths = [0.2 if p.high < 1.5 * p.low else 0.015 for p in objective.space.free]
    cloud = (point + widths * random.normal(size=(20, len(point)))).clip(0, 1)
    return _minimum(
        objective.rough_loss,
        point,
        strategy="best1bin",
        init=cloud,
        mutation=(0.5, 0.9),
        maxiter=generations,
        rng=random,
    )


def evolve_all(objective: Objective, point: Array, random: np.random.Generator) -> Array:
    """Differential evolution of all the values on the mean miss, if that clearly gains."""

    def loss(points: Array) -> Array:
        return np.asarray(objective.distances(points).mean(axis=(1, 2)))

    best = _minimum(loss, point, strategy="randtobest1bin", popsize=6, maxiter=40, rng=random)
    before, after = loss(np.array([point, best]))
    return best if after < 0.9 * before else point


def scan(objective: Objective, point: Array) -> Array:
    """Move each rugged value in turn to the best place on a line through `point`."""
    for index in np.flatnonzero([parameter.rugged for parameter in objective.space.free]):
        points = np.tile(point, (25, 1))
        points[:, index] = (point[index] + np.linspace(-0.12, 0.12, 25)).clip(0, 1)
        losses = objective.rough_loss(points)
        if losses.min() < losses[12]:
            point = points[losses.argmin()]
    return point


def _minimum(loss: Callable[[Array], Array], start: Array, **options: Any) -> Array:
    result = differential_evolution(
        lambda columns: loss(columns.T),
        [(0.0, 1.0)] * len(start),
        x0=start,
        recombination=0.9,
        tol=0.002,
        polish=False,
        vectorized=True,
        updating="deferred",
        **options,
    )
    return np.asarray(result.x)
