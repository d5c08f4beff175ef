"""Several Gaussian beliefs about one ball, carried forward and corrected together.

A belief is over position, velocity and spin, the last as a speed at the ball's surface.
"""

from dataclasses import dataclass

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import SIZE, SPIN, Array

DIMENSIONS = 9
_IDENTITY = np.eye(DIMENSIONS)
_DIRECTIONS = np.sqrt(3) * np.vstack([_IDENTITY, -_IDENTITY, np.zeros(DIMENSIONS)])
_DEEPEST = 0.02
"""A ball is no deeper in the ground than it moves vertically in this many seconds."""


@dataclass
class Beliefs:
    means: Array
    covariances: Array

    def __getitem__(self, rows: np.ndarray) -> "Beliefs":
        return Beliefs(self.means[rows], self.covariances[rows])


def states_of(config: BallConfig, means: Array) -> Array:
    states = np.zeros((len(means), SIZE))
    states[:, :DIMENSIONS] = means
    states[:, SPIN] /= config.radius
    states[:, 2] = np.maximum(states[:, 2], config.rest_height - _DEEPEST * np.abs(states[:, 5]))
    return states


def carry(config: BallConfig, beliefs: Beliefs, seconds: float, jitter: float) -> Beliefs:
    """By divided differences through the model, with `jitter` in m/s per root second added."""
    roots = np.linalg.cholesky(beliefs.covariances + 1e-10 * _IDENTITY)
    points = beliefs.means[:, None] + _DIRECTIONS @ roots.transpose(0, 2, 1)
    states = states_of(config, points.reshape(-1, DIMENSIONS))
    later = trace(MODELS[config.model], config.packed, states, np.full((len(states), 1), seconds))
    later[..., SPIN] *= config.radius
    points = later[:, 0, :DIMENSIONS].reshape(points.shape)
    means, offsets = points[:, -1], points[:, :-1] - points[:, -1:]
    covariances = offsets.transpose(0, 2, 1) @ offsets / 6
    for axis in (3, 4):
        covariances[:, axis, axis] += jitter**2 * seconds
    aloft = means[:, 2] > config.rest_height + 0.002
    covariances[:, 5, 5] += jitter**2 * seconds * aloft
    return Beliefs(means, covariances)


def correct(
    beliefs: Beliefs, position: Array, covariance: Array, lag: float
) -> tuple[Beliefs, Array, Array]:
    """After a sighting `lag` seconds on: the beliefs, its squared distances, and log densities."""
    sensed = _IDENTITY[:3] + lag * _IDENTITY[3:6]
    cross = beliefs.covariances @ sensed.T
    spread = sensed @ cross + covariance
    inverse = np.linalg.inv(spread)
    surprise = (position - beliefs.means @ sensed.T)[..., None]
    weighted = inverse @ surprise
    distances = (surprise * weighted).sum(axis=(1, 2))
    gain = cross @ inverse
    # Joseph's form stays positive where a kick makes the variances differ a millionfold.
    kept = _IDENTITY - gain @ sensed
    covariances = kept @ beliefs.covariances @ kept.transpose(0, 2, 1)
    covariances += gain @ covariance @ gain.transpose(0, 2, 1)
    densities = -0.5 * (distances + np.log((2 * np.pi) ** 3 * np.linalg.det(spread)))
    return Beliefs(beliefs.means + (cross @ weighted)[..., 0], covariances), distances, densities
