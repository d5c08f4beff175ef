"""A moving ball: where it will be, where it stops, and where to meet it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pitchfit.ball.config import NEAR, BallConfig
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import trace, whole_steps
from pitchfit.ball.spin import expected_spin
from pitchfit.ball.state import FOREVER, ORIENTATION, POSITION, SIZE, SPIN, VELOCITY, Array
from pitchfit.ball.window import best_window
from pitchfit.errors import PitchfitError

_SEARCH_TIMES = np.r_[np.arange(0, 2, 0.02), np.arange(2, 8, 0.08), np.geomspace(8, FOREVER, 60)]


@dataclass(frozen=True)
class Meeting:
    point: Array
    seconds: float


@dataclass(frozen=True, eq=False)
class Ball:
    """From `Ball.moving`, `Ball.from_frames` or a tracker. Times count from now."""

    config: BallConfig
    _state: Array
    _lag: float = 0.0
    """How old the state is: a model with fixed steps has one only at their ends."""

    @classmethod
    def moving(
        cls,
        config: BallConfig,
        position: ArrayLike,
        velocity: ArrayLike,
        spin: ArrayLike | None = None,
    ) -> "Ball":
        """`spin` is in rad/s about the field's axes; without it, the learned prior stands in."""
        state = np.zeros((1, SIZE))
        state[0, POSITION] = _vector(position, "position") - (0.0, 0.0, config.floor)
        state[0, VELOCITY] = _vector(velocity, "velocity")
        state[0, SPIN] = expected_spin(config, state) if spin is None else _vector(spin, "spin")
        return cls(config, state[0])

    @classmethod
    def from_frames(
        cls,
        config: BallConfig,
        times: ArrayLike,
        positions: ArrayLike,
        orientations: ArrayLike | None = None,
    ) -> "Ball":
        """The ball at the last of two or more frames. Orientations are quaternions, w first."""
        t, places = np.asarray(times, float), np.asarray(positions, float)
        if t.ndim != 1 or len(t) < 2:
            raise PitchfitError("a velocity takes two frames or more, and three are better")
        if places.shape != (len(t), 3) or not np.isfinite(places).all():
            raise PitchfitError(f"positions must be {len(t)} rows of finite x, y and z")
        if not (np.diff(t) > 0).all() or not np.isfinite(t).all():
            raise PitchfitError("times must be finite and rise from frame to frame")
        turns = None if orientations is None else np.asarray(orientations, float)
        if turns is not None and turns.shape != (len(t), 4):
            raise PitchfitError(f"orientations must be {len(t)} rows of w, x, y and z")
        state, age = best_window(config, t, places - (0.0, 0.0, config.floor), turns)
        return cls(config, state, age).after(0.0)

    @property
    def position(self) -> Array:
        return self.at(0.0)

    @property
    def velocity(self) -> Array:
        return self._state[VELOCITY].copy()

    def after(self, seconds: float) -> "Ball":
        """The same ball, that much later."""
        model, values = MODELS[self.config.model], self.config.packed
        elapsed = min(self._lag + _delay(seconds), FOREVER)
        whole = whole_steps(model, values, elapsed)
        state = trace(model, values, self._state[None], np.array([[whole]]))[0, 0]
        return Ball(self.config, state, max(elapsed - whole, 0.0))

    def at(self, seconds: float) -> Array:
        """Its position that many seconds from now."""
        return self._positions(np.array([_delay(seconds)]))[0]

    def path(self, seconds: Sequence[float] | Array) -> Array:
        """Its positions at several times, a row each."""
        times = np.array([_delay(each) for each in seconds])
        order = np.argsort(times)
        return self._positions(times[order])[np.argsort(order)]

    def rest(self) -> Array:
        """Where it stops."""
        return self._rest.copy()

    def radius(self, seconds: float = math.inf) -> float | None:
        """The distance from `at(seconds)` that held 95 % of held-out balls; by default, at rest.

        It holds for frames as clean as the fit's, and is None for a config that was not fitted.
        """
        shares = self.config.radius_from_positions
        if self._state[ORIENTATION].any():
            shares = self.config.radius_with_rotation or shares
        if shares is None:
            return None
        share = np.interp(seconds, (1, 2, 6), (shares.at_1s, shares.at_2s, shares.at_rest))
        return float(share * (np.linalg.norm(self.at(seconds) - self.position) + NEAR))

    def intercept(
        self, robot: ArrayLike, speed: float, reach: float = 0.0, height: float = math.inf
    ) -> Meeting:
        """The earliest point that a robot at (x, y), going straight at `speed`, gets to in time.

        It may stop `reach` short of the ball, and waits until the centre is lower than `height`.
        """
        if not 0 < speed < math.inf:
            raise PitchfitError(f"the robot's speed is {speed}; it must be above 0")
        path, times, start = self._search_path, _SEARCH_TIMES, np.asarray(robot, float)[:2]
        short = np.linalg.norm(path[:, :2] - start, axis=1) - reach - speed * times
        met = (short <= 0) & (path[:, 2] <= height)
        if not met.any():
            return Meeting(path[-1].copy(), float(times[-1] + max(short[-1], 0.0) / speed))
        i = int(met.argmax())
        back = short[i] / (short[i] - short[i - 1]) if i and short[i - 1] > 0 else 0.0
        point = path[i] + back * (path[i - 1] - path[i])
        return Meeting(point, float(times[i] + back * (times[i - 1] - times[i])))

    @cached_property
    def _rest(self) -> Array:
        return self.at(math.inf)

    @cached_property
    def _search_path(self) -> Array:
        return self._positions(_SEARCH_TIMES)

    def _positions(self, times: Array) -> Array:
        times = np.minimum(times + self._lag, FOREVER)
        path = trace(MODELS[self.config.model], self.config.packed, self._state[None], times[None])
        return np.asarray(path[0, :, POSITION] + (0.0, 0.0, self.config.floor))


def _vector(values: ArrayLike, name: str) -> Array:
    vector = np.asarray(values, float)
    if vector.shape != (3,) or not np.isfinite(vector).all():
        raise PitchfitError(f"{name} is {values!r}; it must be finite x, y and z")
    return vector


def _delay(seconds: float) -> float:
    if not seconds >= 0:
        raise PitchfitError(f"a time of {seconds} s is not in the future; give 0 or more")
    return float(seconds)
