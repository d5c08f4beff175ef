"""What a fit minimises: the errors of predictions made from a few frames."""

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.estimation import estimate, linearise, misfit
from pitchfit.ball.evaluate.cases import Cases
from pitchfit.ball.fit.space import Space
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import POSITION, SIZE, Array


class Objective:
    """The start states are estimated once, under `config`, and follow other values linearly."""

    def __init__(
        self, config: BallConfig, space: Space, cases: Cases, start: Array | None = None
    ) -> None:
        self.config, self.space, self.cases = config, space, cases
        self.windows = cases.windows if space.model.spins else cases.windows.without_rotation()
        self.states = estimate(config, self.windows, start)
        self._near = linearise(config, self.windows, self.states)

    def errors(self, points: Array) -> Array:
        """Predicted minus actual, [point, case, horizon, axis], for points of the space."""
        values = self.space.values(points)
        states = np.repeat(self.states[:, None], len(values), axis=1)
        change = misfit(self.config, values, self.windows, states) - self._near.errors[:, None]
        correction = np.nan_to_num(change @ self._near.gain.transpose(0, 2, 1))
        states[..., : correction.shape[2]] += correction.clip(-50, 50)
        times = np.repeat(self.cases.times, len(values), axis=0)
        path = trace(self.space.model, values, states.reshape(-1, SIZE), times)[..., POSITION]
        predicted = path.reshape(len(self.cases), len(values), -1, 3).swapaxes(0, 1)
        return np.nan_to_num(predicted - self.cases.targets, nan=1e3).clip(-1e3, 1e3)

    def distances(self, points: Array) -> Array:
        return np.asarray(np.linalg.norm(self.errors(points), axis=-1))

    def rough_loss(self, points: Array) -> Array:
        """The mean root of the distances: it rewards being exact on many, and forgives a few."""
        return np.asarray(np.sqrt(self.distances(points) + self.config.noise).mean(axis=(1, 2)))
