"""Steering round the ball, and round other robots by where they will be."""

import cmath
import math

import numpy as np

from pitchfit.agent.soccer.config import Tactics
from pitchfit.agent.soccer.racing import Runner, gained
from pitchfit.agent.soccer.world import World, flat
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.config import Swerving
from pitchfit.gait.skills.diving import Dive
from pitchfit.gait.skills.dribbling import Dribble
from pitchfit.gait.skills.kicking import Shot
from pitchfit.gait.skills.mover import GoTo, Intent, Mover
from pitchfit.gait.skills.steering import Course

IMMINENT_SECONDS = 1.3
RIGHT_OF_WAY = 1.6
"""It holds its course from this near to the ball, where it may (m)."""
_TIMES = np.arange(0.2, 2.7, 0.25)
_TURNS = np.exp(1j * np.array([0, 0.2, -0.2, 0.45, -0.45, 0.8, -0.8, 1.3, -1.3, 1.9, -1.9]))
_CHOICES = np.concatenate([_TURNS, 0.7 * _TURNS, 0.4 * _TURNS, [0]])
"""As factors of the wanted velocity, which is the first."""
_DODGES = np.exp(2j * np.pi * np.arange(8) / 8)


def round_others(world: World, mover: Mover, intent: Intent, tactics: Tactics) -> Intent:
    """`intent`, or a swerve if that would run into something."""
    if isinstance(intent, Dive) or (isinstance(intent, tuple) and intent != STAND):
        return intent
    if tactics.contact_speed and isinstance(intent, Shot | Dribble) and _has_right_of_way(world):
        return intent
    walk, steering, course = mover.walker.config, mover.skills.steering, world.course
    size = walk.robot.standing_height
    if isinstance(intent, Shot) and abs(flat(intent.ball) - course.place) > 2.5 * steering.run_up:
        intent = _past_the_ball(course, intent, steering.clearance)
    way = _goal(intent, course) - course.place
    speed = min(walk.limits.forward, math.sqrt(2 * steering.braking * abs(way)))
    # Robots that it meets only once it is there count for less, or it would never contest a ball.
    room = tactics.elbow_room * size
    far = _TIMES * max(abs(course.velocity), speed / 2) < abs(way) - room
    least = min(tactics.give_way * size, room)
    is_at_the_ball = not isinstance(intent, GoTo | tuple)
    rooms = np.where(
        far, room, least * (_TIMES < IMMINENT_SECONDS) if is_at_the_ball else room * bool(least)
    )
    wanted = cmath.rect(speed, cmath.phase(way))
    if abs(way) < 4 * size and is_at_the_ball:
        wanted = course.velocity
    tracks = _tracks(world, Runner.of(walk))
    velocity = swerve(course, wanted, tracks, size, rooms, mover.skills.swerving)
    if velocity is None:
        return intent
    # The place for which it would have to start braking now, at that speed.
    ahead = max(abs(velocity) / (2 * steering.braking), 1 / steering.gain) + steering.lag
    return GoTo(course.place + velocity * ahead, world.heading)


def safe_speed(world: World, size: float, contact_speed: float | None) -> float:
    """From which it could slow to `contact_speed` before it met an opponent that is in its way."""
    if contact_speed is None:
        return math.inf
    ways = [
        (each.place - world.place) * cmath.rect(1 / size, -world.heading) for each in world.rivals
    ]
    gaps = [max(abs(way) - 1, 0) for way in ways if way.real > 0 and abs(way.imag) < 0.9]
    return size * (contact_speed + min(gaps, default=math.inf))


def _has_right_of_way(world: World) -> bool:
    """Where charging is a foul, it is called against the robot that is further from the ball."""
    ball = flat(world.ball.position) if world.ball else complex(math.inf)
    own = abs(ball - world.place)
    return own < RIGHT_OF_WAY and all(abs(ball - each.place) > own - 0.1 for each in world.rivals)


def _tracks(world: World, runner: Runner) -> np.ndarray:
    """A row for each robot, as it is going; and one for each opponent that may run for the ball."""
    tracks = [each.place + each.velocity * _TIMES for each in world.others]
    if world.ball and world.mode == "play_on":
        rest = flat(world.ball.rest())
        far = (each for each in world.rivals if abs(rest - each.place) > 8 * runner.size)
        tracks += [runner.track(each, rest, _TIMES) for each in far]
    return np.array(tracks)


def _goal(intent: Intent, course: Course) -> complex:
    if isinstance(intent, Shot):
        return flat(intent.ball)
    if isinstance(intent, Dribble):
        return intent.ball
    return intent.place if isinstance(intent, GoTo) else course.place


def _past_the_ball(course: Course, shot: Shot, clearance: float) -> Shot | GoTo:
    """From in front of the ball it aims wide early, since a run cannot swerve at the last."""
    place = course.seen_from(flat(shot.ball), shot.direction).place
    if place.real < 2 * abs(place.imag):
        return shot
    wide = clearance * complex(-1, math.copysign(2.5, place.imag))
    return GoTo(flat(shot.ball) + wide * cmath.rect(1, shot.direction))


def swerve(
    course: Course,
    wanted: complex,
    tracks: np.ndarray,
    size: float,
    rooms: np.ndarray,
    style: Swerving,
) -> complex | None:
    """A velocity that keeps clear of the others' `tracks`, or None if `wanted` does.

    `rooms` are the distances to keep at each of `_TIMES`.
    """
    if not (tracks.size and rooms.any()):
        return None
    choices = np.concatenate([wanted * _CHOICES, size * _DODGES])
    change = (choices - course.velocity)[:, None]
    own = change * cmath.rect(1, -course.heading)
    rates = np.where(own.real < 0, style.braking, style.veering)
    needed = np.hypot(own.real / rates, own.imag / style.veering) / size + 1e-9
    paths = course.place + course.velocity * _TIMES + change * gained(_TIMES, needed)
    gaps = np.abs(paths[:, None] - tracks).min(axis=1)
    # What is further off in time is less sure.
    closeness = np.maximum(1 - gaps / (rooms + 1e-9), 0) / (1 + _TIMES / 2)
    # The mean tells the choices apart when it is too close already.
    danger = closeness.max(axis=1) + closeness[:, rooms > 0].mean(axis=1)
    best = int(np.argmin(style.dread * danger + np.abs(choices - wanted) / max(abs(wanted), size)))
    return complex(choices[best]) if danger[best] < danger[0] else None
