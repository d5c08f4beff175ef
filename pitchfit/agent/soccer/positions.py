"""Where a player stands when it is not playing the ball, and where the rules let it be."""

import cmath
import math
from collections.abc import Collection

import numpy as np

from pitchfit.agent.soccer.config import Behaviour, Tactics
from pitchfit.agent.soccer.percept import PASS_DISTANCE, Pitch
from pitchfit.agent.soccer.radio import Call
from pitchfit.agent.soccer.roles import LAST_RESORT
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.prediction import Ball
from pitchfit.gait.skills.steering import within

_TIMES = np.arange(0, 10, 0.2)


def station(
    world: World, ball: Ball, behaviour: Behaviour, tactics: Tactics, unum: int, size: float
) -> complex:
    pitch, margin = world.pitch, tactics.rule_margin * size
    if behaviour.do == "guard":
        return _guard(pitch, ball, tactics.keeper_depth * size)
    home, share = tactics.home_of(unum), pitch.share(flat(ball.at(1.0)))
    x, y = (behaviour.home * home[k] + behaviour.ball[k] * share[k] for k in range(2))
    place = pitch.point((within(x + behaviour.ahead, -1, behaviour.up_to), within(y, -0.95, 0.95)))
    place = _outside(place, flat(ball.position), tactics.room * size)
    # A third player in the goal area is sent off the field.
    return complex(max(place.real, pitch.goal_area[0] + margin - pitch.length / 2), place.imag)


def back_up(
    world: World, ball: Ball, calls: Collection[Call], heights: float, size: float
) -> complex | None:
    """Where the next kick will end: the attacker's if it has the ball, or else the opponents'.

    None if another player is nearer to the ball, and so does this.
    """
    there, half, distance = flat(ball.rest()), world.pitch.length / 2, heights * size
    free = (each for each in calls if not each.attacking and each.unum != 1)
    if any(abs(there - each.place) < abs(there - world.place) for each in free):
        return None
    ours = min((each.bid for each in calls if each.attacking), default=math.inf)
    theirs = min((abs(there - each.place) for each in world.rivals), default=LAST_RESORT)
    # Cover is given up only for a clear lead, and is taken up for a tussle in its own half.
    is_ahead, is_at_risk = world.place.real > there.real, there.real < 0 and theirs < 2 * size
    lead = -2 * size if is_ahead and not is_at_risk else 3 * size
    is_ours = ours + lead < theirs if world.mode == "play_on" else world.mode.startswith("our_")
    if is_ours:
        way = half - there
        aside = math.copysign(0.45, cmath.phase((world.place - there) * way.conjugate()))
        return there + cmath.rect(min(0.75 * distance, 0.6 * abs(way)), cmath.phase(way) + aside)
    way = -half - there
    return there + cmath.rect(min(distance, 0.7 * abs(way)), cmath.phase(way))


def way_out(world: World, ball: Ball, seconds: float, size: float) -> complex | None:
    """Just inside the line that the ball crosses in that time. Beyond it stand the goals' nets."""
    if world.mode != "play_on" or abs(flat(ball.at(seconds) - ball.position)) < size:
        return None
    half = np.array([world.pitch.length, world.pitch.width]) / 2
    path = ball.path(np.linspace(0, seconds, 20))[:, :2]
    is_out = (np.abs(path) > half + ball.config.radius).any(axis=1)
    return flat(np.clip(path[is_out.argmax()], size - half, half - size)) if is_out.any() else None


def _guard(pitch: Pitch, ball: Ball, depth: float) -> complex:
    """Where a shot will pass; otherwise between the ball and the goal."""
    goal, mouth = complex(-pitch.length / 2, 0), pitch.goal_width / 2
    path = ball.path(_TIMES.tolist())
    if path[0, 0] > goal.real + depth > path[-1, 0]:
        y = float(np.interp(-goal.real - depth, -path[:, 0], path[:, 1]))
        if abs(y) < mouth + depth:
            return goal + complex(depth, y)
    way = flat(path[0]) - goal
    return goal + complex(depth, within(way.imag * 2 * depth / max(way.real, depth), -mouth, mouth))


def barred_radius(world: World) -> float:
    """How far from the ball the rules keep it."""
    if world.mode in ("their_free_kick", "their_kick_off"):
        return world.pitch.circle
    return PASS_DISTANCE if world.mode == "their_pass" else 0.0


def lawful(world: World, place: complex, margin: float) -> complex:
    """The nearest place to `place` that the play mode allows."""
    pitch = world.pitch
    if world.mode in ("our_kick_off", "their_kick_off"):
        place = complex(min(place.real, -margin), place.imag)
    if world.mode == "their_kick_off":
        return _outside(place, 0j, pitch.circle + margin)
    if (radius := barred_radius(world)) and world.ball:
        return _outside(place, flat(world.ball.position), radius + margin)
    if world.mode == "their_goal_kick":
        return complex(min(place.real, pitch.length / 2 - pitch.goal_area[0] - margin), place.imag)
    return place


def waypoint(start: complex, end: complex, centre: complex, radius: float) -> complex:
    """`end`, or a point on the way round the circle if the straight line would cross it."""
    way, inward = end - start, centre - start
    along = (inward / way).real if way else 0.0
    if not 0 < along < 1 or abs(start + along * way - centre) >= radius:
        return end
    side = 1 if (way / inward).imag >= 0 else -1
    turn = np.arcsin(min(radius / abs(inward), 1.0))
    return start + cmath.rect(abs(way), cmath.phase(inward) + side * turn)


def _outside(place: complex, centre: complex, radius: float) -> complex:
    if abs(place - centre) >= radius:
        return place
    return centre + cmath.rect(radius, cmath.phase(place - centre) if place != centre else cmath.pi)
