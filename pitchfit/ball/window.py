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
from pitchfit.ball.orientation import estimate_oriented
from pitchfit.ball.state import ORIENTATION, SIZE, Array, Z
from pitchfit.ball.typical import most_typical

_SIZES = (3, 4, 6, 9, 13, 19, 28, 42, 64, 128, 256)
_LONGEST = 3.0
_FEWEST_FOR_NOISE = 8
_FEWEST_ORIENTED, _MOST_ORIENTED = 12, 28
_CLEARLY_BETTER, _PAST_A_TOUCH = 0.7, 1.5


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
    rotation_seen: bool
    """If not, any orientation in the state was inferred."""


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
        starts.update(zip(members, found, strict=True))
    return [starts[number] for number in range(len(tracks))]


def _noise(config: BallConfig, t: Array, positions: Array) -> float:
    """The config's, unless the track's is far greater; then that, to the nearest power of two."""
    own = noise_of(t, positions)[:Z].min() if len(t) >= _FEWEST_FOR_NOISE else 0.0
    return float(2 ** np.round(np.log2(own))) if own > 10 * config.noise else config.noise


def _surest(config: BallConfig, tracks: Windows) -> list[Start]:
    count, usable = tracks.times.shape
    states, ages, errors = np.zeros((count, SIZE)), np.zeros(count), np.full(count, np.inf)
    active = np.arange(count)
    for size in sorted({min(size, usable) for size in _SIZES}):
        last = tracks[active][:, -size:]
        window = _from_zero(last)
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
        error = _speed_error(config, window, found)
        better = error < errors[active]
        rows = active[better]
        states[rows] = most_typical(config, window[better], found[better])
        ages[rows], errors[rows] = window.times[better, -1], error[better]
        if not len(active := active[error <= 20 * errors[active]]):
            break
    seen = np.asarray(states[:, ORIENTATION].any(axis=1))
    if config.physics.feels_orientation:
        _orient(config, tracks, np.flatnonzero(~seen), states, ages, errors)
    return list(map(Start, states, ages.tolist(), errors.tolist(), seen.tolist()))


def _orient(
    config: BallConfig, tracks: Windows, rows: NDArray, states: Array, ages: Array, errors: Array
) -> None:
    """Replace these rows' starts where an orientation explains a longer window clearly better."""
    size = min(tracks.times.shape[1], _MOST_ORIENTED)
    while len(rows) and size >= _FEWEST_ORIENTED:
        window = _from_zero(tracks[rows][:, -size:])
        plain = _speed_error(config, window, estimate(config, window))
        if not (unexplained := _CLEARLY_BETTER * plain > window.speed_error(config.noise)).any():
            return
        rows, window, plain = rows[unexplained], window[unexplained], plain[unexplained]
        found = estimate_oriented(config, window)
        error = _speed_error(config, window, found)
        # A greater error than the short window's means that this one reaches past a touch.
        better = (error < _CLEARLY_BETTER * plain) & (error < _PAST_A_TOUCH * errors[rows])
        states[rows[better]], ages[rows[better]] = found[better], window.times[better, -1]
        rows, size = rows[~better], size * 2 // 3


def _from_zero(windows: Windows) -> Windows:
    return Windows(windows.times - windows.times[:, :1], windows.positions)


def _speed_error(config: BallConfig, window: Windows, states: Array) -> Array:
    size = window.times.shape[1]
    misses = misfit(config, config.packed, window, states[:, None])[:, 0]
    # Few frames can fit closely by luck, so their scatter counts for more.
    freedom = max(3 * size - 7, 1)
    scatter = np.sqrt((misses**2).sum(axis=1) / freedom) * (1 + 6 / freedom)
    return window.speed_error(np.hypot(np.nan_to_num(scatter, nan=1e6), config.noise))


def _shows_rotation(config: BallConfig, windows: Windows) -> NDArray[np.bool_]:
    """Not where it is missing, or is a placeholder: a ball turns on the ground."""
    if windows.orientations is None:
        return np.zeros(len(windows), bool)
    off_the_ground = np.abs(windows.positions[..., Z] - config.rest_height).max(axis=1)
    rolls = off_the_ground < 0.002 + 3 * config.noise
    is_there = (np.linalg.norm(windows.orientations, axis=2) > 0.5).all(axis=1)
    return np.asarray(is_there & (np.ptp(windows.orientations, axis=1).any(axis=1) | ~rolls))
