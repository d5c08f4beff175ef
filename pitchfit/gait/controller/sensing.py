"""Stabilisation's first half: the pendulum adopts a share of what the sensors show."""

import math
from typing import Any

from pitchfit.gait import kinematics
from pitchfit.gait.compiled import inner
from pitchfit.gait.controller.state import (
    ANGLES,
    GYRO,
    ORIENTATION,
    POSITION,
    SETTLE_TIME,
    STANDING,
    side_of,
)
from pitchfit.gait.rotations import (
    add,
    from_angles,
    rotate,
    subtract,
    to_angles,
    turn,
    vector,
    within,
)

HEADING_GAIN, LARGEST_HEADING_ERROR = 1.5, 0.35
FACING_TIME, MEAN_TIME = 0.2, 0.25


@inner
def sense(s: Any, p: Any, legs: Any, senses: Any) -> None:
    """Compare the senses with the pendulum as it was when they were made, and correct it."""
    o = ORIENTATION
    s.roll, s.pitch, yaw = to_angles((senses[o], senses[o + 1], senses[o + 2], senses[o + 3]))
    s.roll_rate, s.pitch_rate = senses[GYRO], senses[GYRO + 1]
    probe = (s.com[0], s.com[1], s.com[2] + p.probe_height)
    last = s.last_tilt
    orientation = from_angles(s.roll, s.pitch, yaw)
    swept = subtract(
        rotate(orientation, probe), rotate((last[0], last[1], last[2], last[3]), probe)
    )
    moved = add(subtract(vector(senses), vector(s.last_position)), swept)
    for k in range(3):
        s.last_position[k] = senses[POSITION + k]
    for k in range(4):
        last[k] = orientation[k]
    if s.mode == STANDING:
        s.heading = s.facing = yaw
    if s.age < SETTLE_TIME:
        return
    # The torso twists to and fro with each step; the frame follows only its mean.
    s.facing += s.turn_rate * s.cycle
    s.twist = _wrapped(yaw - s.facing)
    s.facing += s.twist * s.cycle / FACING_TIME
    vx, vy = turn(moved[0] / s.cycle, moved[1] / s.cycle, -s.facing)
    s.velocity[0], s.velocity[1] = vx, vy
    for k in range(2):
        s.mean_velocity[k] += (s.velocity[k] - s.mean_velocity[k]) * s.cycle / MEAN_TIME
        s.mean_command[k] += (s.command[k] - s.mean_command[k]) * s.cycle / MEAN_TIME
    if s.mode == STANDING:
        return
    error = within(_wrapped(s.heading - s.facing), LARGEST_HEADING_ERROR)
    s.heading = s.facing + error + s.command[2] * s.cycle
    s.turn_rate = s.command[2] + HEADING_GAIN * error

    then = s.lag - 1
    support = int(s.past_support[then])
    leg = legs[support]
    angles = leg.later
    for j in range(6):
        angles[j] = senses[ANGLES + leg.joint[j]]
    tilt = from_angles(s.roll, s.pitch, s.twist)
    offset = rotate(tilt, subtract(vector(s.com), kinematics.forward(leg, angles)[0]))
    s.excess_speed = vx - (1 - p.stride_share) * s.command[0] - s.past_vx[then]
    dx = p.trust_x * (offset[0] - p.pivot_ahead - s.past_x[then])
    dy = p.trust_y * (offset[1] + side_of(support) * p.pivot_inset - s.past_y[then])
    dvx, dvy = p.trust_vx * s.excess_speed, p.trust_vy * (vy - s.past_vy[then])
    if support != s.support:
        dx = dy = 0.0
    s.x, s.y, s.vx, s.vy = s.x + dx, s.y + dy, s.vx + dvx, s.vy + dvy
    for age in range(s.lag):
        s.past_x[age] += dx
        s.past_y[age] += dy
        s.past_vx[age] += dvx
        s.past_vy[age] += dvy


@inner
def _wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@inner
def remember(s: Any) -> None:
    """Keep the pendulum's state until the senses that show it arrive."""
    _push(s.past_x, s.x)
    _push(s.past_y, s.y)
    _push(s.past_vx, s.vx)
    _push(s.past_vy, s.vy)
    _push(s.past_support, float(s.support))


@inner
def _push(past: Any, now: float) -> None:
    for age in range(len(past) - 1, 0, -1):
        past[age] = past[age - 1]
    past[0] = now
