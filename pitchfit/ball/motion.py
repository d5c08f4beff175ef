"""The kernels behind a `Ball`: moving it on, meeting it, and how far to trust it.

A model with fixed steps has a state only at their ends. `lag` is the time since that end.
"""

import math

import numpy as np

from pitchfit.ball.config import NEAR
from pitchfit.ball.setup import (
    FASTEST_AT,
    HIGHEST_LIFT_AT,
    SHARES_AT,
    SLOWEST_AT,
    SPEED_ERROR_AT,
    STEP_AT,
    TURNING_SHARES_AT,
)
from pitchfit.ball.simulate import GRID_TOLERANCE
from pitchfit.ball.spin import lift_of
from pitchfit.ball.state import (
    FOREVER,
    SIZE,
    VX,
    VY,
    VZ,
    Advance,
    Array,
    X,
    Y,
    Z,
    has_orientation,
    kernel,
)

PATH_TIME, POINT_SIZE = 3, 4
"""A point of a path is x, y, z and its time."""
NEAR_POINTS, MIDDLE_POINTS, PATH_POINTS = 100, 175, 235
NEAR_INTERVAL, MIDDLE_INTERVAL, FAR_START = 0.02, 0.08, 8.0
PATH_SIZE = PATH_POINTS * POINT_SIZE
AS_AT_REST = 6.0
"""From this many seconds on, the radius is that at rest."""
UNFAMILIAR_SHARE, MOST_UNFAMILIAR = 0.5, 2.0
"""A start twice as fast as any fitted adds this share of the travel to the radius."""
SPEED_ERROR_REACH = 4.0
"""Two standard deviations, in a distance that grows with up to the square of the speed."""
CRAWL = 0.3
"""In m/s. Speeds are compared with no less than this, as a slow ball goes nowhere."""


@kernel
def whole_steps(setup: Array, seconds: float) -> float:
    """As much of `seconds` as the model can advance by."""
    step = setup[STEP_AT]
    return step * math.floor(seconds / step + GRID_TOLERANCE) if step > 0.0 else seconds


@kernel
def move(advance: Advance, p: Array, setup: Array, s: Array, seconds: float) -> float:
    """Move the state on by whole steps, and return the lag that is left."""
    elapsed = min(seconds, FOREVER)
    whole = whole_steps(setup, elapsed)
    if whole > 0.0:
        advance(p, s, whole)
    return elapsed - whole


@kernel
def position_of(setup: Array, s: Array, lag: float) -> tuple[float, float, float]:
    beyond = lag if lag > GRID_TOLERANCE * setup[STEP_AT] else 0.0
    return s[X] + beyond * s[VX], s[Y] + beyond * s[VY], s[Z] + beyond * s[VZ]


@kernel
def search_path(
    advance: Advance, p: Array, setup: Array, s: Array, lag: float, path: Array
) -> None:
    """Fill `path` with points that lie close at first, and ever further apart."""
    later = np.zeros(SIZE)
    for i in range(SIZE):
        later[i] = s[i]
    before = 0.0
    for n in range(PATH_POINTS):
        if n < MIDDLE_POINTS:
            t = NEAR_INTERVAL * n + (MIDDLE_INTERVAL - NEAR_INTERVAL) * max(n - NEAR_POINTS, 0)
        else:
            share = (n - MIDDLE_POINTS) / (PATH_POINTS - MIDDLE_POINTS - 1.0)
            t = FAR_START * math.exp(share * math.log(FOREVER / FAR_START))
        lag = move(advance, p, setup, later, lag + t - before)
        at = n * POINT_SIZE
        path[at + X], path[at + Y], path[at + Z] = position_of(setup, later, lag)
        path[at + PATH_TIME] = before = t


@kernel
def meeting(
    path: Array, x: float, y: float, speed: float, reach: float, height: float
) -> tuple[float, float, float, float]:
    """The first point of `path` that a robot at (x, y) gets to in time, and that time."""
    lacking = earlier = 0.0
    at = 0
    for n in range(PATH_POINTS):
        at = n * POINT_SIZE
        away = math.sqrt((path[at + X] - x) ** 2 + (path[at + Y] - y) ** 2)
        lacking = away - reach - speed * path[at + PATH_TIME]
        if lacking <= 0.0 and path[at + Z] <= height:
            back = lacking / (lacking - earlier) if earlier > 0.0 else 0.0
            last = at - POINT_SIZE if n > 0 else at
            return (
                path[at + X] + back * (path[last + X] - path[at + X]),
                path[at + Y] + back * (path[last + Y] - path[at + Y]),
                path[at + Z] + back * (path[last + Z] - path[at + Z]),
                path[at + PATH_TIME] + back * (path[last + PATH_TIME] - path[at + PATH_TIME]),
            )
        earlier = lacking
    return (
        path[at + X],
        path[at + Y],
        path[at + Z],
        path[at + PATH_TIME] + max(lacking, 0.0) / speed,
    )


@kernel
def unfamiliarity(setup: Array, s: Array) -> float:
    """0 within the fitted speeds; 1 at twice the fastest, or far higher than any flight."""
    speed, lift = math.sqrt(s[VX] * s[VX] + s[VY] * s[VY]), lift_of(setup, s)
    faster = max(speed - setup[FASTEST_AT], 0.0) / max(setup[FASTEST_AT], CRAWL)
    slower = max(setup[SLOWEST_AT] - speed, 0.0) / max(setup[SLOWEST_AT], CRAWL)
    higher = max(lift - setup[HIGHEST_LIFT_AT], 0.0) / max(lift, CRAWL)
    return min(faster + slower + higher, MOST_UNFAMILIAR)


@kernel
def radius_of(setup: Array, s: Array, speed_error: float, seconds: float, travel: float) -> float:
    """The 95 % radius of a prediction `travel` metres away, or -1 if the config has none."""
    at = TURNING_SHARES_AT if has_orientation(s) else SHARES_AT
    if setup[at] < 0.0:
        return -1.0
    share = setup[at] + (setup[at + 1] - setup[at]) * min(max(seconds - 1.0, 0.0), 1.0)
    share += (setup[at + 2] - setup[at + 1]) * min(
        max(seconds - 2.0, 0.0) / (AS_AT_REST - 2.0), 1.0
    )
    # The shares already allow for starts that are as unsure as those that were scored.
    excess = math.sqrt(max(speed_error * speed_error - setup[SPEED_ERROR_AT] ** 2, 0.0))
    speed = math.sqrt(s[VX] * s[VX] + s[VY] * s[VY])
    blur = SPEED_ERROR_REACH * excess / max(speed, CRAWL)
    share = math.sqrt(share * share + blur * blur) + UNFAMILIAR_SHARE * unfamiliarity(setup, s)
    return share * (travel + NEAR)
