"""From noisy, intermittent sightings to a ball that can be predicted."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pitchfit.agent.localisation import Camera, Noise
from pitchfit.ball import filtering
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.simulate import bound
from pitchfit.ball.state import SIZE, Array, Z
from pitchfit.errors import PitchfitError

_SIMSPARK_NOISE = Noise()
_KINDS: tuple[Literal["found", "kick", "teleport"], ...] = ("found", "kick", "teleport")


@dataclass(frozen=True)
class Event:
    kind: Literal["found", "kick", "teleport"]
    t: float
    """Of the first sighting that showed it."""


class BallTracker:
    """Follows one ball through an agent's sightings, and estimates its velocity and spin.

    A few accounts of what happened compete: the ball ran free, was kicked, or was placed
    elsewhere. The likeliest is reported, so one false sighting does not move the ball.

    Args:
        config: The fitted ball.
        jitter: How far the velocity strays from the model's, in m/s over a second.

    Example:
        >>> tracker = BallTracker(config)
        >>> ball = tracker.update(t=12.04, position=(1.0, 2.0, 0.11), covariance=0.02**2)
        >>> ball.rest(), tracker.event.kind
    """

    def __init__(self, config: BallConfig, jitter: float = 0.01) -> None:
        self.config, self.jitter = config, jitter
        self.t: float | None = None
        """Of the last sighting."""
        self.ball: Ball | None = None
        """At the time `t`; `ball.after(now - t)` carries it on while it is out of sight."""
        self._memory = np.zeros(filtering.MEMORY_SIZE)

    @property
    def event(self) -> Event | None:
        """What last set the ball on its way."""
        if self.t is None:
            return None
        belief = self._memory[filtering.BELIEFS :]
        return Event(_KINDS[int(belief[filtering.EVENT])], float(belief[filtering.EVENT_TIME]))

    def see(
        self, t: float, sighting: ArrayLike, camera: Camera, noise: Noise = _SIMSPARK_NOISE
    ) -> Ball:
        """Take a distance, azimuth and elevation, in metres and radians, as seen from `camera`."""
        polar = np.asarray(sighting, float)
        return self.update(t, camera.to_world(polar), camera.covariance_at(polar, noise))

    def update(self, t: float, position: ArrayLike, covariance: ArrayLike = 1e-4) -> Ball:
        """Take a sighting, and return the ball at its time.

        Args:
            t: In seconds. A time before the last starts anew.
            position: x, y and z on the field, in metres.
            covariance: 3 x 3, or one variance for all axes, in square metres.
        """
        config, seen, state = self.config, _checked(t, position, covariance), np.zeros(SIZE)
        seen[Z] -= config.floor
        lag, speed_error = bound(filtering.sight, config.physics)(
            config.packed, config.setup, self._memory, float(t), seen, float(self.jitter), state
        )
        self.t, self.ball = t, Ball(config, state, lag, speed_error)
        return self.ball


def _checked(t: float, position: ArrayLike, covariance: ArrayLike) -> Array:
    place, spread = np.asarray(position, float), np.asarray(covariance, float)
    spread = spread * np.eye(3) if spread.ndim == 0 else spread
    if place.shape != (3,) or spread.shape != (3, 3) or not (np.diagonal(spread) >= 0).all():
        raise PitchfitError("a sighting is x, y and z, with a variance or a 3 x 3 covariance")
    seen = np.concatenate([place, spread.ravel()])
    if not math.isfinite(t + seen.sum()):
        raise PitchfitError(f"the sighting at t = {t} is not finite: {position!r}")
    return seen
