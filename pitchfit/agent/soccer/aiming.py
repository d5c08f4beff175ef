"""Kicking to a chosen place, by inverting a kick's measured launches and the ball's model."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pitchfit.agent.soccer.percept import Pitch
from pitchfit.ball import kick_aim
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.simulate import bound
from pitchfit.ball.state import SIZE, Array, X, Y
from pitchfit.gait.skills.config import Kick, Skills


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
    state = np.zeros(SIZE)
    kick_aim.launch(ball.setup, launch_table(kick), float(direction), float(power), state)
    state[[X, Y]] += origin.real, origin.imag
    return Ball(ball, state)


def launch_table(kick: Kick) -> Array:
    """As `pitchfit.ball.kick_aim` takes it."""
    rows = [(each.power, each.speed, each.rise, each.spin, *each.carry) for each in kick.launches]
    return np.append(len(rows), rows)


def aim(
    ball: BallConfig, skills: Skills, name: str, origin: complex, target: complex, past: float = 0.0
) -> Aim:
    """To pass through `target` and stop `past` it, or come as near to that as this kick can."""
    way, launches = complex(target - origin), launch_table(skills.all_kicks[name])
    direction, power, reach, height = bound(kick_aim.aim_kick, ball.physics)(
        ball.packed, ball.setup, launches, way.real, way.imag, float(past)
    )
    return Aim(name, direction, power, reach, height + ball.floor)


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
