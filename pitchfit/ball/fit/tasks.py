"""The pieces of a fit that run in worker processes, which import nothing for reading logs."""

from collections.abc import Sequence

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Cases
from pitchfit.ball.evaluate.scoring import predictions
from pitchfit.ball.fit.observations import Groundwork
from pitchfit.ball.fit.search import best_of, compensate, fit_model, polish, refine
from pitchfit.ball.fit.sparse_flights import search_scarce
from pitchfit.ball.fit.uncertainty import describe
from pitchfit.ball.models import LADDER
from pitchfit.ball.results import FittedModel
from pitchfit.ball.state import Array


def fit_fold(
    name: str, training: Sequence[Episode], held_out: Cases, known: Groundwork, seed: int
) -> tuple[BallConfig, Array]:
    config = fit_model(LADDER[name], training, known, seed)
    config = search_scarce(config, training, known, slabs=4)
    return config, predictions(config, held_out)


def finish(
    starts: Sequence[BallConfig], episodes: Sequence[Episode], known: Groundwork, thorough: bool
) -> FittedModel:
    """Refit on all the episodes, from the best of the folds' models."""
    start = compensate(best_of(starts, episodes, known), episodes, known)
    if thorough:
        start = best_of([start, polish(start, episodes, known, seed=0)], episodes, known)
        start = search_scarce(start, episodes, known, slabs=8)
    optimum = refine(start, episodes, known, rounds=2 if thorough else 1)
    parameters, warnings = describe(optimum)
    return FittedModel(
        config=optimum.config, parameters=parameters, held_out=None, warnings=warnings
    )
