"""How far models miss on episodes that they were not fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.config import NEAR, BallConfig, Radius
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.estimation import estimate
from pitchfit.ball.evaluate.baselines import baselines
from pitchfit.ball.evaluate.cases import Cases, Framing, cases_of
from pitchfit.ball.models import MODELS
from pitchfit.ball.results import Errors, Score
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import POSITION, Array
from pitchfit.ball.typical import most_typical

HORIZONS = {"at_1s": 1.0, "at_2s": 2.0, "at_rest": np.inf}
_STARTS, _MOST_CASES = 6, 600


def scoring_cases(episodes: Sequence[Episode], framing: Framing) -> Cases:
    starts = int(np.clip(_MOST_CASES // len(episodes), 1, _STARTS))
    return cases_of(episodes, framing, list(HORIZONS.values()), starts).at_most(_MOST_CASES)


def predictions(config: BallConfig, cases: Cases) -> Array:
    """[view, case, horizon, axis]. The views: positions alone, and all that the log has."""
    model = MODELS[config.model]
    views = [cases.windows.without_rotation()]
    if model.spins and cases.windows.orientations is not None:
        views.append(cases.windows)
    starts = [most_typical(config, view, estimate(config, view)) for view in views]
    paths = [trace(model, config.packed, each, cases.times)[..., POSITION] for each in starts]
    return np.nan_to_num([paths[0], paths[-1]], nan=1e3).clip(-1e6, 1e6)


@dataclass(frozen=True)
class Comparison:
    """Predictions by several models of the same cases."""

    episodes: Sequence[Episode]
    framing: Framing
    cases: Cases
    configs: Mapping[str, Sequence[BallConfig]]
    """By model, the config that predicted each episode."""
    predicted: Mapping[str, Array]

    @classmethod
    def of(
        cls, configs: Mapping[str, BallConfig], episodes: Sequence[Episode], framing: Framing
    ) -> "Comparison":
        cases = scoring_cases(episodes, framing)
        return cls(
            episodes,
            framing,
            cases,
            {name: [config] * len(episodes) for name, config in configs.items()},
            {name: predictions(config, cases) for name, config in configs.items()},
        )

    def with_baselines(self, like: BallConfig) -> "Comparison":
        peers = Comparison.of(baselines(like), self.episodes, self.framing)
        configs, predicted = (
            {**self.configs, **peers.configs},
            {**self.predicted, **peers.predicted},
        )
        return Comparison(self.episodes, self.framing, self.cases, configs, predicted)

    def from_launches(self) -> "Comparison":
        """Only each episode's first case, which has the furthest to go."""
        first = np.r_[True, np.diff(self.cases.episode) > 0]
        predicted = {name: each[:, first] for name, each in self.predicted.items()}
        return Comparison(self.episodes, self.framing, self.cases[first], self.configs, predicted)

    def coverage(self, name: str) -> float | None:
        """The share of the predictions that lie within the config's radius."""
        config = self.configs[name][0]
        turning = config.radius_with_rotation if self._turns(name) else None
        if not (radius := turning or config.radius_from_positions) or not self.cases.reached.any():
            return None
        within = self.shares(name)[-1] <= [share for _, share in radius]
        return float(within[self.cases.reached].mean())

    def misses(self, name: str) -> Array:
        """[view, case, horizon] in metres."""
        return np.asarray(np.linalg.norm(self.predicted[name] - self.cases.targets, axis=-1))

    def shares(self, name: str) -> Array:
        """The misses, in the unit of a `Radius`."""
        start = self.cases.windows.positions[:, -1:]
        return self.misses(name) / (np.linalg.norm(self.predicted[name] - start, axis=-1) + NEAR)

    def by_episode(self, values: Array) -> Array:
        """Each scored episode's mean of `values` [case]."""
        _, group = np.unique(self.cases.episode, return_inverse=True)
        return np.bincount(group, values) / np.bincount(group)

    def score(self, name: str) -> Score:
        plain, turning = (self._errors(view) for view in self.misses(name))
        return Score(from_positions=plain, with_rotation=turning if self._turns(name) else None)

    def radii(self, name: str) -> dict[str, Radius | None]:
        """The config's two radii, by split conformal prediction."""
        plain, turning = (self._radius(view) for view in self.shares(name))
        return {
            "radius_from_positions": plain,
            "radius_with_rotation": turning if self._turns(name) else None,
        }

    def _turns(self, name: str) -> bool:
        return self.framing.rotation and MODELS[self.configs[name][0].model].spins

    def _errors(self, misses: Array) -> Errors:
        columns = zip(HORIZONS, misses.T, self.cases.reached.T, strict=True)
        return Errors(**{name: miss[seen].mean() for name, miss, seen in columns if seen.any()})

    def _radius(self, shares: Array) -> Radius:
        radius: dict[str, float] = {}
        for name, share, seen in zip(HORIZONS, shares.T, self.cases.reached.T, strict=True):
            if len(np.unique(self.cases.episode[seen])) >= 5:
                radius[name] = _upper_bound(share[seen], self.cases.episode[seen])
            else:  # the ends of the episodes stand in, and the ball has further to go
                radius[name] = 2 * _upper_bound(share, self.cases.episode)
        return Radius(**radius)


def _upper_bound(shares: Array, episodes: NDArray[np.intp]) -> float:
    """Cases of one episode miss together, so they count as fewer than they are."""
    independent = np.sqrt(len(shares) * len(np.unique(episodes)))
    level = 0.95 * (1 + 1 / independent)
    # Past the largest miss, the tail is taken to be heavy.
    return float(np.quantile(shares, min(level, 1.0)) * max(np.sqrt(19 / independent), 1.0))
