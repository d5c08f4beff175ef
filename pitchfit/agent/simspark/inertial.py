"""One cycle of dead reckoning from the gyro and the accelerometer, and what the feet feel."""

import math
from typing import Any

import numpy as np

from pitchfit.gait import kinematics
from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION
from pitchfit.gait.pendulum import GRAVITY
from pitchfit.gait.rotations import Quaternion, add, multiply, rotate, subtract, vector
from pitchfit.servers.simspark import protocol

LEAD_TIME, EASING_TIME = 0.1, 1.0
STILL_RATE, STILL_ACCELERATION = 0.02, 0.05
_ACCELERATION, _CONTACT = protocol.ACCELERATION, protocol.LEFT_CONTACT

STATE = np.dtype(
    [("cycle", float), ("orientation", float, 4)]
    # The accelerometer is a cycle late, and so are these two. `lead` is the velocity, smoothed.
    + [(name, float, 3) for name in ("position", "velocity", "lead")]
    # The part of the corrections that the gait has yet to be shown.
    + [("withheld", float, 3)]
    # Each ankle's pose, from the torso along the world's axes; the contact point, likewise.
    + [("ankles", float, (2, 7)), ("contact_velocity", float, 3), ("contact_height", float)]
    + [("touching", np.int64)]
    # Sums since the last correction: the contact point should neither move nor leave the ground.
    + [("slip", float, 3), ("height", float), ("contacts", np.int64), ("still", np.int64)]
)


@cached
def reckon(states: Any, legs: Any, readings: Any, senses: Any) -> None:
    """Fill in the pose and the gyro of `senses`, whose joint angles are there already."""
    s = states[0]
    h = s.cycle
    before = _quaternion(s.orientation, 0)
    felt = vector(readings[_ACCELERATION:])
    acceleration = subtract(rotate(before, felt), (0.0, 0.0, GRAVITY))
    # The server's own update, q (1, h w / 2) normalised. The exact exponential would drift from it.
    after = multiply(before, (1.0, h / 2 * readings[0], h / 2 * readings[1], h / 2 * readings[2]))
    length = math.sqrt(after[0] ** 2 + after[1] ** 2 + after[2] ** 2 + after[3] ** 2)
    for k in range(4):
        s.orientation[k] = senses[ORIENTATION + k] = after[k] / length
    for k in range(3):
        s.velocity[k] += h * acceleration[k]
        s.position[k] += h * s.velocity[k]
        s.lead[k] += (s.velocity[k] - s.lead[k]) * h / LEAD_TIME
        s.withheld[k] *= 1 - h / EASING_TIME
        s.slip[k] += s.touching * (s.velocity[k] + s.contact_velocity[k])
        senses[k] = s.position[k] + h * s.lead[k] - s.withheld[k]
        senses[GYRO + k] = readings[k]
    s.height += s.touching * (s.position[2] + s.contact_height)
    s.contacts += s.touching
    rate = abs(readings[0]) + abs(readings[1]) + abs(readings[2])
    weight = math.sqrt(felt[0] ** 2 + felt[1] ** 2 + felt[2] ** 2)
    is_still = rate < STILL_RATE and abs(weight - GRAVITY) < STILL_ACCELERATION
    s.still = s.still + 1 if is_still else 0
    _feel(s, legs, readings, senses)


@inner
def _feel(s: Any, legs: Any, readings: Any, senses: Any) -> None:
    """Follow the point of contact of the foot that bears more."""
    torso = _quaternion(s.orientation, 0)
    bearing = 0 if readings[_CONTACT + 3] > readings[_CONTACT + 7] else 1
    contact = readings[_CONTACT + 4 * bearing :]
    s.touching = 1 if contact[3] > 0 else 0
    for index in range(2):
        leg, ankle = legs[index], s.ankles[index]
        for j in range(6):
            leg.angle[j] = senses[ANGLES + leg.joint[j]]
        position, rotation = kinematics.forward(leg, leg.angle)
        position, rotation = rotate(torso, position), multiply(torso, rotation)
        if index == bearing:
            point = (contact[0] + (leg.toe - leg.heel) / 2, contact[1], -leg.sole)
            now = add(position, rotate(rotation, point))
            then = add(vector(ankle), rotate(_quaternion(ankle, 3), point))
            s.contact_height = now[2]
            for k in range(3):
                s.contact_velocity[k] = (now[k] - then[k]) / s.cycle
        for k in range(3):
            ankle[k] = position[k]
        for k in range(4):
            ankle[3 + k] = rotation[k]


@inner
def _quaternion(array: Any, first: int) -> Quaternion:
    return array[first], array[first + 1], array[first + 2], array[first + 3]
