"""Running through the ball, which needs neither a run-up nor a ball that lies still."""

import cmath
import math
from dataclasses import dataclass

from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.skills.config import Dribbling
from pitchfit.gait.skills.steering import Course, within, wrapped


@dataclass(frozen=True)
class Dribble:
    """A touch to make, in the frame of the senses."""

    ball: complex
    """Where it will be when the robot gets there."""
    direction: float


def dribble(course: Course, touch: Dribble, style: Dribbling, walk: WalkConfig) -> Velocity:
    """Round the ball on a spiral that ends behind it, and on through it with the nearer foot."""
    size, limits = walk.robot.standing_height, walk.limits
    line = course.seen_from(touch.ball, touch.direction)
    way = -line.place - style.lag * 1j * line.velocity.imag
    way -= 1j * within(way.imag, -style.beside * size, style.beside * size)
    distance, off = max(abs(way) / size, 1e-6), cmath.phase(way)
    tangent = math.asin(min(style.clearance / distance, 1)) + max(1 - distance / style.clearance, 0)
    swing = math.copysign(min(style.curl * abs(off), tangent), off)
    nearness = within(2 - distance / style.near, 0, 1)
    bearing = off + swing
    facing = bearing - nearness * (style.face_ball * swing + style.face_aim * within(off, -1, 1))

    turning = min(abs(off) / style.slow_angle, 1)
    pace = (
        1 - turning
    ) * style.pace * limits.forward + turning * style.turn_pace * limits.agile_speed
    spare = max(distance - 2 * style.clearance, 0) * size
    speed = min(math.sqrt(pace**2 + 2 * style.braking * spare), limits.forward)
    error = wrapped(facing - line.heading)
    # Only a slow robot can turn sharply.
    fast = within(1.3 - style.wariness * abs(error), 0, 1)
    speed = min(speed, limits.agile_speed + fast * (limits.forward - limits.agile_speed))
    own = cmath.rect(speed, bearing - line.heading)
    own /= max(1 + nearness * style.side_first * (abs(own.imag) / limits.sideways - 1), 1)
    forward = own.real if own.real > 0 else nearness * own.real
    return forward, nearness * own.imag, style.turn_gain * error
