"""What drove each foot and leg, by Newton's law on its logged motion in the world.

Only moments in the air and away from the end stops are used, so the floor does not matter.
"""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from pitchfit.hexapod.identification.clock import TRIPODS, Clock, Unidentifiable
from pitchfit.hexapod.identification.pushes import Push, Window, fit_push, parabola, travel
from pitchfit.hexapod.model import leg_inertia
from pitchfit.hexapod.motion import SIDES, Floats, Limbs, Motion
from pitchfit.hexapod.setup import Setup

GRAVITY = np.array([0, 0, 9.81])
ROD_POINTS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)
"""Half of a rod's mass at each of these has the rod's centre and inertia."""
MIN_WINDOWS = 6
MIN_FRAMES = 4
FREE_TRAVEL = 0.7
"""A foot is clear of its stops within this share of its reach."""
STOP_MARGIN = 0.003
"""Radians, beside twice the noise."""
ANGLE_SMOOTHING = 0.014
DIRECTION_SMOOTHING = 0.008
"""Seconds."""


def fit_lift(motion: Motion, limbs: Limbs, clock: Clock, setup: Setup) -> Push:
    """m (a . up) + c z' + k z = +-force, from when the drive flips until the foot's far stop.

    Gravity helps the falling feet as much as it hinders the rising ones.
    """
    config, t = setup.config, motion.t
    pushed = (_velocity_changes(t, limbs.foot) * _steadied(limbs.up, motion)[1:-1]).sum(axis=-1)
    pushed += config.foot_damping / config.foot_mass * (motion.feet[2:] - motion.feet[:-2]) / 2
    moved = travel(t, pushed)
    floor = np.median(limbs.foot[..., 2].min(axis=1))
    # Half the travel takes 1.4 times as long as crossing its middle 70 % does, or less.
    crossing = (
        (np.abs((motion.feet * TRIPODS).mean(axis=1)) < FREE_TRAVEL * clock.reach)[
            _frames(t, clock.swaps[0], clock.swaps[-1])
        ].mean()
        * clock.period
        / 2
    )
    lead = min(3 * crossing + 2 * motion.interval, clock.period / 2 - crossing)
    if crossing < 1.1 * motion.interval:
        raise Unidentifiable(
            f"the feet cross their travel within a frame or two of {motion.interval:.3g} s; "
            "log at 500 Hz or more"
        )
    windows = []
    for swap, leg, direction in _strokes(clock):
        frames = _frames(t, clock.swaps[swap] - lead, clock.swaps[swap] + crossing)
        height = direction * motion.feet[frames, leg]
        landed = (direction < 0) & (limbs.foot[frames, leg, 2] < floor + 0.2 * clock.reach)
        frames = frames[np.cumsum((height > FREE_TRAVEL * clock.reach) | landed) == 0]
        if len(frames) >= MIN_FRAMES:
            windows.append(
                Window(swap, t[frames] - clock.swaps[swap], direction * moved[frames, leg])
            )
    if len(windows) < MIN_WINDOWS:
        raise Unidentifiable("too few strokes of the feet are free; log a longer walk")
    push = fit_push(windows, lambda since, start: parabola(since - start), -lead, 0)
    # The spring pulls a foot toward the middle, which helps for the first part of the stroke.
    spring = config.linear_joint_stiffness * FREE_TRAVEL * clock.reach / config.foot_mass
    return Push(push.start, push.acceleration - spring, push.explained)


def fit_swing(motion: Motion, limbs: Limbs, clock: Clock, flip: float, setup: Setup) -> Push:
    """The sum of m (up x r) . (a + g) over a lifted leg's masses is the torque on it.

    `flip` is when the lift flips, from a swap. The push's start is counted from there, and it
    ends as long before the next flip.
    """
    config, t, half = setup.config, motion.t, clock.period / 2
    masses = [(config.leg_mass / 2, limbs.hip + at * (limbs.tip - limbs.hip)) for at in ROD_POINTS]
    sliding = maximum_filter1d(np.abs(np.abs(motion.feet) / clock.reach - 1) > 0.3, 5, axis=0)
    slides = limbs.up * sliding[..., None]
    impulse = np.zeros((len(t) - 2, len(SIDES)))
    for mass, point in [*masses, (config.foot_mass, limbs.foot)]:
        changes = _velocity_changes(t, point) + GRAVITY * (t[2:] - t[:-2])[:, None, None] / 2
        if point is limbs.foot:
            # The slide's huge acceleration turns nothing, but would leak through any tilt error.
            changes -= _velocity_changes(t, motion.feet[..., None]) * slides[1:-1]
        forward = -SIDES[:, None] * _steadied(np.cross(limbs.up, point - limbs.hip), motion)
        impulse += mass * (changes * forward[1:-1]).sum(axis=-1)
    turned = travel(t, impulse / leg_inertia(setup))

    width = 2 * round(ANGLE_SMOOTHING / motion.interval / 2) + 1
    noise = 1.48 * np.median(np.abs(np.diff(motion.legs, 3, axis=0))) / np.sqrt(20 * width)
    limit = np.radians(config.leg_angle_limit) - STOP_MARGIN - 2 * noise
    free = np.abs(uniform_filter1d(motion.legs, width, axis=0, mode="nearest")) < limit
    free &= motion.feet > -FREE_TRAVEL * clock.reach
    windows = []
    for swap, leg, direction in _strokes(clock):
        start = clock.swaps[swap] + flip
        frames = _frames(t, start, start + half)
        frames = frames[free[frames, leg]]
        if direction > 0 and len(frames):
            pieces = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
            stroke = max(pieces, key=lambda piece: np.ptp(motion.legs[piece, leg]))
            if len(stroke) >= MIN_FRAMES:
                windows.append(Window(swap, t[stroke] - start, turned[stroke, leg]))
    if len(windows) < MIN_WINDOWS:
        raise Unidentifiable(
            "too few lifted legs are seen between their stops; log a longer walk, at 500 Hz"
        )

    def shape(since: Floats, start: Floats) -> Floats:
        return parabola(since - start) - parabola(since - (half - start))

    return fit_push(windows, shape, 0, 0.99 * half / 2)


def _strokes(clock: Clock) -> Iterator[tuple[int, int, float]]:
    """Each swap and foot, with +1 if that foot rises."""
    for swap, risen in enumerate(clock.risen):
        yield from ((swap, leg, risen * tripod) for leg, tripod in enumerate(TRIPODS))


def _frames(t: Floats, start: float, end: float) -> np.ndarray:
    return np.arange(*np.searchsorted(t, [start, end]))


def _velocity_changes(t: Floats, points: Floats) -> Floats:
    return np.diff(np.diff(points, axis=0) / np.diff(t)[:, None, None], axis=0)


def _steadied(directions: Floats, motion: Motion) -> Floats:
    """Smoothed, since their noise would multiply that of a second difference."""
    return gaussian_filter1d(directions, DIRECTION_SMOOTHING / motion.interval, 0, mode="nearest")
