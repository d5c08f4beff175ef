"""Kicking to a chosen place, by inverting a kick's measured launches and the ball's model."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from pitchfit.agent.soccer.percept import Pitch
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.gait.skills.config import Kick, Skills

_TIMES = np.r_[np.arange(0, 3, 0.1), np.arange(3, 12, 0.5), 60.0]
LARGEST_BEND = 0.5
"""Between a ball's launch and its bearing at rest (rad)."""


@dataclass(frozen=True)
class Aim:
    kick: str
    direction: float
    """Of the launch, which a ball that bends does not keep."""
    power: float
    reach: float
    """The distance at which the ball is predicted to stop."""
    height: float
    """As it passes the target."""


def launched(ball: BallConfig, kick: Kick, origin: complex, direction: float, power: float) -> Ball:
    rows = ((each.power, each.speed, each.rise, each.spin, *each.carry) for each in kick.launches)
    powers, *columns = zip(*rows, strict=True)
    speed, rise, spin, ahead, up = (float(np.interp(power, powers, each)) for each in columns)
    along, start = cmath.rect(speed, direction), origin + cmath.rect(ahead, direction)
    turning = 1j * along * spin / ball.radius
    position = (start.real, start.imag, ball.floor + ball.rest_height + up)
    velocity = (along.real, along.imag, rise)
    return Ball.moving(ball, position, velocity, (turning.real, turning.imag, 0.0))


def aim(
    ball: BallConfig, skills: Skills, name: str, origin: complex, target: complex, past: float = 0.0
) -> Aim:
    """To pass through `target` and stop `past` it, or come as near to that as this kick can."""
    kick, (distance, bearing) = skills.all_kicks[name], cmath.polar(target - origin)

    def follow(direction: float, power: float) -> tuple[float, float, float]:
        """The reach; and the angle from the target and the height, at the target's distance."""
        path = launched(ball, kick, origin, direction, power).path(_TIMES)
        way = (path[:, 0] + 1j * path[:, 1] - origin) * cmath.rect(1, -bearing)
        gone = np.abs(way)
        there = complex(np.interp(max(distance, ball.radius), gone, way))
        return gone[-1], cmath.phase(there), float(np.interp(distance, gone, path[:, 2]))

    weakest, power, direction = kick.launches[0].power, kick.launches[-1].power, bearing
    strongest, wanted = power, distance + past
    for _ in range(3 if weakest < strongest else 1):
        power = _root(lambda p, d=direction: follow(d, p)[0] - wanted, weakest, strongest)
        span = bearing - LARGEST_BEND, bearing + LARGEST_BEND
        direction = _root(lambda d, p=power: follow(d, p)[1], *span)
    reach, _, height = follow(direction, power)
    return Aim(name, direction, power, float(reach), height)


def _root(rising: Callable[..., float], low: float, high: float) -> float:
    """Where a rising function is zero, or the nearer end."""
    if low == high or rising(low) >= 0:
        return low
    return high if rising(high) <= 0 else float(brentq(rising, low, high, xtol=1e-3))


def usable(skills: Skills) -> list[str]:
    """The calibrated kicks from the walk; without one, the standing kicks."""
    walking = [name for name, kick in skills.kicks.items() if kick.launches]
    return walking or [name for name, kick in skills.standing_kicks.items() if kick.launches]


def best_pass(ball: BallConfig, skills: Skills, origin: complex, target: complex) -> Aim:
    """The kick that is expected to stop nearest to `target`."""

    def expected_miss(each: Aim) -> float:
        spread = skills.all_kicks[each.kick].spread
        scatter = each.reach * math.hypot(spread.distance_sd, spread.direction_sd) if spread else 0
        return math.hypot(each.reach - abs(target - origin), scatter)

    return min((aim(ball, skills, n, origin, target) for n in usable(skills)), key=expected_miss)


def best_shot(
    ball: BallConfig, skills: Skills, pitch: Pitch, origin: complex, overrun: float
) -> tuple[Aim, float]:
    """The kick likeliest to reach the goal between its posts, and that chance."""
    mouth = pitch.goal_width / 2 - 2 * ball.radius
    left, right = (complex(pitch.length / 2, y) - origin for y in (mouth, -mouth))
    half = abs(cmath.phase(left / right)) / 2
    # The point of the goal line that halves the angle between the posts.
    way = (left * abs(right) + right * abs(left)) / (abs(left) + abs(right))

    def chance(each: Aim) -> float:
        spread = skills.all_kicks[each.kick].spread
        if each.height > pitch.goal_height - 2 * ball.radius:
            return 0.0
        spare = each.reach - abs(way) - overrun
        if spread is None:
            return float(spare > 0)
        far = (1 + math.erf(spare / max(math.sqrt(2) * spread.distance_sd * each.reach, 1e-6))) / 2
        return far * math.erf(half / max(math.sqrt(2) * spread.direction_sd, 1e-6))

    shots = [aim(ball, skills, n, origin, origin + way, math.inf) for n in usable(skills)]
    # Of kicks that are about as sure, the hardest leaves a goalkeeper the least time.
    best = max(shots, key=lambda each: (round(chance(each), 1), each.reach))
    return best, chance(best)
