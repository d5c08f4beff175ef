"""A moving ball: where it will be, where it stops, and where to meet it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pitchfit.ball import motion
from pitchfit.ball.config import BallConfig
from pitchfit.ball.simulate import bound, trace
from pitchfit.ball.spin import expect_spin
from pitchfit.ball.state import FOREVER, ORIENTATION, POSITION, SIZE, SPIN, VELOCITY, Array, Z
from pitchfit.ball.window import Frames, best_windows
from pitchfit.errors import PitchfitError


@dataclass(frozen=True)
class Meeting:
    point: Array
    seconds: float


@dataclass(frozen=True, eq=False)
class Ball:
    """A free ball at one moment, from `Ball.moving`, `Ball.from_frames` or a `BallTracker`.

    Positions are x, y and z on the field in metres, with z up. Times are seconds from now.

    Example:
        >>> ball = Ball.moving(config, position=(0, 0, 0.11), velocity=(4, 1, 0))
        >>> ball.at(1.0), ball.rest(), ball.radius()
        >>> ball.intercept(robot=(5, 0), speed=0.8).point
    """

    config: BallConfig
    _state: Array
    _lag: float = 0.0
    """How old the state is: a model with fixed steps has one only at their ends."""
    _speed_error: float = 0.0
    _rotation_seen: bool = False

    @classmethod
    def moving(
        cls,
        config: BallConfig,
        position: ArrayLike,
        velocity: ArrayLike,
        spin: ArrayLike | None = None,
    ) -> "Ball":
        """A ball whose motion is known.

        Args:
            config: The fitted ball.
            position: Of its centre, in metres.
            velocity: In m/s.
            spin: In rad/s about the field's axes. Without it, the learned prior stands in.
        """
        state = np.zeros(SIZE)
        state[POSITION] = _vector(position, "position") - (0.0, 0.0, config.floor)
        state[VELOCITY] = _vector(velocity, "velocity")
        if spin is None:
            expect_spin(config.packed, config.setup, state)
        else:
            state[SPIN] = _vector(spin, "spin")
        return cls(config, state)

    @classmethod
    def from_frames(
        cls,
        config: BallConfig,
        times: ArrayLike,
        positions: ArrayLike,
        orientations: ArrayLike | None = None,
    ) -> "Ball":
        """The ball at the last of two or more frames, with the spin that they show.

        Args:
            config: The fitted ball.
            times: Rising, in seconds.
            positions: A row of x, y and z for each time, in metres.
            orientations: A quaternion for each time, w first, if the rotation was seen.
        """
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
        (start,) = best_windows(config, [Frames(t, places - (0.0, 0.0, config.floor), turns)])
        return cls(config, *start).after(0.0)

    @property
    def position(self) -> Array:
        return self.at(0.0)

    @property
    def velocity(self) -> Array:
        return self._state[VELOCITY].copy()

    def after(self, seconds: float) -> "Ball":
        """The same ball, that much later."""
        config, state = self.config, self._state.copy()
        move = bound(motion.move, config.physics)
        lag = move(config.packed, config.setup, state, self._lag + _delay(seconds))
        return Ball(config, state, max(lag, 0.0), self._speed_error, self._rotation_seen)

    def at(self, seconds: float) -> Array:
        """Its position that many seconds from now."""
        return self._positions(np.array([_delay(seconds)]))[0]

    def path(self, seconds: Sequence[float] | Array) -> Array:
        """Its positions at several times, a row each."""
        times = np.array([_delay(each) for each in seconds])
        order = np.argsort(times)
        return self._positions(times[order])[np.argsort(order)]

    def rest(self) -> Array:
        """Where it stops: x, y and z in metres."""
        return self._rest.copy()

    def radius(self, seconds: float = math.inf) -> float | None:
        """The distance from `at(seconds)` that held 95 % of held-out balls; by default, at rest.

        It grows for a start that is less sure than the fit's were, or is `unfamiliar`. It is in
        metres, and None for a config that was not fitted.
        """
        ahead = self._rest if seconds == math.inf else self.at(seconds)
        travel = math.dist(ahead, self.position)
        state = self._state.copy()
        state[ORIENTATION] *= self._rotation_seen  # an inferred one earns no narrower radius
        radius = motion.radius_of(
            self.config.setup, state, self._speed_error, float(seconds), travel
        )
        return radius if radius >= 0 else None

    @property
    def unfamiliar(self) -> bool:
        """Whether it is faster, slower or higher than any ball that the config was fitted to."""
        return bool(motion.unfamiliarity(self.config.setup, self._state) > 0)

    def intercept(
        self, robot: ArrayLike, speed: float, reach: float = 0.0, height: float = math.inf
    ) -> Meeting:
        """The earliest point that a robot at (x, y), going straight at `speed`, gets to in time.

        Args:
            robot: Its position, in metres.
            speed: In m/s.
            reach: It may stop this many metres short of the ball.
            height: It waits until the ball's centre is lower than this.
        """
        if not 0 < speed < math.inf:
            raise PitchfitError(f"the robot's speed is {speed}; it must be above 0")
        x, y = np.asarray(robot, float)[:2]
        ceiling = float(height - self.config.floor)
        *point, seconds = motion.meeting(
            self._search_path, x, y, float(speed), float(reach), ceiling
        )
        point[Z] += self.config.floor
        return Meeting(np.array(point), seconds)

    @cached_property
    def _rest(self) -> Array:
        return self.at(math.inf)

    @cached_property
    def _search_path(self) -> Array:
        config, path = self.config, np.empty(motion.PATH_SIZE)
        search = bound(motion.search_path, config.physics)
        search(config.packed, config.setup, self._state, float(self._lag), path)
        return path

    def _positions(self, times: Array) -> Array:
        times = np.minimum(times + self._lag, FOREVER)
        path = trace(self.config.physics, self.config.packed, self._state[None], times[None])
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
