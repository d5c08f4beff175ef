"""The pieces of a fit that run in worker processes, which import nothing for reading logs."""

from collections.abc import Sequence

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Cases
from pitchfit.ball.evaluate.scoring import predictions
from pitchfit.ball.fit.observations import Observations
from pitchfit.ball.fit.search import best_of, compensate, fit_model, refine, settle
from pitchfit.ball.fit.sparse_flights import search_sparse_flights
from pitchfit.ball.fit.uncertainty import describe, unsettled
from pitchfit.ball.models import LADDER
from pitchfit.ball.results import FittedModel
from pitchfit.ball.state import Array


def fit_fold(
    name: str, training: Sequence[Episode], held_out: Cases, known: Observations, seed: int
) -> tuple[BallConfig, Array]:
    config = fit_model(LADDER[name], training, known, seed)
    config = search_sparse_flights(config, training, known, slabs=4)
    return config, predictions(config, held_out)


def finish(
    starts: Sequence[BallConfig], episodes: Sequence[Episode], known: Observations, thorough: bool
) -> FittedModel:
    """Refit on all the episodes, from the best of the folds' models."""
    start = compensate(best_of(starts, episodes, known), episodes, known)
    if thorough:
        start = settle(start, episodes, known)
        start = search_sparse_flights(start, episodes, known, slabs=8)
    optimum = refine(start, episodes, known, rounds=2 if thorough else 1)
    parameters, warnings = describe(optimum)
    # Of a ball that never flew, a value that the data says little of is no better than a guess.
    loose = () if known.has_flights else unsettled(optimum.space, parameters)
    assumed = (*known.assumed(start.physics), *loose)
    config = optimum.config.model_copy(update={"assumed": assumed})
    return FittedModel(config=config, parameters=parameters, held_out=None, warnings=warnings)
