"""Fitting a ball that slides before it rolls, from positions alone.

A few frames cannot tell how much slip is left, but a whole path shows where sliding ended. So here
each case is a whole episode, and its launch's spin is as free as its speed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.estimation import Windows, descend, estimate, keep_better, with_ratio
from pitchfit.ball.evaluate.cases import Cases, cases_of
from pitchfit.ball.fit.least_squares import NUDGES, least_squares
from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.fit.observations import Observations
from pitchfit.ball.fit.space import Space
from pitchfit.ball.models.base import Model
from pitchfit.ball.state import Array

_FRAMES, _MOST_EPISODES, _ROUNDS = 48, 64, 8
_ANY_SPIN = (0.5, 1.0)
"""The ratio's mean and spread."""
_SLIDING_STARTS = (1.5, 5.0)
"""In m/s², besides the value that short predictions gave."""


def hides_its_spin(model: Model, known: Observations) -> bool:
    return "sliding" in model.names and not known.framing.rotation


def fit_launches(
    config: BallConfig, episodes: Sequence[Episode], known: Observations, restart: bool
) -> Objective:
    """The optimum near `config`; with `restart`, the best from several values of `sliding`."""
    space = Space.of(config.physics, known.ranges)
    first = cases_of(episodes, known.framing, [np.inf], starts=1).at_most(_MOST_EPISODES)
    whole = _whole(first, episodes, known.framing.floor)

    def improved(config: BallConfig, rounds: int) -> Objective:
        objective = _at(config, space, whole, estimate(config, first.windows))
        for _ in range(rounds):
            point = space.point(objective.config.values)
            if (better := least_squares(objective, point, 3, NUDGES[1:])) is point:
                break
            moved = config.model_copy(update={"values": space.named(better)})
            objective = _at(moved, space, whole, objective.states)
        return objective

    def loss(objective: Objective) -> float:
        return float(objective.rough_loss(space.point(objective.config.values))[0])

    if restart:
        others = ({"values": config.values | {"sliding": each}} for each in _SLIDING_STARTS)
        starts = [config, *(config.model_copy(update=each) for each in others)]
        config = min((improved(each, _ROUNDS // 2) for each in starts), key=loss).config
    return improved(config, _ROUNDS)


def _whole(first: Cases, episodes: Sequence[Episode], floor: float) -> Cases:
    """The same episodes' frames, closer together at the start, as both window and targets."""
    own = [episodes[n] for n in first.episode]
    shares = np.linspace(0, 1, _FRAMES)
    picks = [np.round((0.3 + 0.7 * shares) * shares * (len(e.t) - 1)).astype(int) for e in own]
    times = np.array([e.t[k] - e.t[0] for e, k in zip(own, picks, strict=True)])
    places = np.array([e.positions[k] for e, k in zip(own, picks, strict=True)]) - (0, 0, floor)
    windows = Windows(times, places, prior=np.tile(_ANY_SPIN, (len(own), 1)))
    return replace(first, windows=windows, times=times, targets=places, reached=times >= 0)


def _at(config: BallConfig, space: Space, whole: Cases, near: Array) -> Objective:
    """A rolling launch has no slope toward sliding, so each is also tried from other spins."""
    states, cost = descend(config, whole.windows, near)
    for ratio in (0.0, 0.8):
        other = descend(config, whole.windows, with_ratio(config, states, ratio))
        keep_better(states, cost, np.arange(len(states)), *other)
    return Objective(config, space, whole, states)
