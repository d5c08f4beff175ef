"""How many of a track's last frames to predict from.

More frames average noise away, but may reach back past a kick, or further than the model holds.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.config import BallConfig
from pitchfit.ball.estimation import Windows, estimate, misfit
from pitchfit.ball.noise import noise_of
from pitchfit.ball.state import SIZE, Array, Z

_SIZES = (3, 4, 6, 9, 13, 19, 28, 42, 64, 128, 256)
_LONGEST = 3.0
_FEWEST_FOR_NOISE = 8


class Frames(NamedTuple):
    """Of one track, with heights from the floor."""

    t: Array
    positions: Array
    orientations: Array | None


class Start(NamedTuple):
    """The state at the start of the window that gives the surest velocity."""

    state: Array
    age: float
    speed_error: float


def best_window(
    config: BallConfig, t: Array, positions: Array, orientations: Array | None
) -> tuple[Array, float]:
    return best_windows(config, [Frames(t, positions, orientations)])[0][:2]


def best_windows(config: BallConfig, tracks: Sequence[Frames]) -> list[Start]:
    """Tracks that are alike in length and noise are worked on together."""
    groups: dict[tuple[int, float, bool], list[int]] = defaultdict(list)
    for number, (t, positions, orientations) in enumerate(tracks):
        usable = max(len(t) - int(t.searchsorted(t[-1] - _LONGEST)), min(len(t), 3))
        noise = _noise(config, t[-_SIZES[-1] :], positions[-_SIZES[-1] :])
        groups[min(usable, _SIZES[-1]), noise, orientations is not None].append(number)
    starts: dict[int, Start] = {}
    for (usable, noise, turns), members in groups.items():
        parts = zip(*(tracks[number][: 2 + turns] for number in members), strict=True)
        columns = [np.array([column[-usable:] for column in part]) for part in parts]
        found = _surest(config.model_copy(update={"noise": noise}), Windows(*columns))
        starts.update(zip(members, map(Start, *found), strict=True))
    return [starts[number] for number in range(len(tracks))]


def _noise(config: BallConfig, t: Array, positions: Array) -> float:
    """The config's, unless the track's is far greater; then that, to the nearest power of two."""
    own = noise_of(t, positions)[:Z].min() if len(t) >= _FEWEST_FOR_NOISE else 0.0
    return float(2 ** np.round(np.log2(own))) if own > 10 * config.noise else config.noise


def _surest(config: BallConfig, tracks: Windows) -> tuple[Array, list[float], list[float]]:
    count, usable = tracks.times.shape
    states, ages, errors = np.zeros((count, SIZE)), np.zeros(count), np.full(count, np.inf)
    active = np.arange(count)
    for size in sorted({min(size, usable) for size in _SIZES}):
        last = tracks[active][:, -size:]
        window = Windows(last.times - last.times[:, :1], last.positions)
        found = np.zeros((len(active), SIZE))
        turns = _shows_rotation(config, last)
        if (~turns).any():
            found[~turns] = estimate(config, window[~turns])
        if turns.any() and last.orientations is not None:
            unit = last.orientations[turns]
            unit = unit / np.linalg.norm(unit, axis=2, keepdims=True)
            found[turns] = estimate(
                config, Windows(window.times[turns], window.positions[turns], unit)
            )
        misses = misfit(config, config.packed, window, found[:, None])[:, 0]
        # Few frames can fit closely by luck, so their scatter counts for more.
        freedom = max(3 * size - 7, 1)
        scatter = np.sqrt((misses**2).sum(axis=1) / freedom) * (1 + 6 / freedom)
        scatter = np.hypot(np.nan_to_num(scatter, nan=1e6), config.noise)
        error = scatter / window.times.std(axis=1) / size**0.5
        better = error < errors[active]
        rows = active[better]
        states[rows], ages[rows], errors[rows] = (
            found[better],
            window.times[better, -1],
            error[better],
        )
        if not len(active := active[error <= 20 * errors[active]]):
            break
    return states, ages.tolist(), errors.tolist()


def _shows_rotation(config: BallConfig, windows: Windows) -> NDArray[np.bool_]:
    """Not where it is missing, or is a placeholder: a ball turns on the ground."""
    if windows.orientations is None:
        return np.zeros(len(windows), bool)
    off_the_ground = np.abs(windows.positions[..., Z] - config.rest_height).max(axis=1)
    rolls = off_the_ground < 0.002 + 3 * config.noise
    is_there = (np.linalg.norm(windows.orientations, axis=2) > 0.5).all(axis=1)
    return np.asarray(is_there & (np.ptp(windows.orientations, axis=1).any(axis=1) | ~rolls))
