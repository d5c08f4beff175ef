"""How soon a robot can be somewhere. Other robots are taken to be as able as this one."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pitchfit.agent.soccer.world import Mobile
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.steering import Course

USED = 0.8
"""The share of its top speed, acceleration and rate of turn that a robot makes use of."""


def course_of(other: Mobile, ball: complex) -> Course:
    """Which way a robot faces cannot be seen, so a slow one is taken to face the ball."""
    way = ball - other.place
    return Course(
        other.place, cmath.phase(other.velocity + 0.3 * way / (abs(way) or 1)), other.velocity
    )


@dataclass(frozen=True)
class Runner:
    size: float
    speed: float
    acceleration: float
    turn: float

    @classmethod
    def of(cls, walk: WalkConfig) -> "Runner":
        limits, acceleration = walk.limits, min(walk.schedule.column("acceleration"))
        rates = (USED * rate for rate in (limits.forward, acceleration, limits.turn))
        return cls(walk.robot.standing_height, *rates)

    def seconds_to(self, course: Course, points: np.ndarray) -> np.ndarray:
        """Until it runs through each of `points`."""
        ways = points - course.place
        distances = np.abs(ways) + 1e-9
        now = np.minimum((ways * course.velocity.conjugate()).real / distances, self.speed)
        gaining = np.minimum(distances, (self.speed**2 - now**2) / (2 * self.acceleration))
        reached = np.sqrt(np.maximum(now**2 + 2 * self.acceleration * gaining, 0))
        turns = np.abs(np.angle(ways * cmath.rect(1, -course.heading)))
        turning = np.maximum(turns - 0.5, 0) * np.minimum(distances / self.size, 1) / self.turn
        running = (reached - now) / self.acceleration + (distances - gaining) / self.speed
        return np.asarray(turning + running)

    def seconds_to_play(
        self,
        course: Course,
        balls: np.ndarray,
        directions: np.ndarray,
        run_up: np.ndarray | float,
        pace: np.ndarray | float,
    ) -> np.ndarray:
        """Until it meets each ball in its direction, having come the last `run_up` at `pace`."""
        along = np.exp(1j * directions)
        starts = balls - run_up * along
        corners = np.abs(np.angle((starts - course.place) / along + self.size / 2))
        running = self.seconds_to(course, starts)
        fastest = np.minimum(1.5 * np.abs(starts - course.place) / (running + 0.1), self.speed)
        slowing = (
            np.maximum(fastest - pace, 0)
            / (2 * self.acceleration)
            * np.minimum(corners + run_up / self.size, 1)
        )
        return np.asarray(running + slowing + corners / self.turn + run_up / pace)

    def seconds_to_touch(
        self, course: Course, balls: np.ndarray, directions: np.ndarray, berth: float
    ) -> np.ndarray:
        """The same for a ball that is run through, which it passes by `berth` to get behind it."""
        off = np.abs(np.angle((balls - course.place) * np.exp(-1j * directions)))
        run_up = berth * np.minimum(off, 1)
        return self.seconds_to_play(course, balls, directions, run_up, self.speed / 2)

    def track(self, other: Mobile, point: complex, times: np.ndarray) -> np.ndarray:
        """Where that robot is at each time, if it sets off for `point` now."""
        way = point - other.place
        speed = min(self.speed, math.sqrt(self.acceleration * abs(way)))
        change = cmath.rect(speed, cmath.phase(way)) - other.velocity
        needed = abs(change) / self.acceleration + 1e-9
        return np.asarray(other.place + other.velocity * times + change * gained(times, needed))


def gained(times: np.ndarray, needed: np.ndarray | float) -> np.ndarray:
    """The way that a unit change of velocity has added by each time, if it takes `needed`."""
    changing = np.minimum(times, needed)
    return np.asarray(times - changing + changing**2 / needed / 2)
