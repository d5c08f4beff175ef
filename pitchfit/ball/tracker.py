"""From noisy, intermittent sightings to a ball that can be predicted.

A few accounts of what happened compete: the ball ran free, was kicked along the ground or into
the air, or was placed somewhere else. Each has a Kalman filter, and the likeliest is reported.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pitchfit.agent.localisation import Camera, Noise
from pitchfit.ball.config import BallConfig
from pitchfit.ball.filtering import DIMENSIONS, Beliefs, carry, correct, states_of
from pitchfit.ball.models import MODELS
from pitchfit.ball.prediction import Ball
from pitchfit.ball.simulate import whole_steps
from pitchfit.ball.spin import expected_ratio
from pitchfit.ball.state import FOREVER, Array
from pitchfit.errors import PitchfitError

_ACCOUNTS = 5
_SURPRISING = 5.0
"""Past this squared distance in standard deviations, a sighting may show a kick."""
_KICKS = np.array([(0.3, 0.0), (3.0, 0.0), (4.0, 2.0)])
"""A touch, a kick and a chip: the spread of their horizontal and vertical speed, in m/s."""
_PLACINGS = np.array([(0.01, 0.0), (3.0, 0.0), (4.0, 3.0)])
_KICKS_A_SECOND, _KICKS_A_SECOND_IN_A_KICK = 0.1, 3.0
_KICK_SECONDS = 0.15
_LOG_TELEPORT, _LOG_FALSE_SIGHTING = math.log(1e-7), math.log(1e-8)
"""Densities per cubic metre, at each sighting."""
_ROLLING = np.array([[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]])
_SIMSPARK_NOISE = Noise()


@dataclass(frozen=True)
class Event:
    kind: Literal["found", "kick", "teleport"]
    t: float
    """Of the first sighting that showed it."""


class BallTracker:
    """`jitter` is how far the velocity strays from the model's, in m/s over a second."""

    def __init__(self, config: BallConfig, jitter: float = 0.01) -> None:
        self.config, self.jitter = config, jitter
        self.t: float | None = None
        """Of the last sighting."""
        self.ball: Ball | None = None
        """At the time `t`; `ball.after(now - t)` carries it on while it is out of sight."""
        self._clock = 0.0
        self._beliefs = Beliefs(np.zeros((0, DIMENSIONS)), np.zeros((0, DIMENSIONS, DIMENSIONS)))
        self._weights: Array = np.zeros(0)
        self._events: list[Event] = []

    @property
    def event(self) -> Event | None:
        """What last set the ball on its way."""
        return self._events[0] if self._events else None

    def see(
        self, t: float, sighting: ArrayLike, camera: Camera, noise: Noise = _SIMSPARK_NOISE
    ) -> Ball:
        """Take a distance, azimuth and elevation, in metres and radians, as seen from `camera`."""
        polar = np.asarray(sighting, float)
        return self.update(t, camera.to_world(polar), camera.covariance_at(polar, noise))

    def update(self, t: float, position: ArrayLike, covariance: ArrayLike = 1e-4) -> Ball:
        """Take a position on the field, with its 3 x 3 covariance or one variance for all axes."""
        place, doubt = _checked(t, position, covariance)
        place[2] -= self.config.floor
        if self.t is None or t < self.t:  # a clock that runs backwards is a new game
            self._clock, self._events = t, [Event("found", t)] * len(_PLACINGS)
            self._beliefs, self._weights = self._placed(place, doubt)
        else:
            self._follow(t, t - self.t, place, doubt)
        order = np.argsort(-self._weights, kind="stable")[:_ACCOUNTS]
        order = order[self._weights[order] > self._weights[order[0]] - 30]
        self._beliefs, self._weights = self._beliefs[order], self._weights[order]
        self._weights -= self._weights[0]
        self._events = [self._events[n] for n in order]
        self._expect_spin(np.flatnonzero([t - e.t < _KICK_SECONDS for e in self._events]))
        state = states_of(self.config, self._beliefs.means[:1])[0]
        self.t, self.ball = t, Ball(self.config, state, max(t - self._clock, 0.0))
        return self.ball

    def _follow(self, t: float, gap: float, place: Array, doubt: Array) -> None:
        elapsed = whole_steps(MODELS[self.config.model], self.config.packed, t - self._clock)
        self._clock += elapsed
        lag = t - self._clock
        free = carry(self.config, self._beliefs, min(elapsed, FOREVER), self.jitter)
        corrected, distances, densities = correct(free, place, doubt, lag)
        false = densities < _LOG_FALSE_SIGHTING
        corrected.means[false], corrected.covariances[false] = (
            free.means[false],
            free.covariances[false],
        )
        accounts = [(corrected, self._weights + np.maximum(densities, _LOG_FALSE_SIGHTING))]
        last = self._events[0]
        # A foot stays on the ball for several cycles.
        in_kick = last.kind == "kick" and t - last.t < _KICK_SECONDS
        if gap > 0 and (distances[0] > _SURPRISING or gap > 1.0):
            kicked, _, densities = correct(self._kicked(free, min(gap, 2.0)), place, doubt, lag)
            rate = _KICKS_A_SECOND_IN_A_KICK if in_kick else _KICKS_A_SECOND
            accounts.append((kicked, densities + math.log(min(rate * gap, 1.0) / len(_KICKS))))
            self._events += [last if in_kick else Event("kick", t)] * len(_KICKS)
        if false[0]:
            placed, weights = self._placed(place, doubt)
            accounts.append((placed, weights + _LOG_TELEPORT))
            self._events += [Event("teleport", t)] * len(_PLACINGS)
        self._beliefs = Beliefs(
            np.concatenate([beliefs.means for beliefs, _ in accounts]),
            np.concatenate([beliefs.covariances for beliefs, _ in accounts]),
        )
        self._weights = np.concatenate([weights for _, weights in accounts])

    def _kicked(self, free: Beliefs, gap: float) -> Beliefs:
        """The likeliest belief, with a change of velocity at some moment of the gap."""
        kicked = free[np.zeros(len(_KICKS), dtype=int)]
        moments = np.array([[gap * gap / 3, gap / 2], [gap / 2, 1.0]])
        for n, (level, upward) in enumerate(_KICKS):
            kicked.covariances[n, :6, :6] += np.kron(moments, np.diag([level, level, upward]) ** 2)
            kicked.means[n, [2, 5]] += 0.5 * upward * gap / 2, 0.5 * upward
        return kicked

    def _placed(self, place: Array, doubt: Array) -> tuple[Beliefs, Array]:
        """A ball that lies, rolls or flies where it is seen, and how likely each is."""
        means = np.zeros((len(_PLACINGS), DIMENSIONS))
        means[:, :3] = place[0], place[1], self.config.rest_height
        spreads = [[1, 1, up > 0, level, level, up, 0, 0, 0] for level, up in _PLACINGS]
        before = Beliefs(means, np.array([np.diag(np.square(each)) for each in spreads]))
        placed, distances, densities = correct(before, place, doubt, 0.0)
        # However high it is seen, it may be flying.
        placed.means[-1, :3], densities[-1] = place, densities[-1] + distances[-1] / 2
        return placed, densities - densities.max() - (0.0, 0.5, 0.5)

    def _expect_spin(self, rows: np.ndarray) -> None:
        """Until a kick is over, spin is what the prior makes of the velocity."""
        if not len(rows):
            return
        means = self._beliefs.means[rows]
        ratio, spread = expected_ratio(self.config, states_of(self.config, means))
        follows = np.tile(np.eye(DIMENSIONS), (len(rows), 1, 1))
        follows[:, 6:, 6:], follows[:, 6:, 3:6] = 0.0, ratio[:, None, None] * _ROLLING
        covariances = follows @ self._beliefs.covariances[rows] @ follows.transpose(0, 2, 1)
        leeway = spread[:, None] * (means[:, 3:6] @ _ROLLING.T)
        covariances[:, 6:, 6:] += leeway[:, :, None] * leeway[:, None]
        self._beliefs.means[rows] = (follows @ means[..., None])[..., 0]
        self._beliefs.covariances[rows] = covariances


def _checked(t: float, position: ArrayLike, covariance: ArrayLike) -> tuple[Array, Array]:
    place, doubt = np.array(position, float), np.asarray(covariance, float)
    doubt = doubt * np.eye(3) if doubt.ndim == 0 else doubt
    if place.shape != (3,) or doubt.shape != (3, 3) or not (np.diagonal(doubt) >= 0).all():
        raise PitchfitError("a sighting is x, y and z, with a variance or a 3 x 3 covariance")
    if not math.isfinite(t + place.sum() + doubt.sum()):
        raise PitchfitError(f"the sighting at t = {t} is not finite: {position!r}")
    return place, doubt + 1e-8 * np.eye(3)
