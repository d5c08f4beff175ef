"""Fitting a ball that slides before it rolls, from positions alone.

A few frames cannot tell how much slip is left, but a whole path shows where sliding ended. So here
each case is a whole episode, and its launch's spin is as free as its speed.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.estimation import Windows, descend, estimate, keep_better, misfit, with_ratio
from pitchfit.ball.evaluate.cases import Cases, cases_of
from pitchfit.ball.fit.least_squares import NUDGES, least_squares
from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.fit.observations import Observations, leaves_the_ground
from pitchfit.ball.fit.sliding.slides import ground_values
from pitchfit.ball.fit.space import Space
from pitchfit.ball.models.base import Model
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import SOLID, Array, Z

_FRAMES, _MOST_EPISODES, _ROUNDS = 48, 64, 8
_HOLLOW, _STALLED, _THRESHOLD = 2 / 3, 0.9995, "min_bounce_speed"
_THRESHOLDS = np.geomspace(0.1, 3.0, 70)
_ANY_SPIN = (0.5, 1.0)
"""The ratio's mean and spread."""


def hides_its_spin(model: Model, known: Observations) -> bool:
    return "sliding" in model.names and not known.framing.rotation


def fit_launches(
    config: BallConfig, episodes: Sequence[Episode], known: Observations, restart: bool
) -> Objective:
    """The optimum near `config`; with `restart`, also try from what each phase shows alone."""
    # The radius is the height at which this model's ball lies.
    space = Space.of(config.physics, known.ranges | {"radius": known.ranges["rest_height"]})
    config = config.model_copy(update={"values": space.named(space.point(config.values))})
    first, whole = _launches(episodes, known)

    def at(config: BallConfig, near: Array) -> Objective:
        return Objective(config, space, whole, _best_states(config, whole, near))

    def improved(config: BallConfig, rounds: int) -> Objective:
        objective = at(config, estimate(config, first.windows))
        for _ in range(rounds):
            before, values = loss(objective), _stepped_on(objective, episodes)
            moved = at(config.model_copy(update={"values": values}), objective.states)
            objective = min(objective, moved, key=loss)
            if loss(objective) > _STALLED * before:
                break
        return objective

    def loss(objective: Objective) -> float:
        return float(objective.rough_loss(space.point(objective.config.values))[0])

    if restart and (found := {**known.in_flight, **ground_values(episodes[:_MOST_EPISODES])}):
        values = space.named(space.point(config.values | found))
        starts = [config, config.model_copy(update={"values": values})]
        config = min((improved(each, _ROUNDS // 2) for each in starts), key=loss).config
    if restart and "inertia" not in space.fixed:
        # Only air drag tells inertia from the launch's spin, too faintly for a slope to follow.
        kinds = [{"values": config.values | {"inertia": each}} for each in (SOLID, _HOLLOW)]
        both = [improved(config.model_copy(update=k), _ROUNDS // 2) for k in kinds]
        config = min(both, key=loss).config
    return improved(config, _ROUNDS)


def _stepped_on(objective: Objective, episodes: Sequence[Episode]) -> dict[str, float]:
    """The threshold of bouncing has jumps for a slope, so it is scanned, and the others descend."""
    space, values = objective.space, objective.config.values
    if _THRESHOLD not in space.fixed:
        values = values | {_THRESHOLD: _slowest_bounce(objective, episodes)}
    narrowed = copy(objective)
    narrowed.space = space.holding(_THRESHOLD, values[_THRESHOLD])
    point = least_squares(narrowed, narrowed.space.point(values), 3, NUDGES[2:])
    return narrowed.space.named(point)


def _slowest_bounce(objective: Objective, episodes: Sequence[Episode]) -> float:
    """By the heights of the last hops. Along the ground, other values could make up for it."""
    config, squares = objective.config, np.zeros(len(_THRESHOLDS))
    values = np.array([config.physics.pack(config.values | {_THRESHOLD: x}) for x in _THRESHOLDS])
    for number, state in zip(objective.cases.episode, objective.states, strict=True):
        if leaves_the_ground(episode := episodes[number]):
            starts, times = (
                np.tile(x, (len(values), 1)) for x in (state, episode.t - episode.t[0])
            )
            heights = trace(config.physics, values, starts, times)[..., Z] + config.floor
            squares += ((heights - episode.positions[:, Z]) ** 2).sum(axis=1)
    return float(np.median(_THRESHOLDS[squares == squares.min()]))


def path_misses(config: BallConfig, episodes: Sequence[Episode], known: Observations) -> Array:
    """Each episode's mean miss in metres, under the launch that suits `config` best."""
    first, whole = _launches(episodes, known)
    states = _best_states(config, whole, estimate(config, first.windows))
    errors = misfit(config, config.packed, whole.windows, states[:, None])
    return np.asarray(np.linalg.norm(errors.reshape(len(whole), -1, 3), axis=2).mean(axis=1))


def _launches(episodes: Sequence[Episode], known: Observations) -> tuple[Cases, Cases]:
    """The first frames, and whole paths (denser at the start) as both window and targets."""
    first = cases_of(episodes, known.framing, [np.inf], starts=1).at_most(_MOST_EPISODES)
    floor = known.framing.floor
    own = [episodes[n] for n in first.episode]
    shares = np.linspace(0, 1, _FRAMES)
    picks = [np.round((0.3 + 0.7 * shares) * shares * (len(e.t) - 1)).astype(int) for e in own]
    times = np.array([e.t[k] - e.t[0] for e, k in zip(own, picks, strict=True)])
    places = np.array([e.positions[k] for e, k in zip(own, picks, strict=True)]) - (0, 0, floor)
    windows = Windows(times, places, prior=np.tile(_ANY_SPIN, (len(own), 1)))
    return first, Cases.following(windows, first.episode)


def _best_states(config: BallConfig, whole: Cases, near: Array) -> Array:
    """A rolling launch has no slope toward sliding, so each is also tried from other spins."""
    states, cost = descend(config, whole.windows, near)
    for ratio in (0.0, 0.8):
        other = descend(config, whole.windows, with_ratio(config, states, ratio))
        keep_better(states, cost, np.arange(len(states)), *other)
    return states
