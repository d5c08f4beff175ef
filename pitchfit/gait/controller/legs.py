"""The legs' angles: the supporting leg by inverse kinematics, the swinging leg in joint space."""

import math
from typing import Any

from pitchfit.gait import kinematics, pendulum, swing
from pitchfit.gait.compiled import inner
from pitchfit.gait.controller.cartesian import swing_foot
from pitchfit.gait.controller.state import (
    STEPPING,
)
from pitchfit.gait.rotations import (
    Quaternion,
    add,
    clip,
    from_angles,
    inverse,
    multiply,
    rotate,
    turn,
    vector,
)

STANDING_GAIN = 0.6


@inner
def _reach(
    s: Any,
    p: Any,
    leg: Any,
    mass: tuple[float, float, float],
    foot: tuple[float, float, float],
    torso: Quaternion,
    angles: Any,
    iterations: int,
) -> None:
    """Angles for `mass` (from the pivot; z from its usual height) over `foot` (three angles)."""
    side = math.copysign(1.0, leg.offset[0, 1])
    ankle = (
        -mass[0] - p.pivot_ahead,
        -mass[1] + side * p.pivot_inset,
        -mass[2] - s.drop + p.crouch,
    )
    position = add(vector(s.com), rotate(inverse(torso), ankle))
    # For hips that cannot turn inward.
    splay = side * p.splay * abs(s.turn_rate) * p.period / 2
    rotation = multiply(inverse(torso), from_angles(foot[0], foot[1], foot[2] + splay))
    kinematics.solve(leg, position, rotation, angles, iterations)
    kinematics.keep_near_limits(leg, angles)


@inner
def _support_shape(s: Any, p: Any, leg: Any, phase: float) -> tuple[float, float, float]:
    """The foot's pitch from heel strike to toe off, and the shift of the mass forward and up."""
    pitch = p.toe_off * swing.ease(phase * 1.25 - 0.5) - p.heel_strike * swing.ease(1 - 3 * phase)
    pitch *= clip(s.command[0] / 0.5, 0.0, 1.0)
    forward, up = kinematics.rolled_ankle(leg, pitch)
    angle = 2 * math.pi * phase
    bounce = p.bounce_sine * math.sin(angle) + p.bounce_cosine * (math.cos(angle) - 1)
    return pitch, -forward, bounce + p.push_off * phase * phase - up


@inner
def supporting_leg(s: Any, p: Any, legs: Any, index: int, x: float, y: float, yaw: float) -> None:
    leg = legs[index]
    roll, pitch = s.roll, s.pitch - p.lean
    # Standing needs no tuned feedback: two feet hold it, and a push starts it stepping.
    active = 1.0 if s.mode == STEPPING else 0.0
    torso_roll = -active * (p.hip_roll_gain * roll + p.hip_roll_damping * s.roll_rate)
    torso_pitch = -active * (p.hip_pitch_gain * pitch + p.hip_pitch_damping * s.pitch_rate)
    torso = from_angles(torso_roll, p.lean + torso_pitch, -active * p.hip_yaw_gain * s.twist)
    foot_roll = active * p.ankle_roll_gain * roll
    foot_pitch = active * (p.ankle_pitch_gain * pitch + p.ankle_speed_gain * s.excess_speed)
    foot_pitch += (1 - active) * (STANDING_GAIN * pitch + p.standing_damping * s.pitch_rate)
    later = leg.later
    for ahead in range(2):
        time = ahead * s.cycle
        rolled, dx, dz = _support_shape(s, p, leg, s.phase + time / p.period)
        mass = (x + s.vx * time + active * dx, y + s.vy * time, active * dz)
        foot = (foot_roll, foot_pitch + active * rolled, yaw - active * s.turn_rate * time)
        _reach(s, p, leg, mass, foot, torso, later if ahead else leg.solution, 3 - 2 * ahead)
        for j in range(6 * (1 - ahead)):
            later[j] = leg.solution[j]
    fade = math.exp(-s.cycle / 0.05)
    for j in range(6):
        leg.speed[j] = (later[j] - leg.solution[j]) / s.cycle
        # What feedback makes of a leg changes as it lands: the difference fades, and never jumps.
        if math.isnan(leg.jump[j]):
            leg.jump[j] = leg.first_angle[j] + leg.speed[j] * s.phase * p.period - leg.solution[j]
        leg.jump[j] *= fade
        leg.angle[j] = leg.solution[j] + leg.jump[j]


@inner
def swinging_leg(s: Any, p: Any, leg: Any) -> None:
    """A cubic for each joint from lift-off to the landing pose, and an arch to clear the ground."""
    omega = pendulum.frequency(p.com_height)
    left = (1 - s.phase) * p.period
    x, vx = pendulum.advance(s.x, s.vx, omega, left)
    y, vy = pendulum.advance(s.y, s.vy, omega, left)
    x, y = turn(x - s.other_x, y - s.other_y, -s.turn_rate * left)
    pitch = p.lean + p.level_pitch * (s.pitch - p.lean)
    torso = from_angles(p.level_roll * s.roll, pitch, p.level_yaw * s.twist)
    rolled, dx, dz = _support_shape(s, p, leg, 0.0)
    foot = (0.0, rolled, s.other_yaw)
    later = leg.later
    for ahead in range(2):
        time = ahead * s.cycle
        mass = (x + dx + vx * time, y + vy * time, dz - p.landing_height)
        _reach(s, p, leg, mass, foot, torso, later if ahead else leg.solution, 3 - 2 * ahead)
        for j in range(6 * (1 - ahead)):
            later[j] = leg.solution[j]
    if p.cartesian_swing > 0.5:
        swing_foot(s, p, leg)
        return
    next_phase = s.phase + s.cycle / p.period
    arch, next_arch = swing.arch(s.phase, p.lift_peak), swing.arch(next_phase, p.lift_peak)
    shapes = leg.lift_shapes
    for j in range(6):
        start, end = leg.first_angle[j], leg.solution[j]
        leaving = p.leaving_speed * leg.first_speed[j] * p.period
        landing = p.landing_speed * (later[j] - end) / s.cycle * p.period
        lift = p.lift_forward * shapes[0, j] + p.lift * shapes[1, j] + p.lift_pitch * shapes[2, j]
        leg.angle[j] = swing.hermite(start, leaving, end, landing, s.phase) + lift * arch
        then = swing.hermite(start, leaving, end, landing, next_phase) + lift * next_arch
        leg.speed[j] = (then - leg.angle[j]) / s.cycle
