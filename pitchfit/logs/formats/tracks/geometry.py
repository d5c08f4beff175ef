"""Which way is up in a table, and how long its unit is. A falling ball shows both."""

import numpy as np

from pitchfit.logs.formats.tracks.fall import Fall, Track, motion
from pitchfit.logs.options import LENGTH_UNITS, ReadOptions
from pitchfit.logs.sources.source import Source

GRAVITY = 9.81
LARGEST_FIELD = 150.0
_FASTEST_BALL = 70.0
_LEVEL, _ARCH_SECONDS = 0.02, 0.4

# Rotations that take each axis to z.
TURNS = {
    "z": np.eye(3),
    "-z": np.diag([1.0, -1, -1]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "x": np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "-x": np.array([[0.0, 1, 0], [0, 0, -1], [-1, 0, 0]]),
}


def choose_up(
    source: Source, tracks: list[Track], axes: set[str], fall: Fall | None, options: ReadOptions
) -> str:
    if options.up:
        if fall and fall.up != options.up:
            source.warnings.append(
                f"{options.up} is given as up, but the ball falls as if {fall.up} were"
            )
        return options.up
    if fall:
        up, why = fall.up, "the ball falls the other way"
    elif len(axes) == 3 and _keeps_to_one_y(tracks) and not _is_pulled_along(tracks, 2):
        up, why = "y", "the ball keeps to one y"
    elif axes == {"y"} or (axes == {"x", "y"} and _is_pulled_along(tracks, 1)):
        up, why = "y", "as in a view from the side"
    else:
        up, why = "z", "as is usual; no fall shows it"
    if up == "z" and "z" not in axes:
        source.assumptions.append("the ball stays on the ground, seen from above; else give --up y")
    elif up != "z" or (len(axes) == 3 and not fall):
        source.assumptions.append(f"{up} is up ({why}); --up sets that")
    return up


def _keeps_to_one_y(tracks: list[Track]) -> bool:
    """While it moves along x, and along z by far more than noise."""
    places = np.vstack([place for _, place in tracks])
    x, y, z = np.diff(np.quantile(places, [0.01, 0.99], axis=0), axis=0)[0]
    step = np.median(np.abs(np.diff(places[:, 2], prepend=0)))
    return bool(max(y / _LEVEL, 8 * step, x * _LEVEL) < z < 1e3 * x)


def _is_pulled_along(tracks: list[Track], axis: int) -> bool:
    """Whether paths arch along this axis as flights do, or gain speed down it as on a ramp.

    That shows gravity where tracks are too short, slow or noisy for a fall to be measured.
    """
    arches = downhill = moving = 0
    for t, place in tracks:
        for frames in np.array_split(np.arange(len(t)), max(round(np.ptp(t) / _ARCH_SECONDS), 1)):
            if len(frames) < 4 or not np.ptp(place[frames, axis]):
                continue
            since = t[frames] - t[frames].mean()
            terms, covariance = np.polyfit(since, place[frames][:, [0, axis]], 2, cov=True)
            (bend, speed, _), doubt = terms, np.sqrt(covariance[0, 0])
            moving += 1
            arches += abs(bend[1]) > max(3 * abs(bend[0]), 3 * doubt[1], GRAVITY / 20)
            downhill += speed[1] < 0 and bend @ speed > 2 * np.linalg.norm(doubt * speed)
    return bool(3 * arches > moving or 2 * downhill > moving)


def credible(fall: Fall | None, tracks: list[Track], scale: float) -> Fall | None:
    """Not a faint one beside a level z: that is a ball on the ground, which its spin pulls back."""
    spread = np.ptp(np.vstack([place for _, place in tracks]), axis=0)
    is_level = spread[2] < _LEVEL * spread[:2].max()
    return None if fall and is_level and fall.acceleration * scale < GRAVITY / 2 else fall


def choose_scale(
    source: Source, tracks: list[Track], unit: str | None, fall: Fall | None, options: ReadOptions
) -> float:
    """Metres per unit. It is guessed only where gravity confirms the guess."""
    hint = f" (its fall suggests {GRAVITY / fall.acceleration:.3g})" if fall else ""
    mend = f"give --unit, or --scale in metres per unit{hint}"
    if told := options.scale or LENGTH_UNITS.get(options.unit or ""):
        if fall and not 0.5 < fall.acceleration * told / GRAVITY < 2:
            source.warnings.append(_odd_fall(fall.acceleration * told))
        return told
    if unit is not None and unit not in LENGTH_UNITS:
        raise source.error(f"its positions are in {'pixels' if unit == 'px' else unit}; {mend}")
    scale = LENGTH_UNITS[unit or "m"]
    # Rows of an image count downward, and some cameras happen to have a pixel a millimetre.
    if fall and unit is None and fall.up != "-y":
        for name in ("cm", "mm"):
            if 0.8 < fall.acceleration * LENGTH_UNITS[name] / GRAVITY < 1.1:
                source.assumptions.append(
                    f"positions are in {name}, to judge by the ball's fall; --unit sets that"
                )
                return LENGTH_UNITS[name]
    if fall and fall.acceleration * scale > 2.5 * GRAVITY:
        raise source.error(
            f"in {unit or 'm'} the ball would fall at {fall.acceleration * scale:.0f} m/s^2, so "
            f"the positions are probably pixels; {mend}"
        )
    if fall is None:
        speeds = np.concatenate([np.linalg.norm(motion(t, 0)[0], axis=1) for t in tracks] + [[0]])
        speed = np.quantile(speeds[speeds > 0], 0.75) * scale if speeds.any() else 0
        extent = np.concatenate([place for _, place in tracks])
        size = np.max(np.diff(np.quantile(extent, [0.02, 0.98], axis=0), axis=0)) * scale
        if speed > _FASTEST_BALL or size > LARGEST_FIELD:
            raise source.error(
                f"in {unit or 'm'} the ball would cover {size:.0f} m at {speed:.0f} m/s, so the "
                f"positions are probably pixels, mm or cm; {mend}"
            )
    elif fall.acceleration * scale < GRAVITY / 2:
        source.warnings.append(_odd_fall(fall.acceleration * scale))
    if unit is None:
        source.assumptions.append("positions are in metres; --unit or --scale sets that")
    elif unit != "m":
        source.assumptions.append(f"positions are in {unit}, as its header says")
    return scale


def _odd_fall(acceleration: float) -> str:
    return (
        f"the ball falls at {acceleration:.3g} m/s^2, not {GRAVITY}; unless it is on a slope, "
        "check --fps, --time-unit and --scale"
    )
