"""Learn what spin a ball has, from what can be seen without its rotation."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from pitchfit.ball.config import ANY, ON_THE_GROUND, SAME_HEIGHT, BallConfig, SpinCell, SpinPrior
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.estimation import estimate
from pitchfit.ball.evaluate.cases import Cases, Framing, cases_of
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import trace
from pitchfit.ball.spin import clearances, rolling_spin, take_off
from pitchfit.ball.state import SIZE, SPIN, VELOCITY, Array

_SAMPLES = 24
_FEWEST_EPISODES = 3


def learn_spin(
    config: BallConfig,
    episodes: Sequence[Episode],
    framing: Framing,
    launches: tuple[Cases, Array] | None = None,
) -> SpinPrior:
    """A regression tree from what a flight shows to its spin at take-off, on the fitted paths.

    `launches` has a case and its state for each episode, where whole paths have given them.
    """
    decay = _decay(config)
    cases = launches[0] if launches else cases_of(episodes, framing, [np.inf], 1).at_most(150)
    starts = launches[1] if launches else estimate(config, cases.windows)
    moving = np.array([_moving_time(episodes[n]) for n in cases.episode])
    # Denser after the kick, which is when a prediction is wanted.
    times = moving[:, None] * np.linspace(0, 1, _SAMPLES) ** 2.5
    model = MODELS[config.model]
    states = trace(model, config.packed, starts, times).reshape(-1, SIZE)
    speed, lift, airborne = take_off(config, states)
    ratios = (_ratio(config, states) * np.exp(decay * airborne).clip(max=1e3)).clip(-2, 2)
    useful, grounded = np.isfinite(ratios) & (speed > 0.2), lift <= ON_THE_GROUND
    episode, sample = np.divmod(np.arange(len(states)), _SAMPLES)
    heights = clearances(config, states)
    cells: list[SpinCell] = []
    for height in _recurring(heights[useful & ~grounded & (sample == 0)]):
        rows = useful & ~grounded & (np.abs(heights - height) < SAME_HEIGHT)
        cells.append(_cell(ratios[rows & (sample == 0)], clearance=height))
        useful &= ~rows
    features = np.column_stack([speed, lift])
    for rows, default in zip(
        (useful & grounded, useful & ~grounded), SpinPrior().cells, strict=True
    ):
        count = len(np.unique(episode[rows]))
        enough = count >= _FEWEST_EPISODES
        cells += _cells(features[rows], ratios[rows], default, count) if enough else [default]
    first = ratios[sample == 0]
    if launches:
        first = first - _gained_since_kick(config, [episodes[n] for n in cases.episode], starts)
    slides = first[(useful & grounded)[sample == 0] & (first < 0.6)]
    sliding = _cell(slides) if len(slides) >= (1 if launches else _FEWEST_EPISODES) else None
    return SpinPrior(cells=tuple(cells), sliding=sliding, decay=decay)


def _gained_since_kick(config: BallConfig, episodes: Sequence[Episode], starts: Array) -> Array:
    """A kick's own frame is cut, so by an episode's start the ball has slid for one interval."""
    lost = np.array([[(e.t[1] - e.t[0]) * (e.stretch.begins == "kick")] for e in episodes])
    later = trace(config.physics, config.packed, starts, lost)[:, 0]
    return _ratio(config, later) - _ratio(config, starts)


def _recurring(heights: Array) -> list[float]:
    """The clearances that too many launches share for chance: they began above the ground."""
    values, counts = np.unique(heights[heights > SAME_HEIGHT].round(3), return_counts=True)
    return [float(value) for value in values[counts >= max(4, 0.15 * len(heights))]]


def _moving_time(episode: Episode) -> float:
    """Until nine tenths of the way are made."""
    way = np.cumsum(np.linalg.norm(np.diff(episode.positions, axis=0), axis=1))
    return float(episode.t[1 + np.searchsorted(way, 0.9 * way[-1])] - episode.t[0])


def _cell(
    ratios: Array, speed: float = ANY, lift: float = ANY, clearance: float | None = None
) -> SpinCell:
    ratio, spread = float(np.median(ratios)), float(ratios.std()) + 0.05
    return SpinCell(speed=speed, lift=lift, clearance=clearance, ratio=ratio, spread=spread)


def _cells(features: Array, ratios: Array, within: SpinCell, episodes: int) -> list[SpinCell]:
    # A fast ball's spin moves its resting point the most.
    regressor = DecisionTreeRegressor(
        criterion="absolute_error",
        max_leaf_nodes=8,
        # The samples of one flight all say the same, so a cell takes several episodes' worth.
        min_samples_leaf=max(_FEWEST_EPISODES * len(ratios) // episodes, len(ratios) // 20),
        min_impurity_decrease=0.005,
        random_state=0,
    ).fit(features, ratios, sample_weight=features[:, 0])
    tree, leaf_of = regressor.tree_, regressor.apply(features)

    def below(node: int, limits: list[float]) -> list[SpinCell]:
        """Left first, so that upper limits alone tell the cells apart."""
        if tree.children_left[node] < 0:
            return [_cell(ratios[leaf_of == node], limits[0], limits[1])]
        lower = limits.copy()
        lower[tree.feature[node]] = float(tree.threshold[node])
        return below(tree.children_left[node], lower) + below(tree.children_right[node], limits)

    return below(0, [within.speed, within.lift])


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
