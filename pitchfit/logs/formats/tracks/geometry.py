"""Which way is up in a table, and how long its unit is. A falling ball shows both."""

import numpy as np

from pitchfit.logs.formats.tracks.fall import Fall, Track, motion
from pitchfit.logs.options import LENGTH_UNITS, ReadOptions
from pitchfit.logs.sources.source import Source

GRAVITY = 9.81
LARGEST_FIELD = 150.0
_FASTEST_BALL = 70.0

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
    spread = np.ptp(np.concatenate([place for _, place in tracks]), axis=0)
    if fall:
        up, why = fall.up, "the ball falls the other way"
    elif len(axes) == 3 and spread[1] < 1e-3 * spread[2] and spread[2] < 1e3 * spread[0]:
        up, why = ("z", "") if _bounces(tracks) else ("y", "the ball keeps to one y")
    elif axes == {"y"} or (axes == {"x", "y"} and not _slows(tracks)):
        up, why = "y", "as in a view from the side"
    else:
        up, why = "z", ""
    if up != "z":
        source.assumptions.append(f"{up} is up ({why}); --up sets that")
    elif "z" not in axes:
        source.assumptions.append("the ball stays on the ground, seen from above; else give --up y")
    return up


def _slows(tracks: list[Track]) -> bool:
    motions = [motion(track, 0.08) for track in tracks]
    power = np.concatenate([(velocity * change).sum(axis=1) for velocity, change, _ in motions])
    return bool(np.count_nonzero(power < 0) > 2 * np.count_nonzero(power > 0))


def _bounces(tracks: list[Track]) -> bool:
    """Whether z changes direction within a track, as it does not on a straight roll."""
    return any(
        np.ptp(np.sign(np.diff(place[:, 2], prepend=place[0, 2]))) > 1 for _, place in tracks
    )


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
