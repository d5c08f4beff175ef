"""A search for logs such as a match's, in which flights are few and frames far apart.

No three frames are then clear of a bounce, so no start state is known until the model is. Here
each flight's first climb is sought together with the model's values.
"""

from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np
from scipy.optimize import differential_evolution

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.fit.observations import Observations
from pitchfit.ball.fit.search import best_of, config_at, refine
from pitchfit.ball.fit.short_cases import has_few_flights
from pitchfit.ball.fit.space import Range, Space
from pitchfit.ball.models import stepped
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import EARTH_GRAVITY, SIZE, Array

_FLIGHTS, _ROLLS, _FRAMES = 4, 2, 12
_CLEAN = 1e-3


def search_sparse_flights(
    config: BallConfig, episodes: Sequence[Episode], known: Observations, slabs: int
) -> BallConfig:
    """The best of `config` and what whole flights give. Only `stepped` is linear enough for it."""
    suits = config.model == stepped.MODEL.name and known.noise < _CLEAN
    if not (suits and has_few_flights(episodes, known)):
        return config
    seeds = count()

    def search(**ranges: Range) -> tuple[float, BallConfig]:
        space = Space.of(stepped.MODEL, known.ranges | ranges).with_choices_of(config.values)
        loss, point = _search_whole_flights(space, episodes, known, next(seeds))
        return loss, config_at(space, point, known)

    def best(kept: BallConfig, found: list[tuple[float, BallConfig]]) -> BallConfig:
        refined = [refine(each, episodes, known, rounds=1).config for _, each in found]
        return best_of([kept, *refined], episodes, known)

    # Rolls fix only a blend of the two drags, and the loss has minima all along that blend.
    rolling = (config.values["drag"] + stepped.SOLID * config.values["spin_drag"]) / (
        1 + stepped.SOLID
    )
    found = [search(drag=slab) for slab in pairwise(np.linspace(0, rolling, slabs + 1))]
    config = best(config, sorted(found, key=lambda each: each[0])[: slabs // 2])
    for _ in range(slabs // 4 + 1):
        drag, grip = config.values["drag"], config.values["grip"]
        config = best(config, [search(drag=(0.8 * drag, 1.25 * drag), grip=(grip, grip))])
    return config


def _search_whole_flights(
    space: Space, episodes: Sequence[Episode], known: Observations, seed: int
) -> tuple[float, Array]:
    by_height = sorted(episodes, key=lambda episode: -np.ptp(episode.positions[:, 2]))
    high = sum(np.ptp(e.positions[:, 2]) > 0.01 + 10 * known.noise for e in episodes)
    flights = by_height[: int(np.clip(high, 1, _FLIGHTS))]
    rolls = sorted(by_height[len(flights) :], key=lambda episode: -episode.stretch.travel)
    chosen = flights + [e for e in rolls if np.ptp(e.positions[:, 2]) < 0.002][:_ROLLS]
    frames = [np.arange(_FRAMES).clip(max=len(episode.t) - 1) for episode in chosen]
    times = np.array([e.t[k] - e.t[0] for e, k in zip(chosen, frames, strict=True)])
    places = np.array([e.positions[k] for e, k in zip(chosen, frames, strict=True)])
    heights = places[..., 2] - known.framing.floor
    ways = np.linalg.norm(places[..., :2] - places[:, :1, :2], axis=2)
    # A bounce in the first interval can hide any climb that the next apex allows.
    fastest = np.sqrt(2 * EARTH_GRAVITY * heights[: len(flights)].max(axis=1).clip(0)) * 1.5 + 0.5
    free = len(space.free)

    def loss(columns: Array) -> Array:
        values = space.values(columns[:free].T)
        states = np.zeros((len(chosen), len(values), SIZE))
        states[..., 2] = heights[:, :1]
        states[: len(flights), :, 5] = fastest[:, None] * (2 * columns[free:] - 1)
        # One run gives the way made by a unit of speed, along x, and by a unit of spin, along y.
        states[..., 3], states[..., 6] = 1.0, -10.0
        each = np.repeat(times, len(values), axis=0)
        path = trace(space.model, values, states.reshape(-1, SIZE), each)
        path = path.reshape(len(chosen), len(values), _FRAMES, SIZE)
        basis, across = path[..., :2], path[..., :2].swapaxes(2, 3)
        start = np.linalg.solve(across @ basis + 1e-9 * np.eye(2), across @ ways[:, None, :, None])
        off = np.hypot((basis @ start)[..., 0] - ways[:, None], path[..., 2] - heights[:, None])
        return np.asarray(np.sqrt(np.nan_to_num(off, nan=1e3) + known.noise).mean(axis=(0, 2)))

    result = differential_evolution(
        loss,
        [(0.0, 1.0)] * (free + len(flights)),
        strategy="randtobest1bin",
        popsize=20,
        maxiter=150,
        mutation=(0.4, 0.9),
        recombination=0.9,
        rng=seed,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
    return float(result.fun), result.x[:free]
