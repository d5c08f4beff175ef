"""Steering round the ball, and round other robots by where they will be."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from pitchfit.agent.soccer.world import Mobile, World, flat
from pitchfit.gait.skills.kicking import Shot
from pitchfit.gait.skills.mover import GoTo, Intent, Mover
from pitchfit.gait.skills.steering import Course

SWERVE = 1.6
"""How quickly a running robot can change its velocity, in standing heights a second squared."""
_TIMES = np.arange(0.2, 2.7, 0.3)
_TURNS = np.exp(1j * np.array([0, 0.2, -0.2, 0.45, -0.45, 0.8, -0.8, 1.3, -1.3, 1.9, -1.9]))
_CHOICES = np.concatenate([_TURNS, 0.4 * _TURNS, [0]])
"""As factors of the wanted velocity, which is the first."""
_DREAD = 9.0
"""What a sure and immediate collision costs, where standing still costs 1."""


def round_others(
    world: World, mover: Mover, senses: np.ndarray, intent: Intent, elbow_room: float
) -> Intent:
    """`intent`, or a swerve if that would run into something. A kick's last metres are kept to."""
    if isinstance(intent, tuple):
        return intent
    walk, steering = mover.walker.config, mover.skills.steering
    course, size = Course.of(mover.walker, senses), walk.robot.standing_height
    if isinstance(intent, Shot):
        if abs(flat(intent.ball) - course.place) < 2.5 * steering.run_up:
            return intent
        intent = _past_the_ball(course, intent, steering.clearance)
    goal = flat(intent.ball) if isinstance(intent, Shot) else intent.place
    distance = abs(goal - course.place)
    speed = min(walk.limits.forward, math.sqrt(2 * steering.braking * distance))
    velocity = swerve(course, goal, speed, world.others, size, elbow_room * size)
    if velocity is None:
        return intent
    # The place for which it would have to start braking now, at that speed.
    return GoTo(course.place + velocity * abs(velocity) / (2 * steering.braking), world.heading)


def _past_the_ball(course: Course, shot: Shot, clearance: float) -> Shot | GoTo:
    """From in front of the ball it aims wide early, since a run cannot swerve at the last."""
    ball, along = flat(shot.ball), cmath.rect(1, shot.direction)
    place = (course.place - ball) / along
    if place.real < 2 * abs(place.imag):
        return shot
    return GoTo(ball + along * clearance * complex(-1, math.copysign(2.5, place.imag)))


def swerve(
    course: Course, goal: complex, speed: float, others: Sequence[Mobile], size: float, room: float
) -> complex | None:
    """A velocity that keeps `room` from the others, or None if the way to `goal` is clear.

    Robots that it meets only once it is there do not count, or it would never contest a ball.
    """
    way = goal - course.place
    times = _TIMES[_TIMES * max(abs(course.velocity), speed / 2) < abs(way) - room]
    if not (others and times.size and room):
        return None
    choices = speed * way / abs(way) * _CHOICES
    change = (choices - course.velocity)[:, None]
    needed = np.abs(change) / (SWERVE * size) + 1e-9
    changing = np.minimum(times, needed)
    paths = course.velocity * times + change * (times - changing + changing**2 / needed / 2)
    theirs = np.array([each.place - course.place + each.velocity * times for each in others])
    gaps = np.abs(paths[:, None] - theirs).min(axis=1)
    # What is further off in time is less sure.
    danger = (np.maximum(1 - gaps / room, 0) / (1 + times / 2)).max(axis=1)
    if not danger[0]:
        return None
    best = int(np.argmin(_DREAD * danger + np.abs(_CHOICES - 1)))
    return complex(choices[best]) if best else None
