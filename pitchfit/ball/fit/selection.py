"""Pick the simplest model that is as good as the best."""

from collections.abc import Mapping, Sequence

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.scoring import Comparison, predictions
from pitchfit.ball.fit.observations import Observations
from pitchfit.ball.fit.short_cases import short_cases
from pitchfit.ball.state import Array

_INDIFFERENCE = 0.05
"""Errors within this share of each other are as good."""
_FAR = 3.0


def losses(trial: Comparison, name: str) -> Array:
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


def contenders(by_model: Mapping[str, Array]) -> list[str]:
    """Those that the best does not clearly beat on most episodes."""
    best = min(by_model.values(), key=np.mean)
    return [name for name, each in by_model.items() if np.median(each - best) < np.log(1.5)]


def unless_far_outdone(
    selected: str,
    configs: Mapping[str, BallConfig],
    episodes: Sequence[Episode],
    known: Observations,
) -> str:
    """`selected`, unless another follows the episodes that both were fitted to far more closely."""
    cases = short_cases(episodes, known, airborne=45, grounded=15)
    misses = {
        name: np.linalg.norm(predictions(config, cases)[-1] - cases.targets, axis=-1).mean()
        + 3 * known.noise
        for name, config in configs.items()
    }
    closest = min(misses, key=misses.__getitem__)
    return closest if misses[closest] * _FAR < misses[selected] else selected
