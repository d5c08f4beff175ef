"""The kernels that aim a kick, by inverting its measured launches and the ball's model.

`launches` is flat: how many there are, and then for each, by rising power, the power, the speed
along the ground, the upward speed, the share of rolling's spin, and how far the foot has carried
the ball ahead and up.
"""

import math

import numpy as np

from pitchfit.ball.motion import move, position_of
from pitchfit.ball.setup import RADIUS_AT, REST_HEIGHT_AT
from pitchfit.ball.state import SIZE, VX, VY, VZ, WX, WY, Advance, Array, X, Y, Z, kernel

POWER, SPEED, RISE, SPIN_SHARE, AHEAD, UP, LAUNCH_SIZE = range(7)
REACH, ANGLE, HEIGHT = range(3)
"""Of an outcome: where it stops, and its angle from the target and its height as it passes."""
DISTANCE, BEARING, WANTED, DIRECTION, CHOSEN_POWER, PLAN_SIZE = range(6)
LARGEST_BEND = 0.5
"""Between a ball's launch and its bearing at rest (rad)."""
FINE_LOOKS, LOOKS, FINE_INTERVAL, COARSE_INTERVAL, LAST_INTERVAL = 30, 48, 0.1, 0.5, 48.0
MOST_GUESSES, CLOSE_IN_REACH, CLOSE_IN_ANGLE = 12, 0.005, 0.0005


@kernel
def launch_value(launches: Array, power: float, column: int) -> float:
    """Linear between the measured powers."""
    value = launches[1 + column]
    for n in range(1, int(launches[0])):
        at = 1 + n * LAUNCH_SIZE
        before = at - LAUNCH_SIZE
        share = (power - launches[before + POWER]) / (
            launches[at + POWER] - launches[before + POWER]
        )
        value += min(max(share, 0.0), 1.0) * (launches[at + column] - launches[before + column])
    return value


@kernel
def launch(setup: Array, launches: Array, direction: float, power: float, s: Array) -> None:
    """The state of a ball that is kicked from the origin."""
    cos, sin = math.cos(direction), math.sin(direction)
    speed, ahead = launch_value(launches, power, SPEED), launch_value(launches, power, AHEAD)
    rate = speed * launch_value(launches, power, SPIN_SHARE) / setup[RADIUS_AT]
    s[X], s[Y], s[Z] = (
        ahead * cos,
        ahead * sin,
        setup[REST_HEIGHT_AT] + launch_value(launches, power, UP),
    )
    s[VX], s[VY], s[VZ] = speed * cos, speed * sin, launch_value(launches, power, RISE)
    s[WX], s[WY] = -rate * sin, rate * cos


@kernel
def try_kick(
    advance: Advance, p: Array, setup: Array, launches: Array, plan: Array, outcome: Array
) -> None:
    s = np.zeros(SIZE)
    launch(setup, launches, plan[DIRECTION] + plan[BEARING], plan[CHOSEN_POWER], s)
    x, y, z = position_of(setup, s, 0.0)
    gone, lag, far = math.hypot(x, y), 0.0, max(plan[DISTANCE], setup[RADIUS_AT])
    there_x, there_y, outcome[HEIGHT] = x, y, z
    for n in range(LOOKS):
        interval = FINE_INTERVAL if n < FINE_LOOKS else COARSE_INTERVAL
        lag = move(advance, p, setup, s, lag + (LAST_INTERVAL if n == LOOKS - 1 else interval))
        x, y, z = position_of(setup, s, lag)
        outcome[REACH] = math.hypot(x, y)
        if gone < far:
            share = (far - gone) / (outcome[REACH] - gone) if outcome[REACH] > far else 1.0
            there_x, there_y = there_x + share * (x - there_x), there_y + share * (y - there_y)
            outcome[HEIGHT] += share * (z - outcome[HEIGHT])
            gone = outcome[REACH]
    cos, sin = math.cos(plan[BEARING]), math.sin(plan[BEARING])
    outcome[ANGLE] = math.atan2(there_y * cos - there_x * sin, there_x * cos + there_y * sin)


@kernel
def settle(
    advance: Advance,
    p: Array,
    setup: Array,
    launches: Array,
    plan: Array,
    entry: int,
    low: float,
    high: float,
) -> None:
    """Set the power for the reach, or the direction for the angle; or else the nearer end.

    It is the Illinois rule of false position.
    """
    outcome = np.zeros(3)
    close = CLOSE_IN_REACH if entry == CHOSEN_POWER else CLOSE_IN_ANGLE
    under = over = last = 0.0
    for n in range(MOST_GUESSES):
        plan[entry] = (
            low if n == 0 else high if n == 1 else low + (high - low) * under / (under - over)
        )
        try_kick(advance, p, setup, launches, plan, outcome)
        miss = outcome[REACH] - plan[WANTED] if entry == CHOSEN_POWER else outcome[ANGLE]
        if abs(miss) < close or low == high or (n == 0 and miss > 0.0) or (n == 1 and miss < 0.0):
            break
        if miss < 0.0:
            low, under, over = plan[entry], miss, 0.5 * over if last < 0.0 else over
        else:
            high, over, under = plan[entry], miss, 0.5 * under if last > 0.0 else under
        last = miss


@kernel
def aim_kick(
    advance: Advance, p: Array, setup: Array, launches: Array, x: float, y: float, past: float
) -> tuple[float, float, float, float]:
    """The direction, power, reach and height to pass (x, y) from the ball, and stop `past` it."""
    plan, outcome = np.zeros(PLAN_SIZE), np.zeros(3)
    plan[DISTANCE], plan[BEARING] = math.hypot(x, y), math.atan2(y, x)
    plan[WANTED] = plan[DISTANCE] + past
    weakest, strongest = (
        launches[1 + POWER],
        launches[1 + int(launches[0] - 1.0) * LAUNCH_SIZE + POWER],
    )
    for _ in range(3 if weakest < strongest else 1):
        settle(advance, p, setup, launches, plan, CHOSEN_POWER, weakest, strongest)
        settle(advance, p, setup, launches, plan, DIRECTION, -LARGEST_BEND, LARGEST_BEND)
    try_kick(advance, p, setup, launches, plan, outcome)
    return plan[BEARING] + plan[DIRECTION], plan[CHOSEN_POWER], outcome[REACH], outcome[HEIGHT]
