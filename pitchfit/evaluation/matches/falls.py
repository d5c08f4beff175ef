"""Falls: from going down until standing again, however a robot thrashes in between."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d

from pitchfit.evaluation.matches.timeline import Timeline

# In torso heights.
_DOWN, _LEANING, _UP = 0.5, 0.75, 0.85
_NEAR, _NEAR_WITHOUT_FEET = 0.85, 1.25
"""Between the nearest of two robots' torsos and feet, if one may have upset the other."""
_STOOPING, _TOPPLED = np.cos(np.radians([45, 60]))
_STANDS_SECONDS = 0.5
_UPSET_SECONDS = 1.2


@dataclass(frozen=True)
class Fall:
    player: int
    frame: int
    until: int
    """The frame at which it stands again, or else the last that shows it."""
    stands: bool
    put_up: bool
    """Whether a beam or the referee ended it."""
    other: int | None
    """The robot that it met just before."""


def find_falls(line: Timeline) -> list[Fall]:
    falls = (fall for player in range(len(line.players)) for fall in _falls_of(line, player))
    return sorted(falls, key=lambda fall: fall.frame)


def _falls_of(line: Timeline, player: int) -> Iterator[Fall]:
    height, lean = line.torsos[player, :, 2] / line.heights[player], line.ups[player, :, 2]
    down = np.flatnonzero((height < _DOWN) | (height < _LEANING) & (lean < _TOPPLED))
    upright, hold = (height > _UP) & (lean > _STOOPING), line.frames_in(_STANDS_SECONDS)
    stands = minimum_filter1d(upright, hold, origin=-(hold // 2), mode="nearest")
    ends = np.flatnonzero(np.r_[stands | np.isnan(height), True])
    # A robot that is first seen on the ground was not seen to fall.
    until = int(np.argmax(upright)) if upright.any() else len(height)
    while (index := np.searchsorted(down, until)) < len(down):
        frame = int(down[index])
        until = int(ends[np.searchsorted(ends, frame)])
        is_up = until < len(height) and bool(stands[until])
        put_up = bool(line.robot_jumps[player, frame : until + 1].any())
        yield Fall(player, frame, until - (not is_up), is_up, put_up, _met(line, player, frame))


def _met(line: Timeline, player: int, frame: int) -> int | None:
    """The last moments are left out, since a robot that falls may land beside anyone."""
    first = max(frame - line.frames_in(_UPSET_SECONDS), 0)
    frames = slice(first, max(frame - line.frames_in(0.2), first) + 1)
    parts = np.concatenate([line.torsos[:, frames, None], line.feet[:, frames]], axis=2)[..., :2]
    gaps = np.linalg.norm(parts[:, :, :, None] - parts[player, :, None], axis=4)
    nearest = np.nan_to_num(gaps, nan=np.inf).min(axis=(1, 2, 3))
    nearest[player] = np.inf
    other = int(np.argmin(nearest))
    near = _NEAR if np.isfinite(line.feet[player, frame]).any() else _NEAR_WITHOUT_FEET
    return other if nearest[other] < near * line.heights[player] else None
