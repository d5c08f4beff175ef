"""The tracker's kernels: a few accounts of what happened, each with a Kalman filter.

The ball ran free, was kicked along the ground or into the air, or was placed somewhere else.
An account is a Gaussian belief over position, velocity and spin, the last as a speed at the
ball's surface. All of them lie in one flat `memory`, the likeliest first.
"""

import math

import numpy as np

from pitchfit.ball.motion import whole_steps
from pitchfit.ball.setup import RADIUS_AT, REST_HEIGHT_AT
from pitchfit.ball.spin import spin_ratio
from pitchfit.ball.state import FOREVER, SIZE, VX, VY, VZ, WX, WY, Advance, Array, Z, kernel

DIMENSIONS = 9
SQUARE = DIMENSIONS * DIMENSIONS
DIAGONAL = DIMENSIONS + 1
"""From one variance of a covariance to the next."""
WEIGHT, EVENT, EVENT_TIME, MEAN = range(4)
"""Within a belief. The weight is a logarithm."""
COVARIANCE = MEAN + DIMENSIONS
BELIEF_SIZE = COVARIANCE + SQUARE
KEPT, KINDS = 5, 3
"""Beliefs that are kept, and the kinds of kick, and of placing, that a sighting may add."""
COUNT, LAST_SEEN, CLOCK, BELIEFS = range(4)
MEMORY_SIZE = BELIEFS + (KEPT + 2 * KINDS) * BELIEF_SIZE
SEEN_COVARIANCE = 3
"""A sighting is x, y and z, and then their covariance by rows."""
FOUND, KICK, TELEPORT = 0.0, 1.0, 2.0

SURPRISING = 5.0
"""Past this squared distance in standard deviations, a sighting may show a kick."""
TOUCH_SPEED, LYING_SPEED, KICK_SPEED, CHIP_SPEED = 0.3, 0.01, 3.0, 4.0
CHIP_CLIMB, FLYING_CLIMB = 2.0, 3.0
"""Standard deviations, in m/s."""
KICKS_A_SECOND, KICKS_A_SECOND_IN_A_KICK, KICK_SECONDS = 0.1, 3.0, 0.15
"""A foot stays on the ball for several cycles."""
LONG_GAP = 1.0
"""After this many seconds out of sight, any ball may have been kicked."""
LOG_TELEPORT, LOG_FALSE_SIGHTING = math.log(1e-7), math.log(1e-8)
"""Densities per cubic metre, at each sighting."""
HOPELESS, ALWAYS = -30.0, -1e300
LOG_MOVING = -0.5
"""How much less likely a newly seen ball is to move than to lie."""
DEEPEST = 0.02
"""A ball is no deeper in the ground than it moves vertically in this many seconds."""
ALOFT = 0.002
LEAST_VARIANCE, LEAST_SEEN_VARIANCE = 1e-10, 1e-8
SIGMAS = math.sqrt(3.0)
LOG_TWO_PI = math.log(2.0 * math.pi)


@kernel
def state_of(setup: Array, numbers: Array, at: int, s: Array) -> None:
    """The state for the mean that starts at numbers[at]."""
    for i in range(SIZE):
        s[i] = numbers[at + i] if i < DIMENSIONS else 0.0
    for i in range(WX, DIMENSIONS):
        s[i] /= setup[RADIUS_AT]
    s[Z] = max(s[Z], setup[REST_HEIGHT_AT] - DEEPEST * abs(s[VZ]))


@kernel
def flow(advance: Advance, p: Array, setup: Array, point: Array, seconds: float) -> None:
    s = np.zeros(SIZE)
    state_of(setup, point, 0, s)
    if seconds > 0.0:
        advance(p, s, seconds)
    for i in range(DIMENSIONS):
        point[i] = s[i] * setup[RADIUS_AT] if i >= WX else s[i]


@kernel
def carry(
    advance: Advance, p: Array, setup: Array, memory: Array, at: int, seconds: float, jitter: float
) -> None:
    """By divided differences through the model, with `jitter` in m/s per root second added."""
    root, centre, point = np.zeros(SQUARE), np.zeros(DIMENSIONS), np.zeros(DIMENSIONS)
    mean, cov = at + MEAN, at + COVARIANCE
    for i in range(DIMENSIONS):  # Cholesky's factor
        for j in range(i + 1):
            left = memory[cov + i * DIMENSIONS + j]
            for k in range(j):
                left -= root[i * DIMENSIONS + k] * root[j * DIMENSIONS + k]
            if j < i:
                root[i * DIMENSIONS + j] = left / root[j * DIAGONAL]
            else:
                root[i * DIAGONAL] = math.sqrt(max(left, 0.0) + LEAST_VARIANCE)
        centre[i] = memory[mean + i]
    flow(advance, p, setup, centre, seconds)
    for i in range(SQUARE):
        memory[cov + i] = 0.0
    for column in range(DIMENSIONS):
        for side in range(2):
            for i in range(DIMENSIONS):
                offset = SIGMAS * root[i * DIMENSIONS + column]
                point[i] = memory[mean + i] + (offset if side == 0 else -offset)
            flow(advance, p, setup, point, seconds)
            for i in range(DIMENSIONS):
                weighted = (point[i] - centre[i]) / (2.0 * SIGMAS * SIGMAS)
                for j in range(DIMENSIONS):
                    memory[cov + i * DIMENSIONS + j] += weighted * (point[j] - centre[j])
    for i in range(DIMENSIONS):
        memory[mean + i] = centre[i]
    for i in range(VX, VZ + 1):
        if i < VZ or centre[Z] > setup[REST_HEIGHT_AT] + ALOFT:
            memory[cov + i * DIAGONAL] += jitter * jitter * seconds


@kernel
def correct(memory: Array, at: int, seen: Array, lag: float, least: float) -> tuple[float, float]:
    """A sighting's squared distance and log density. It is taken in unless that is under `least`.

    It is whitened by the root of its spread, axis by axis, which needs no inverse.
    """
    cross, root, surprise = np.zeros(SQUARE), np.zeros(DIMENSIONS), np.zeros(DIMENSIONS)
    mean, cov = at + MEAN, at + COVARIANCE
    distance = log_size = 0.0
    for a in range(3):
        row = a * DIMENSIONS
        for i in range(DIMENSIONS):
            cross[row + i] = memory[cov + row + i] + lag * memory[cov + row + VX * DIMENSIONS + i]
        surprise[a] = seen[a] - memory[mean + a] - lag * memory[mean + VX + a]
        for b in range(a + 1):
            left = cross[row + b] + lag * cross[row + VX + b] + seen[SEEN_COVARIANCE + 3 * a + b]
            for k in range(b):
                left -= root[3 * a + k] * root[3 * b + k]
            if b < a:
                root[3 * a + b] = left / root[3 * b + b]
            else:
                root[3 * a + a] = math.sqrt(max(left, 0.0) + LEAST_SEEN_VARIANCE)
        for b in range(a):
            surprise[a] -= root[3 * a + b] * surprise[b]
            for i in range(DIMENSIONS):
                cross[row + i] -= root[3 * a + b] * cross[b * DIMENSIONS + i]
        surprise[a] /= root[3 * a + a]
        for i in range(DIMENSIONS):
            cross[row + i] /= root[3 * a + a]
        distance += surprise[a] * surprise[a]
        log_size += math.log(root[3 * a + a]) + 0.5 * LOG_TWO_PI
    density = -0.5 * distance - log_size
    if density >= least:
        for a in range(3):
            for i in range(DIMENSIONS):
                gain = cross[a * DIMENSIONS + i]
                memory[mean + i] += gain * surprise[a]
                for j in range(DIMENSIONS):
                    memory[cov + i * DIMENSIONS + j] -= gain * cross[a * DIMENSIONS + j]
    return distance, density


@kernel
def kick(memory: Array, at: int, kind: int, gap: float) -> None:
    """Allow for a touch, a kick or a chip at some moment of the last `gap` seconds."""
    level = TOUCH_SPEED if kind == 0 else KICK_SPEED if kind == 1 else CHIP_SPEED
    upward = CHIP_CLIMB if kind == 2 else 0.0
    for axis in range(3):
        variance = upward * upward if axis == Z else level * level
        corner = at + COVARIANCE + axis * DIAGONAL
        memory[corner] += variance * gap * gap / 3.0
        memory[corner + VX] += variance * gap / 2.0
        memory[corner + VX * DIMENSIONS] += variance * gap / 2.0
        memory[corner + VX * DIAGONAL] += variance
    memory[at + MEAN + Z] += 0.25 * upward * gap
    memory[at + MEAN + VZ] += 0.5 * upward


@kernel
def place(setup: Array, memory: Array, first: int, seen: Array, event: float, t: float) -> None:
    """Beliefs, from `first` on, in a ball that lies, rolls or flies where it is seen."""
    best = ALWAYS
    for kind in range(KINDS):
        at = first + kind * BELIEF_SIZE
        for i in range(BELIEF_SIZE):
            memory[at + i] = 0.0
        memory[at + EVENT], memory[at + EVENT_TIME] = event, t
        level = LYING_SPEED if kind == 0 else KICK_SPEED if kind == 1 else CHIP_SPEED
        for axis in range(Z):
            memory[at + MEAN + axis] = seen[axis]
            memory[at + COVARIANCE + axis * DIAGONAL] = 1.0
            memory[at + COVARIANCE + (VX + axis) * DIAGONAL] = level * level
        memory[at + MEAN + Z] = setup[REST_HEIGHT_AT]
        if kind == 2:  # however high it is seen, it may be flying
            memory[at + MEAN + Z] = seen[Z]
            memory[at + COVARIANCE + Z * DIAGONAL] = 1.0
            memory[at + COVARIANCE + VZ * DIAGONAL] = FLYING_CLIMB * FLYING_CLIMB
        _distance, memory[at + WEIGHT] = correct(memory, at, seen, 0.0, ALWAYS)
        best = max(best, memory[at + WEIGHT])
    for kind in range(KINDS):
        prior = (LOG_MOVING if kind > 0 else 0.0) + (LOG_TELEPORT if event == TELEPORT else 0.0)
        memory[first + kind * BELIEF_SIZE + WEIGHT] += prior - best


@kernel
def follow(
    advance: Advance, p: Array, setup: Array, memory: Array, t: float, seen: Array, jitter: float
) -> None:
    """Carry the beliefs to a sighting, correct them, and add those that it calls for."""
    count, gap = int(memory[COUNT]), t - memory[LAST_SEEN]
    elapsed = whole_steps(setup, t - memory[CLOCK])
    memory[CLOCK] += elapsed
    lag, end = t - memory[CLOCK], BELIEFS + count * BELIEF_SIZE
    distance = density = 0.0
    for n in range(count):  # the likeliest comes last, so that its figures are left
        at = end - (n + 1) * BELIEF_SIZE
        carry(advance, p, setup, memory, at, min(elapsed, FOREVER), jitter)
        if at == BELIEFS:
            for kind in range(KINDS):
                for i in range(BELIEF_SIZE):
                    memory[end + kind * BELIEF_SIZE + i] = memory[at + i]
        distance, density = correct(memory, at, seen, lag, LOG_FALSE_SIGHTING)
        memory[at + WEIGHT] += max(density, LOG_FALSE_SIGHTING)
    if gap > 0.0 and (distance > SURPRISING or gap > LONG_GAP):
        in_kick = memory[end + EVENT] == KICK and t - memory[end + EVENT_TIME] < KICK_SECONDS
        rate = KICKS_A_SECOND_IN_A_KICK if in_kick else KICKS_A_SECOND
        for kind in range(KINDS):
            kick(memory, end, kind, min(gap, 2.0 * LONG_GAP))
            _distance, memory[end + WEIGHT] = correct(memory, end, seen, lag, ALWAYS)
            memory[end + WEIGHT] += math.log(min(rate * gap, 1.0) / KINDS)
            if not in_kick:
                memory[end + EVENT], memory[end + EVENT_TIME] = KICK, t
            end += BELIEF_SIZE
        memory[COUNT] += KINDS
    if density < LOG_FALSE_SIGHTING:
        place(setup, memory, end, seen, TELEPORT, t)
        memory[COUNT] += KINDS


@kernel
def keep_likeliest(memory: Array) -> None:
    count, top = int(memory[COUNT]), 0.0
    memory[COUNT] = 0.0
    for n in range(min(count, KEPT)):
        at = best = BELIEFS + n * BELIEF_SIZE
        for other in range(n + 1, count):
            if memory[BELIEFS + other * BELIEF_SIZE + WEIGHT] > memory[best + WEIGHT]:
                best = BELIEFS + other * BELIEF_SIZE
        for i in range(BELIEF_SIZE):
            memory[at + i], memory[best + i] = memory[best + i], memory[at + i]
        if n == 0:
            top = memory[at + WEIGHT]
        memory[at + WEIGHT] -= top
        if n > 0 and not memory[at + WEIGHT] > HOPELESS:
            break
        memory[COUNT] += 1.0


@kernel
def follow_prior(p: Array, setup: Array, memory: Array, at: int) -> None:
    """Make a belief's spin what the prior expects of its velocity, give or take its spread."""
    s = np.zeros(SIZE)
    mean, cov = at + MEAN, at + COVARIANCE
    state_of(setup, memory, mean, s)
    ratio, spread = spin_ratio(p, setup, s)
    memory[mean + WX], memory[mean + WY] = -ratio * s[VY], ratio * s[VX]
    for i in range(DIMENSIONS):
        memory[cov + WX * DIMENSIONS + i] = -ratio * memory[cov + VY * DIMENSIONS + i]
        memory[cov + WY * DIMENSIONS + i] = ratio * memory[cov + VX * DIMENSIONS + i]
    for i in range(DIMENSIONS):
        row = cov + i * DIMENSIONS
        memory[row + WX], memory[row + WY] = -ratio * memory[row + VY], ratio * memory[row + VX]
    x, y = -spread * s[VY], spread * s[VX]
    memory[cov + WX * DIAGONAL] += x * x
    memory[cov + WX * DIMENSIONS + WY] += x * y
    memory[cov + WY * DIMENSIONS + WX] += x * y
    memory[cov + WY * DIAGONAL] += y * y


@kernel
def sight(
    advance: Advance,
    p: Array,
    setup: Array,
    memory: Array,
    t: float,
    seen: Array,
    jitter: float,
    s: Array,
) -> tuple[float, float]:
    """Take in a sighting. `s` gets the likeliest state; its lag and speed's error are returned."""
    if memory[COUNT] == 0.0 or t < memory[LAST_SEEN]:  # a clock that runs backwards is a new game
        memory[COUNT], memory[CLOCK] = KINDS, t
        place(setup, memory, BELIEFS, seen, FOUND, t)
    else:
        follow(advance, p, setup, memory, t, seen, jitter)
    memory[LAST_SEEN] = t
    keep_likeliest(memory)
    for n in range(int(memory[COUNT])):
        at = BELIEFS + n * BELIEF_SIZE
        if t - memory[at + EVENT_TIME] < KICK_SECONDS:
            follow_prior(p, setup, memory, at)
    state_of(setup, memory, BELIEFS + MEAN, s)
    cov = BELIEFS + COVARIANCE
    variance = memory[cov + VX * DIAGONAL] + memory[cov + VY * DIAGONAL]
    return max(t - memory[CLOCK], 0.0), math.sqrt(max(variance, 0.0))
