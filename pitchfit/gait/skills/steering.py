"""The velocities that take a walking robot to a place, or onto the line of a kick.

Points and vectors on the ground are complex numbers, x + iy.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import Limits, Velocity
from pitchfit.gait.skills.config import Steering
from pitchfit.gait.walker import Walker


def wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


def within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@dataclass(frozen=True)
class Course:
    """Where the robot is and how it moves, without the sway of its steps."""

    place: complex
    heading: float
    velocity: complex

    @classmethod
    def of(cls, walker: Walker, senses: np.ndarray) -> "Course":
        s = walker.state[0]
        heading = float(s["heading"] + s["facing"]) / 2
        velocity = complex(*s["mean_velocity"]) * cmath.rect(1, heading)
        return cls(complex(senses[0], senses[1]), heading, velocity)

    def seen_from(self, origin: complex, direction: float) -> "Course":
        back = cmath.rect(1, -direction)
        heading = wrapped(self.heading - direction)
        return Course((self.place - origin) * back, heading, self.velocity * back)


@dataclass(frozen=True)
class Pilot:
    steering: Steering
    limits: Limits
    sidles: bool = False
    """Whether it goes round a near ball by side steps, and not on a circle."""

    def go_to(
        self, course: Course, place: complex, heading: float | None, avoid: complex | None = None
    ) -> Velocity:
        """To stop at `place`, facing `heading`."""
        steering = self.steering
        way = place - course.place - steering.lag * course.velocity
        distance = abs(way)
        speed = min(steering.gain * distance, math.sqrt(2 * steering.braking * distance))
        bearing = self._past(course.place, cmath.phase(way), distance, avoid)
        if distance > steering.near:
            return self.run(course, bearing, speed)
        return self._glide(course, cmath.rect(speed, bearing), heading)

    def run(self, course: Course, bearing: float, speed: float) -> Velocity:
        """Turn to `bearing` and go. A sharp turn is taken slowly."""
        error, agile = wrapped(bearing - course.heading), self.limits.agile_speed
        fast = max(self.limits.forward - agile, 0) * within(1.3 - 2 * abs(error), 0, 1)
        forward = min(speed, agile + fast) * max(math.cos(error), 0)
        return forward, 0.0, self._turn(error)

    def is_on_run_up(self, line: Course, slack: float) -> bool:
        """`line` is seen from where the last stride is to begin, along the aim."""
        steering, left = self.steering, -line.place.real
        if left < (steering.shortest_run_up if slack == 1 else -steering.tolerance[0]):
            return False
        room = max(left - steering.shortest_run_up / 2, 0)
        across = abs(line.place.imag + steering.lag * line.velocity.imag)
        turn = abs(line.heading + math.atan2(line.place.imag, left + steering.line_distance))
        return across < slack * (steering.tolerance[1] + steering.corridor * room) and (
            turn < slack * min(steering.tolerance[2] + room / steering.turn_radius / 2, 0.9)
        )

    def run_up(self, line: Course, speed: float) -> Velocity:
        """Along the line. Far off it turns toward the line, and close to the ball it side-steps."""
        steering, left = self.steering, max(-line.place.real, 0)
        across = line.place.imag + steering.lag * line.velocity.imag
        bearing = -math.atan2(across, max(steering.line_distance, (left - steering.run_up) * 0.7))
        facing = bearing * min(left / steering.square_up, 1)
        spare = max(left - steering.run_up - steering.lag * abs(line.velocity), 0)
        speed = math.sqrt(speed**2 + 2 * steering.braking * spare)
        if speed > self.limits.agile_speed and spare > 0:
            return self.run(line, bearing, speed)
        turning = min(abs(line.heading) / steering.tolerance[2] / 2, 1)
        speed -= turning * max(speed - steering.turn_speed, 0)
        sideways = steering.side_share * speed * math.sin(wrapped(bearing - line.heading))
        return speed, sideways, self._turn(wrapped(facing - line.heading))

    def to_run_up(self, line: Course, ball: complex) -> Velocity:
        """Round a circle that touches the line where the run-up starts; if near, step there."""
        steering = self.steering
        start, radius = complex(-steering.run_up, 0), steering.turn_radius
        speed = steering.turn_speed

        def step_by(way: complex, heading: float) -> Velocity:
            bearing = self._past(line.place, cmath.phase(way), abs(way), ball)
            return self._glide(line, cmath.rect(steering.gain * abs(way), bearing), heading)

        if self.sidles and abs(line.place - ball) < 1.5 * steering.near:
            half_to_ball = cmath.phase(ball.real - line.place) / 2
            return step_by(start - line.place - steering.lag * line.velocity, half_to_ball)
        facing_it = abs(line.heading) < 1.0 and abs(line.velocity) < 0.6 * speed
        if abs(line.place - start) < 1.5 * steering.near and (
            facing_it or (abs(line.heading) < 1.0 and line.place.real > start.real)
        ):
            return step_by(start - line.place, 0.0)
        side = math.copysign(1, line.place.imag)
        inward = start + 1j * side * radius - line.place - steering.lag * line.velocity
        outside = abs(inward) / radius
        # The tangent from outside; from inside, a spiral out to the circle.
        offset = math.asin(1 / outside) if outside > 1 else math.pi / 2 + 0.6 * (1 - outside)
        spare = max(abs(inward) - 1.5 * radius, 0)
        bearing = self._past(line.place, cmath.phase(inward) - side * offset, abs(inward), ball)
        return self.run(line, bearing, math.sqrt(speed**2 + 2 * steering.braking * spare))

    def _glide(self, course: Course, velocity: complex, heading: float | None) -> Velocity:
        """In that very direction, as fast as the limits allow, whichever way the robot faces."""
        own, limits = velocity * cmath.rect(1, -course.heading), self.limits
        excess = max(own.real / limits.agile_speed, -own.real / limits.backward)
        own /= max(excess, abs(own.imag) / limits.sideways, 1)
        error = 0.0 if heading is None else wrapped(heading - course.heading)
        return own.real, own.imag, self._turn(error)

    def _past(self, place: complex, bearing: float, distance: float, ball: complex | None) -> float:
        """`bearing`, or the nearest that clears the ball."""
        if ball is None or abs(ball - place) > distance + self.steering.clearance / 4:
            return bearing
        toward = cmath.phase(ball - place)
        blocked = math.asin(min(self.steering.clearance / max(abs(ball - place), 1e-9), 1))
        off = wrapped(bearing - toward)
        return toward + math.copysign(blocked, off) if abs(off) < blocked else bearing

    def _turn(self, error: float) -> float:
        return within(self.steering.turn_gain * error, -self.limits.turn, self.limits.turn)
