"""Pick the simplest model that is as good as the best."""

from collections.abc import Mapping

import numpy as np

from pitchfit.ball.scoring import Trial
from pitchfit.ball.state import Array

_INDIFFERENCE = 0.05
"""Errors within this share of each other are as good."""


def losses(trial: Trial, name: str) -> Array:
    """An episode's log error: one wild miss must not outweigh many exact predictions."""
    resolution = 1e-3 + 3 * trial.configs[name][0].noise
    return np.log(trial.by_episode(trial.misses(name).mean(axis=(0, 2))) + resolution)


def simplest_of_the_best(by_model: Mapping[str, Array]) -> str:
    """The first whose losses, paired by episode, are within a standard error of the lowest."""
    best = min(by_model.values(), key=np.mean)
    return next(
        name
        for name, each in by_model.items()
        if (each - best).mean() <= _INDIFFERENCE + (each - best).std() / np.sqrt(len(best))
    )
