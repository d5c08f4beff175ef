"""Learn what spin a ball has, from what can be seen without its rotation."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from pitchfit.ball.cases import Framing, cases_of
from pitchfit.ball.config import BallConfig, SpinCell, SpinPrior
from pitchfit.ball.episode import Episode
from pitchfit.ball.estimation import estimate
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import trace
from pitchfit.ball.spin import rolling_spin, take_off
from pitchfit.ball.state import SIZE, SPIN, VELOCITY, Array

_ANY = 1e3
_ON_THE_GROUND = 0.3
_SAMPLES = 20


def learn_spin(config: BallConfig, episodes: Sequence[Episode], framing: Framing) -> SpinPrior:
    """A regression tree from speed and lift to the spin at take-off, along the fitted paths."""
    decay = _decay(config)
    cases = cases_of(episodes, framing, [np.inf], starts=1).at_most(150)
    moving = np.array([_moving_time(episodes[n]) for n in cases.episode])
    times = moving[:, None] * np.linspace(0, 1, _SAMPLES) ** 1.5
    model = MODELS[config.model]
    states = trace(model, config.packed, estimate(config, cases.windows), times)
    states = states.reshape(-1, SIZE)
    speed, lift, airborne = take_off(config, states)
    ratios = _ratio(config, states) * np.exp(decay * airborne).clip(max=1e3)
    useful = np.isfinite(ratios) & (speed > 0.2)
    features, ratios = np.column_stack([speed, lift])[useful], ratios[useful].clip(-2, 2)
    cells: list[SpinCell] = []
    grounded = features[:, 1] <= _ON_THE_GROUND
    for rows, top, default in zip(
        (grounded, ~grounded), (_ON_THE_GROUND, _ANY), SpinPrior().cells, strict=True
    ):
        enough = rows.sum() >= _SAMPLES
        cells += _cells(features[rows], ratios[rows], top) if enough else [default]
    return SpinPrior(cells=tuple(cells), decay=decay)


def _moving_time(episode: Episode) -> float:
    """Until nine tenths of the way are made."""
    way = np.cumsum(np.linalg.norm(np.diff(episode.positions, axis=0), axis=1))
    return float(episode.t[1 + np.searchsorted(way, 0.9 * way[-1])] - episode.t[0])


def _cells(features: Array, ratios: Array, top_lift: float) -> list[SpinCell]:
    regressor = DecisionTreeRegressor(
        criterion="absolute_error",
        max_leaf_nodes=10,
        min_samples_leaf=max(_SAMPLES // 2, len(ratios) // 40),
        min_impurity_decrease=0.002,
        random_state=0,
    ).fit(features, ratios)
    tree, leaf_of = regressor.tree_, regressor.apply(features)

    def below(node: int, limits: list[float]) -> list[SpinCell]:
        """Left first, so that upper limits alone tell the cells apart."""
        if tree.children_left[node] < 0:
            inside = ratios[leaf_of == node]
            ratio, spread = float(np.median(inside)), float(inside.std()) + 0.05
            return [SpinCell(speed=limits[0], lift=limits[1], ratio=ratio, spread=spread)]
        lower = limits.copy()
        lower[tree.feature[node]] = float(tree.threshold[node])
        return below(tree.children_left[node], lower) + below(tree.children_right[node], limits)

    return below(0, [_ANY, top_lift])


def _ratio(config: BallConfig, states: Array) -> Array:
    rolling = rolling_spin(states[:, VELOCITY], config.radius)
    return np.asarray((states[:, SPIN] * rolling).sum(axis=1) / ((rolling**2).sum(axis=1) + 1e-12))


def _decay(config: BallConfig, seconds: float = 0.4) -> float:
    """Read off the model, by throwing it a spinning ball."""
    state = np.zeros((1, SIZE))
    state[0, 2:4] = 100.0, 2.0
    state[:, SPIN] = rolling_spin(state[:, VELOCITY], config.radius)
    model = MODELS[config.model]
    later = trace(model, config.packed, state, np.array([[seconds]]))[0]
    return max(float(-np.log(max(_ratio(config, later)[0], 1e-3)) / seconds), 0.0)
