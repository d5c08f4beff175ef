"""One control cycle of the walk: senses and a velocity in, joint commands out.

Everything horizontal is in the torso's heading frame, measured from the pendulum's pivot. The
pendulum runs on by its own law, and adopts a share of what the sensors show; each foot is then
put where it brings the capture point back to the orbit of the stride (s_x, s_y, s_theta).
"""

import math
from typing import Any

import numpy as np

from pitchfit.gait import kinematics, pendulum, swing
from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.parameters import VALUES
from pitchfit.gait.rotations import (
    Quaternion,
    add,
    clip,
    from_angles,
    inverse,
    multiply,
    rotate,
    subtract,
    to_angles,
    turn,
    vector,
    within,
)

POSITION, ORIENTATION, GYRO, ANGLES = 0, 3, 7, 10
"""Where each reading starts in `senses`."""
STANDING, SHIFTING, STEPPING = 0, 1, 2

CROUCH_TIME, SETTLE_TIME, SHIFT_TIME = 0.5, 0.9, 0.08
SIDE_ACCELERATION, TURN_ACCELERATION = 1.0, 4.0
HEADING_GAIN, LARGEST_HEADING_ERROR = 1.5, 0.35
FACING_TIME, MEAN_TIME = 0.2, 0.25
LARGEST_SPEED_ERROR, LARGEST_TRIM = 0.3, 0.5
STANDING_GAIN, STANDING_DAMPING = 0.6, 0.08
CAPTURE_MARGIN = 0.055
"""A standing robot steps when its capture point is this far from between its feet (m)."""
LAG = 2
"""Cycles from a command to the senses that show it."""

_SCALARS = (
    *("cycle", "mass", "drop", "age", "phase", "top_speed", "agile_speed"),
    *("side_limit", "turn_limit", "fast_share"),
    *("x", "y", "vx", "vy", "foot_yaw", "other_x", "other_y", "other_yaw"),
    *("roll", "pitch", "roll_rate", "pitch_rate", "excess_speed"),
    *("heading", "facing", "twist", "turn_rate"),
)
STATE = np.dtype(
    [("mode", np.int64), ("support", np.int64), ("com", float, 3), ("command", float, 3)]
    + [(name, float) for name in _SCALARS]
    + [(name, float, 2) for name in ("trim", "mean_velocity", "mean_command", "velocity")]
    + [("last_position", float, 3), ("last_tilt", float, 4), ("history", float, (LAG, 5))]
)


@cached
def control(
    states: Any, legs: Any, joints: Any, schedule: Any, senses: Any, wanted: Any, out: Any
) -> None:
    """Fill `out`, a row a joint: angle, speed, stiffness, damping and torque."""
    s = states[0]
    p = _parameters_at(schedule, s.command[0])
    if s.age == 0:
        _begin(s, p, joints, senses)
    _sense(s, p, legs, senses)
    _follow(s, p, wanted)
    if s.mode == STANDING:
        _stand(s, p, legs[0])
    else:
        _step(s, p, legs)
    _remember(s)
    _supporting_leg(s, p, legs, s.support, s.x, s.y, s.foot_yaw)
    if s.mode == STEPPING:
        _swinging_leg(s, p, legs[1 - s.support])
    else:
        _supporting_leg(s, p, legs, 1 - s.support, s.x - s.other_x, s.y - s.other_y, s.other_yaw)
    _drive(s, p, legs, joints, out)
    s.age += s.cycle


@inner
def _parameters_at(schedule: Any, speed: float) -> Any:
    """`schedule` has a row a speed: the speed, then the parameters."""
    upper = 0
    while upper < len(schedule) - 1 and schedule[upper, 0] < speed:
        upper += 1
    lower = max(upper - 1, 0)
    span = schedule[upper, 0] - schedule[lower, 0]
    share = min((speed - schedule[lower, 0]) / span, 1.0) if span > 0 else 0.0
    values = np.empty(schedule.shape[1] - 1)
    for i in range(len(values)):
        values[i] = (1 - share) * schedule[lower, i + 1] + share * schedule[upper, i + 1]
    return values.view(VALUES)[0]


@inner
def _side(leg: int) -> float:
    return 1.0 - 2.0 * leg


@inner
def _begin(s: Any, p: Any, joints: Any, senses: Any) -> None:
    s.other_y = -2 * _side(s.support) * (p.half_width - p.pivot_inset)
    s.y = s.other_y / 2
    for i in range(len(joints)):
        joints[i].target = senses[ANGLES + i]


@inner
def _sense(s: Any, p: Any, legs: Any, senses: Any) -> None:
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

    then = s.history[LAG - 1]
    support = int(then[4])
    leg = legs[support]
    angles = leg.later
    for j in range(6):
        angles[j] = senses[ANGLES + leg.joint[j]]
    tilt = from_angles(s.roll, s.pitch, s.twist)
    offset = rotate(tilt, subtract(vector(s.com), kinematics.forward(leg, angles)[0]))
    s.excess_speed = vx - (1 - p.stride_share) * s.command[0] - then[2]
    dx = p.trust_x * (offset[0] - p.pivot_ahead - then[0])
    dy = p.trust_y * (offset[1] + _side(support) * p.pivot_inset - then[1])
    dvx, dvy = p.trust_vx * s.excess_speed, p.trust_vy * (vy - then[3])
    if support != s.support:
        dx = dy = 0.0
    s.x, s.y, s.vx, s.vy = s.x + dx, s.y + dy, s.vx + dvx, s.vy + dvy
    for age in range(LAG):
        row = s.history[age]
        row[0], row[1], row[2], row[3] = row[0] + dx, row[1] + dy, row[2] + dvx, row[3] + dvy


@inner
def _wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@inner
def _remember(s: Any) -> None:
    history = s.history
    for age in range(LAG - 1, 0, -1):
        for k in range(5):
            history[age, k] = history[age - 1, k]
    now = history[0]
    now[0], now[1], now[2], now[3], now[4] = s.x, s.y, s.vx, s.vy, s.support


@inner
def _follow(s: Any, p: Any, wanted: Any) -> None:
    """Bring the command toward what is wanted, no faster than the gait can follow."""
    if s.age < SETTLE_TIME:
        return
    command = s.command
    change = wanted[0] - command[0]
    rate = p.acceleration if change * command[0] >= 0 else p.braking
    command[0] += within(change, rate * s.cycle)
    # Side steps and turns that are asked for while still running wait until it has slowed.
    fast = clip((command[0] - s.agile_speed) / max(s.top_speed - s.agile_speed, 1e-9), 0.0, 1.0)
    share = 1 / (1 + fast * (1 / s.fast_share - 1))
    side, turning = within(wanted[1], share * s.side_limit), within(wanted[2], share * s.turn_limit)
    command[1] += within(side - command[1], SIDE_ACCELERATION * s.cycle)
    command[2] += within(turning - command[2], TURN_ACCELERATION * s.cycle)


@inner
def _is_told_to_stand(s: Any) -> bool:
    return abs(s.command[0]) + abs(s.command[1]) + abs(s.command[2]) < 1e-6


@inner
def _stand(s: Any, p: Any, leg: Any) -> None:
    """Bring the mass to rest between the feet, and set off if told to or pushed."""
    omega = pendulum.frequency(s.drop)
    rate = 10.0
    middle = s.other_x / 2 + (leg.toe - leg.heel) / 2 - p.pivot_ahead
    s.vx += (rate * rate * (middle - s.x) - 2 * rate * s.vx) * s.cycle
    s.vy += (rate * rate * (s.other_y / 2 - s.y) - 2 * rate * s.vy) * s.cycle
    s.x, s.y = s.x + s.vx * s.cycle, s.y + s.vy * s.cycle
    s.turn_rate = 0.0
    capture_x = (s.pitch - p.lean) * s.drop / 2 + s.velocity[0] / omega
    capture_y = -s.roll * s.drop / 2 + s.velocity[1] / omega
    pushed = math.hypot(capture_x, capture_y / 1.5) > CAPTURE_MARGIN
    if s.age < SETTLE_TIME or (_is_told_to_stand(s) and not pushed):
        return
    # The foot on the side that it is to go, or is falling, pushes the weight off and steps first.
    toward = capture_y if pushed else s.command[1] + s.command[2]
    if toward * _side(s.support) < 0:
        _change_support(s)
    s.mode, s.phase = SHIFTING, 1 - SHIFT_TIME / p.period
    if pushed:
        s.vx, s.vy, s.phase = s.velocity[0], s.velocity[1], 1 - s.cycle / p.period
    s.trim[0] = s.trim[1] = 0.0


@inner
def _change_support(s: Any) -> None:
    s.support = 1 - s.support
    s.x, s.y = s.x - s.other_x, s.y - s.other_y
    s.other_x, s.other_y = -s.other_x, -s.other_y
    s.foot_yaw, s.other_yaw = s.other_yaw, s.foot_yaw


@inner
def _step(s: Any, p: Any, legs: Any) -> None:
    """Run the pendulum on by a cycle, change feet when the step ends, and aim the next step."""
    omega = pendulum.frequency(p.com_height)
    left = min(s.cycle, (1 - s.phase) * p.period)
    _advance(s, omega, left)
    s.phase += s.cycle / p.period
    if s.phase >= 1:
        settled = s.mode == STEPPING and _can_stop(s, p)
        _change_support(s)
        _advance(s, omega, s.cycle - left)
        s.mode, s.phase = STANDING if settled else STEPPING, s.phase - 1
        for leg in legs:
            for j in range(6):
                leg.first_angle[j] = leg.angle[j] + leg.speed[j] * left
                leg.first_speed[j] = leg.speed[j]
                leg.jump[j] = math.nan
    if s.mode != STEPPING:
        return
    for k in range(2):
        error = within(s.mean_command[k] - s.mean_velocity[k], LARGEST_SPEED_ERROR)
        s.trim[k] = within(s.trim[k] + p.speed_gain * error * s.cycle, LARGEST_TRIM)
    s_x = (p.stride_share * s.command[0] + s.trim[0]) * p.period
    s_y = (s.command[1] + s.trim[1]) * p.period
    s_theta = s.turn_rate * p.period
    growth = math.exp(omega * (1 - s.phase) * p.period)
    ahead = s_theta * (1 - s.phase)
    capture_x, capture_y = turn(
        pendulum.capture_point(s.x, s.vx, omega) * growth,
        pendulum.capture_point(s.y, s.vy, omega) * growth,
        -ahead,
    )
    outward = -_side(s.support)
    # Side steps widen the stance, so that the closing foot has room.
    width = 2 * (p.half_width - p.pivot_inset) + abs(s.command[1]) * p.period / 2
    x = pendulum.next_step(capture_x, s_x, 0.0, omega, p.period, p.capture_x)
    y = pendulum.next_step(capture_y, s_y, outward * width, omega, p.period, p.capture_y)
    narrowest = 2 * (legs[0].half_width - p.pivot_inset) + 0.01
    y = outward * clip(outward * y, narrowest, 0.8 * s.drop)
    s.other_x, s.other_y = turn(within(x, 1.3 * s.drop), y, ahead)
    s.other_yaw = s_theta / 2


@inner
def _advance(s: Any, omega: float, time: float) -> None:
    x, vx = pendulum.advance(s.x, s.vx, omega, time)
    y, vy = pendulum.advance(s.y, s.vy, omega, time)
    turned = s.turn_rate * time
    s.x, s.y = turn(within(x, s.drop), within(y, s.drop), -turned)
    s.vx, s.vy = turn(within(vx, 6.0), within(vy, 6.0), -turned)
    s.foot_yaw -= turned


@inner
def _can_stop(s: Any, p: Any) -> bool:
    width = 2 * (p.half_width - p.pivot_inset)
    square = abs(s.other_x) < 0.05 and abs(abs(s.other_y) - width) < 0.05
    slow = math.hypot(s.mean_velocity[0], s.mean_velocity[1]) < 0.1 and abs(s.velocity[0]) < 0.12
    return _is_told_to_stand(s) and square and slow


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
    rotation = multiply(inverse(torso), from_angles(foot[0], foot[1], foot[2]))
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
def _supporting_leg(s: Any, p: Any, legs: Any, index: int, x: float, y: float, yaw: float) -> None:
    leg = legs[index]
    roll, pitch = s.roll, s.pitch - p.lean
    # Standing needs no tuned feedback: two feet hold it, and a push starts it stepping.
    active = 1.0 if s.mode == STEPPING else 0.0
    torso_roll = -active * (p.hip_roll_gain * roll + p.hip_roll_damping * s.roll_rate)
    torso_pitch = -active * (p.hip_pitch_gain * pitch + p.hip_pitch_damping * s.pitch_rate)
    torso = from_angles(torso_roll, p.lean + torso_pitch, -active * p.hip_yaw_gain * s.twist)
    foot_roll = active * p.ankle_roll_gain * roll
    foot_pitch = active * (p.ankle_pitch_gain * pitch + p.ankle_speed_gain * s.excess_speed)
    foot_pitch += (1 - active) * (STANDING_GAIN * pitch + STANDING_DAMPING * s.pitch_rate)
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
def _swinging_leg(s: Any, p: Any, leg: Any) -> None:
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


@inner
def _drive(s: Any, p: Any, legs: Any, joints: Any, out: Any) -> None:
    """Servo commands, with the torque -J^T F that carries the weight fed forward."""
    left_ahead = left_gaining = 0.0
    for index in range(2):
        for j in range(3):
            reach = -_side(index) * legs[index].axis[j, 1] * s.drop
            left_ahead += reach * legs[index].angle[j]
            left_gaining += reach * legs[index].speed[j]
    for i in range(len(joints)):
        joint = joints[i]
        out[i, 0] = joint.rest + joint.swing * p.arm_swing * left_ahead
        out[i, 1] = joint.swing * p.arm_swing * left_gaining
        out[i, 2], out[i, 3], out[i, 4] = joint.stiffness, joint.damping, 0.0
    weight = s.mass * pendulum.GRAVITY
    for index in range(2):
        leg = legs[index]
        load = (0.0, 0.0, weight / 2)
        if s.mode == STEPPING:
            carried = weight if index == s.support else 0.0
            load = (carried * s.x / s.drop, carried * s.y / s.drop, carried)
        force = rotate(from_angles(0.0, -p.lean, 0.0), load)
        for j in range(6):
            i = leg.joint[j]
            torque = 0.0
            for k in range(3):
                torque -= leg.jacobian[k, j] * force[k]
            out[i, 0], out[i, 1] = leg.angle[j], leg.speed[j]
            if j < kinematics.KNEE:
                # A joint that turns the leg about its length has little inertia to damp.
                damping = p.yaw_damping if abs(leg.axis[j, 2]) > 0.9 else p.hip_damping
                out[i, 2], out[i, 3], out[i, 4] = p.hip_stiffness, damping, p.hip_support * torque
            elif j == kinematics.KNEE:
                out[i, 2], out[i, 3] = p.knee_stiffness, p.knee_damping
                out[i, 4] = p.knee_support * torque
            else:
                out[i, 2], out[i, 3] = p.ankle_stiffness, p.ankle_damping
                if s.mode != STEPPING:
                    # Standing, the two ankles must outweigh gravity's negative stiffness, m g h.
                    out[i, 2], out[i, 3] = weight * s.drop, max(p.ankle_damping, 2.0)
    risen = swing.ease(s.age / CROUCH_TIME)
    for i in range(len(joints)):
        joint = joints[i]
        angle = joint.target + risen * (out[i, 0] - joint.target)
        out[i, 0] = clip(angle, joint.low, joint.high)
        out[i, 1] = out[i, 1] * risen if out[i, 0] == angle else 0.0
        out[i, 4] *= risen
