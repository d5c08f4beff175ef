"""Standing, setting off and stopping, and where each foot is to land."""

import math
from typing import Any

from pitchfit.gait import pendulum
from pitchfit.gait.compiled import inner
from pitchfit.gait.controller.state import (
    SETTLE_TIME,
    SHIFTING,
    STANDING,
    STEPPING,
    side_of,
)
from pitchfit.gait.rotations import (
    clip,
    turn,
    within,
)

SHIFT_TIME = 0.08
SIDE_ACCELERATION, TURN_ACCELERATION = 1.0, 4.0
"""Of a walk whose limits give no others."""
CHANGING_SPEED = 0.3
"""A forward speed this far from what is wanted counts in full as changing (m/s)."""
LARGEST_SPEED_ERROR, LARGEST_TRIM = 0.3, 0.5
CAPTURE_MARGIN = 0.055
"""A standing robot steps when its capture point is this far from between its feet (m)."""
STOP_SPEED, PATIENCE = 0.12, 1.0
"""It stops at a step whose forward speed is under this (m/s), or twice this after waiting (s)."""


@inner
def follow(s: Any, p: Any, wanted: Any) -> None:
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
    share *= 1 - (1 - s.changing_share) * min(abs(change) / CHANGING_SPEED, 1.0)
    side, turning = within(wanted[1], share * s.side_limit), within(wanted[2], share * s.turn_limit)
    command[1] += within(side - command[1], s.side_acceleration * s.cycle)
    command[2] += within(turning - command[2], s.turn_acceleration * s.cycle)
    s.waited = s.waited + s.cycle if s.mode == STEPPING and _is_told_to_stand(s) else 0.0


@inner
def _is_told_to_stand(s: Any) -> bool:
    return abs(s.command[0]) + abs(s.command[1]) + abs(s.command[2]) < 1e-6


@inner
def stand(s: Any, p: Any, leg: Any) -> None:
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
    if toward * side_of(s.support) < 0:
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
def step(s: Any, p: Any, legs: Any) -> None:
    """Run the pendulum on by a cycle, change feet when the step ends, and aim the next step."""
    omega = pendulum.frequency(p.com_height)
    left = min(s.cycle, (1 - s.phase) * p.period)
    _advance(s, omega, left)
    s.phase += s.cycle / p.period
    if s.phase >= 1:
        settled = s.mode == STEPPING and _can_stop(s, p)
        _change_support(s)
        _advance(s, omega, s.cycle - left)
        s.mode, s.phase = STANDING if settled else STEPPING, (s.phase - 1) * (1 - p.cycle_lock)
        for leg in legs:
            for j in range(6):
                leg.first_angle[j] = leg.angle[j] + leg.speed[j] * left
                leg.first_speed[j] = leg.speed[j]
                leg.jump[j] = math.nan
    if s.mode != STEPPING:
        return
    for k in range(2):
        error = within(s.mean_command[k] - s.mean_velocity[k], LARGEST_SPEED_ERROR)
        gain = max(p.speed_gain + k * p.side_gain, 0.0)
        s.trim[k] = within(s.trim[k] + gain * error * s.cycle, LARGEST_TRIM)
    s_x = (p.stride_share * s.command[0] + s.trim[0]) * p.period
    s_y = (s.command[1] + s.trim[1] + p.curve_lead * s.command[0] * s.command[2]) * p.period
    s_theta = s.turn_rate * p.period
    growth = math.exp(omega * (1 - s.phase) * p.period)
    ahead = s_theta * (1 - s.phase)
    capture_x, capture_y = turn(
        pendulum.capture_point(s.x, s.vx, omega) * growth,
        pendulum.capture_point(s.y, s.vy, omega) * growth,
        -ahead,
    )
    outward = -side_of(s.support)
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
    slow = math.hypot(s.mean_velocity[0], s.mean_velocity[1]) < 0.1
    # Some gaits rock to and fro on the spot, and would wait for a calm step for ever.
    calm = abs(s.velocity[0]) < (2 * STOP_SPEED if s.waited > PATIENCE else STOP_SPEED)
    return _is_told_to_stand(s) and square and slow and calm
