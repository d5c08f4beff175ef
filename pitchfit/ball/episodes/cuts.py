"""Where a ball is not free, told without a model: a free ball only loses speed and height."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, median_filter

from pitchfit.ball.episodes.track import Mask, Track
from pitchfit.ball.noise import noise_of
from pitchfit.ball.state import EARTH_GRAVITY, Array

_SIGMAS = 5.0
_LONGEST_GAP = 1.0
_FAINTEST_TOUCH = 0.15
"""In m/s: frames are compared so far apart that noise hides no greater change of velocity."""
_CONTACT = 0.015
"""A real ball is squashed for this many seconds, and its speed is hidden meanwhile."""
_OPEN_PLAY = {"playon", "play_on"}


def find_cuts(
    track: Track, robots: pd.DataFrame, noise: Array, ground: float, reach: float
) -> NDArray[np.object_]:
    """Each frame's cause for not being free, or "". Of several causes, the surest is named."""
    causes = np.full(len(track.t), "", dtype=object)
    interval = float(np.median(np.diff(track.t)))
    # Noise hides a kick between neighbouring frames, but not between frames further apart.
    wanted = _SIGMAS * np.sqrt(6) * noise.max() / (_FAINTEST_TOUCH * interval)
    stride = max(int(min(wanted, 0.25 / interval, len(track.t) / 12)), 1)
    for each in {1, stride}:
        spread = noise if each == 1 else np.maximum(noise, _strided_noise(track, noise, each))
        faster, deflected = _unnatural(track, spread, ground, each)
        causes[deflected & (causes == "")] = "post or touch"
        causes[faster] = "kick"
    near, clear = _near_robots(track, robots, reach)
    causes[near] = "robot"
    # The first frame that is well clear of the kicker is free. In a sparse log it is precious.
    causes[np.r_[False, near[:-1]] & near & clear & np.r_[causes[1:] == "", False]] = ""
    causes[_stoppages(track.play_mode)] = "stoppage"
    causes[_teleports(track, noise)] = "teleport"
    causes[1:][np.diff(track.t) > max(_LONGEST_GAP, 3 * interval)] = "gap"
    return causes


def _strided_noise(track: Track, noise: Array, stride: int) -> Array:
    """Correlated noise is larger at a stride. Bounces look so too, hence the cap."""
    return np.minimum(noise_of(track.t, track.positions, stride, order=4), np.sqrt(stride) * noise)


def _unnatural(track: Track, noise: Array, ground: float, stride: int) -> tuple[Mask, Mask]:
    """Frames at which the ball gains speed or energy, and at which it turns or brakes too hard."""
    faster, deflected = np.zeros((2, len(track.t)), dtype=bool)
    if len(track.t) <= 2 * stride:
        return faster, deflected
    spans = track.t[stride:] - track.t[:-stride]
    velocities = (track.positions[stride:] - track.positions[:-stride]) / spans[:, None]
    heights = (track.positions[:, 2] - ground).clip(0)
    lift = np.sqrt(velocities[:, 2] ** 2 + EARTH_GRAVITY * (heights[stride:] + heights[:-stride]))

    before, after = velocities[:-stride, :2], velocities[stride:, :2]
    shorter = np.minimum(spans[:-stride], spans[stride:])
    longer = np.maximum(spans[:-stride], spans[stride:])
    speed = np.linalg.norm(before, axis=1)
    gain = np.linalg.norm(after, axis=1) - speed
    change = np.linalg.norm(after - before, axis=1)
    swerve = np.sqrt((change**2 - gain**2).clip(0))

    # Noise is allowed for once, in `blur`, so it is taken out of what is usual for this ball.
    jitter = np.sqrt(6) * noise[:2].max() / shorter
    blur = _SIGMAS * jitter
    # The 2D server shakes the ball in proportion to its speed.
    clear = speed > np.maximum(blur, 0.2)
    shaking = 8 * np.median((swerve - jitter)[clear] / speed[clear]) if clear.sum() > 20 else 0.0
    slack = blur + 0.003 + np.clip(shaking, 0.03, 0.2) * speed
    braking = (change - jitter).clip(0) / longer
    usual = 2 * longer * median_filter(braking, 4 * stride + 1, mode="mirror")
    contact = int(_CONTACT / np.median(np.diff(track.t)))
    vertical = maximum_filter1d(np.maximum(lift[:-stride], lift[stride:]), 2 * contact + 1)
    lowest = np.minimum.reduce(
        [heights[: -2 * stride], heights[stride:-stride], heights[2 * stride :]]
    )
    bounces = (vertical > 0.25) & (lowest < vertical * longer + _SIGMAS * noise[2])
    # A touch shows in every frame within a stride of it, and most in its own.
    nearest = change >= maximum_filter1d(change, 2 * stride - 1) - 3 * jitter
    faster[stride:-stride] = nearest & (gain > slack + 0.3 * speed * bounces)
    too_hard = np.maximum(-gain, swerve) > slack + np.where(bounces, 0.55 * speed, usual)
    deflected[stride:-stride] = nearest & too_hard

    # A bounce between two frames hides vertical speed, so the highest of late is the measure.
    memory = 4 * stride + 2 * contact + 1
    recent = maximum_filter1d(lift, memory, origin=memory // 2, mode="nearest")[:-stride]
    hidden = 0.5 * EARTH_GRAVITY * longer + np.sqrt(2 * _SIGMAS * EARTH_GRAVITY * noise[2])
    rises = lift[stride:] > 1.15 * recent + hidden + _SIGMAS * 2 * noise[2] / shorter
    rises[: 2 * stride] &= lift[stride:][: 2 * stride] > 3 * recent[: 2 * stride]
    faster[stride:-stride] |= rises
    return faster, deflected


def _teleports(track: Track, noise: Array) -> Mask:
    """Both ends of a jump that is far faster than the motion on either side of it."""
    moves = np.linalg.norm(np.diff(track.positions, axis=0), axis=1)
    speeds = moves / np.diff(track.t)
    around = np.maximum(np.r_[0, speeds[:-1]], np.r_[speeds[1:], 0])
    jumps = (speeds > 2.5 * around + 1) & (moves > 0.15 + 10 * noise.max())
    return np.r_[jumps, False] | np.r_[False, jumps]


def _stoppages(play_mode: NDArray[np.object_]) -> Mask:
    codes, names = pd.factorize(play_mode)
    stopped = np.array([str(name).lower() not in _OPEN_PLAY for name in names] + [False])
    return np.r_[False, codes[1:] != codes[:-1]] & stopped[codes]


def _near_robots(track: Track, robots: pd.DataFrame, reach: float) -> tuple[Mask, Mask]:
    """Frames at or just before which a robot could touch the ball, and those far from all."""
    near, clear = np.zeros(len(track.t), dtype=bool), np.ones(len(track.t), dtype=bool)
    for _, rows in robots.groupby("robot", observed=True, sort=False):
        rows = rows.dropna(subset=["t", "x", "y"])
        if rows.empty:
            continue
        t = rows["t"].to_numpy(float)
        size = float(np.nan_to_num(rows["z"].quantile(0.75)))
        torso = np.column_stack([np.interp(track.t, t, rows[axis]) for axis in "xy"])
        offset = track.positions[:, :2] - torso
        move = np.diff(offset, axis=0, prepend=offset[:1])
        back = np.clip((offset * move).sum(axis=1) / ((move**2).sum(axis=1) + 1e-12), 0, 1)
        closest = np.linalg.norm(offset - back[:, None] * move, axis=1)
        present = (track.t >= t[0]) & (track.t <= t[-1])
        size = max(size, 0.3)
        # Above the hips a robot is narrower than its legs reach, and above its head not there.
        height = np.minimum(track.positions[:, 2], np.r_[np.inf, track.positions[:-1, 2]])
        limit = (
            reach
            * size
            * present
            * np.interp(height / size, [0.7, 1.0, 2.0, 2.1], [1, 0.7, 0.7, 0])
        )
        near |= closest < limit
        clear &= np.linalg.norm(offset, axis=1) >= 1.5 * limit
    return near, clear
