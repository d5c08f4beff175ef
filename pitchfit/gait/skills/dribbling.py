"""Running through the ball, which needs neither a run-up nor a ball that lies still."""

import cmath
import math
from dataclasses import dataclass

from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.skills.config import Dribbling
from pitchfit.gait.skills.steering import Course, within, wrapped

SOFTNESS = 0.3
"""At the ball, it still steers for a point of the line this far ahead, in standing heights."""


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
    way = (-line.place - style.lag * 1j * line.velocity.imag) / size
    way -= 1j * within(way.imag, -style.beside, style.beside)
    distance, off = max(abs(way), 1e-6), cmath.phase(way)
    tangent = math.asin(min(style.clearance / distance, 1)) + max(1 - distance / style.clearance, 0)
    # The foot meets the ball well before the torso would, so it must be on the line by then.
    astray = math.atan2(abs(way.imag), max(way.real - style.lead, 0) + SOFTNESS)
    round_the_ball = abs(off) + tangent
    onto_the_line = (1 + style.curl) * astray if way.real > 0 else math.inf
    bearing = math.copysign(min(round_the_ball, onto_the_line), off)
    nearness = within(2 - distance / style.near, 0, 1)
    turned = style.face_ball * (bearing - off) + style.face_aim * within(off, -1, 1)
    error = wrapped(bearing - nearness * turned - line.heading)

    turning = min(max(astray, abs(off)) / style.slow_angle, 1)
    pace = (1 - turning) * style.pace * limits.forward
    pace += turning * style.turn_pace * limits.agile_speed
    spare = max((distance - 2 * style.clearance) * size - style.lag * abs(line.velocity), 0)
    braking = style.braking * min(walk.schedule.column("braking"))
    # Only a slow robot can turn sharply.
    fast = within(1.3 - style.wariness * abs(error), 0, 1) * (limits.forward - limits.agile_speed)
    speed = min(math.sqrt(pace**2 + 2 * braking * spare), limits.agile_speed + fast)
    own = cmath.rect(speed, bearing - line.heading)
    own /= max(1 + nearness * style.side_first * (abs(own.imag) / limits.sideways - 1), 1)
    forward = own.real if own.real > 0 else nearness * own.real
    return forward, nearness * own.imag, style.turn_gain * error
