"""A table of tracks as a log: each track is a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from pitchfit.logs.formats.tracks import artefacts, geometry, numbers
from pitchfit.logs.formats.tracks.columns import Columns, choose_columns, pick_marker
from pitchfit.logs.formats.tracks.fall import find_fall
from pitchfit.logs.formats.tracks.names import AXES, QUATERNION
from pitchfit.logs.formats.tracks.table import Table, read_table
from pitchfit.logs.log import Log, table
from pitchfit.logs.options import LENGTH_UNITS, TIME_UNITS, ReadOptions
from pitchfit.logs.sources.source import Source, Tally

LARGEST = 1e12
_SHUFFLED = 0.25
_YES_OR_NO = {"1", "1.0", "true", "yes", "y", "x", "0", "0.0", "false", "no", "n", ""}
_JUMP = 3.0
"""Between two tracks, the ball moves this many times as far as it ever does within one."""


@dataclass(frozen=True)
class _Run:
    name: str
    rows: np.ndarray
    t: np.ndarray
    place: np.ndarray


def read(source: Source, options: ReadOptions) -> Log:
    cells = read_table(source, options.sheet)
    columns = choose_columns(cells, options)
    runs = list(_runs(cells, columns, options))
    if not runs:
        raise source.error("no row has both a time and a position")
    tracks = [(run.t, run.place) for run in runs]
    first = next(iter(columns.tracks.values()))
    units = {columns.meanings[c].unit for axes in columns.tracks.values() for c in axes.values()}
    if len(units - {None}) > 1 and not (options.unit or options.scale):
        raise source.error("its positions are in different units; convert them to one")
    fall = find_fall(tracks)
    unit = next(iter(units - {None}), None)
    axes = {"z" if axis == "height" else axis for axis in first}
    if "z" in axes:
        stated = options.scale or LENGTH_UNITS.get(options.unit or unit or "m", 1.0)
        fall = geometry.credible(fall, tracks, stated)
    scale = geometry.choose_scale(source, tracks, unit, fall, options)
    up = geometry.choose_up(source, tracks, axes, fall, options)

    rows = np.concatenate([run.rows for run in runs])
    place = scale * np.concatenate([run.place for run in runs]) @ geometry.TURNS[up].T + 0.0
    if up.startswith("-") or up not in axes:
        place[:, 2] += (options.ball_radius or 0) - place[:, 2].min()
    if up.startswith("-"):
        source.assumptions.append("heights count from the ball's lowest point")
    if len(axes) == 1 and up.lstrip("-") in axes:
        source.assumptions.append("it has heights alone, so the ball moves straight up and down")
    rotation = quaternions(cells, columns)[rows]
    rotation[:, 1:] = rotation[:, 1:] @ geometry.TURNS[up].T
    ball = {
        "log": source.name,
        "run": np.repeat(np.arange(len(runs)), [len(run.rows) for run in runs]),
        "frame": np.arange(len(rows)),
        "t": np.concatenate([run.t for run in runs]),
        "play_mode": "PlayOn",
        **dict(zip((*AXES, *QUATERNION), np.hstack([place, rotation]).T, strict=True)),
    }
    ball["game_time"] = ball["t"]
    if (column := columns.roles.get("play_mode")) is not None:
        modes = np.array(cells.texts(column), object)[rows]
        if not any(mode.isdigit() for mode in set(modes)):
            ball["play_mode"] = modes
    if (column := columns.roles.get("fresh")) is not None:
        ball["fresh"] = np.array([c.lower() not in ("false", "0") for c in cells.texts(column)])[
            rows
        ]
    names = tuple(run.name for run in runs)
    return source.log("table", ball=table("ball", ball), run_names=names if any(names) else ())


def quaternions(cells: Table, columns: Columns) -> np.ndarray:
    """Unit quaternions, a row each; NaN where there is none."""
    missing = [name for name in QUATERNION if name not in columns.roles]
    if len(missing) == len(QUATERNION):
        return np.full((len(cells.body), 4), np.nan)
    if missing:
        raise cells.source.error(f"it lacks {', '.join(missing)}; give all of qw,qx,qy,qz or none")
    values = np.column_stack([cells.numbers(columns.roles[name]) for name in QUATERNION])
    length = np.linalg.norm(np.clip(values, -LARGEST, LARGEST), axis=1)
    wrong = (abs(length - 1) > 0.1) & (length > 0)
    if wrong.any():
        raise cells.source.error(
            f"qw,qx,qy,qz has length {length[wrong][0]:.3g}, and a rotation has length 1",
            cells.lines[wrong][0],
        )
    return values / np.where(length > 0, length, np.nan)[:, None]


def labels(cells: Table, column: int) -> list[str]:
    """A column of names, in which a blank cell repeats the one above."""
    names = cells.texts(column)
    for index in range(1, len(names)):
        names[index] = names[index] or names[index - 1]
    return names


def groups(names: list[str]) -> dict[str, np.ndarray]:
    """The rows of each name, in the order of the file."""
    rows: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        rows.setdefault(name, []).append(index)
    return {name: np.array(found) for name, found in rows.items()}


def _names_tracks(cells: Table, columns: Columns, column: int) -> bool:
    """Not if it differs in every row, and so numbers them; nor if it flags or notes something."""
    names, title = labels(cells, column), cells.name(column)
    if (count := len(set(names))) in (1, len(names)):
        return False
    if title.lower() in ("episode", "log"):
        return True
    if _only_flags(cells, columns, column):
        cells.source.assumptions.append(f"{title} flags moments, and does not name tracks")
        return False
    cells.source.assumptions.append(f"{title} names its {count} tracks")
    return True


def _only_flags(cells: Table, columns: Columns, column: int) -> bool:
    """Whether a label comes back, or is a mere yes, while one ball moves on through its changes."""
    names = [name.lower() for name in cells.texts(column)]
    stretches = [name for name, _ in groupby(names)]
    if "" in names and len(set(stretches)) == len(stretches) // 2 + 1 > 2:
        return False  # each track is named once, in its first row
    if len(set(stretches)) == len(stretches) and not set(names) <= _YES_OR_NO:
        return False
    axes = next(iter(columns.tracks.values())).values()
    steps = np.linalg.norm(np.diff([cells.numbers(axis) for axis in axes], axis=1), axis=0)
    changes = np.array(names[1:]) != np.array(names[:-1])
    if (time := columns.roles.get("t", columns.roles.get("frame"))) is not None:
        steps[np.diff(cells.numbers(time, clock=True)) <= 0] = np.inf
    if 2 * np.count_nonzero(changes) > len(names):
        return False  # several balls share the rows
    usual = np.nanquantile(steps[~changes & (steps < np.inf)], 0.99)
    return bool(np.mean(steps[changes] > _JUMP * usual) < 0.5)


def _unsure(cells: Table, columns: Columns, axes: dict[str, int]) -> np.ndarray:
    """The rows to which a tracker gave a low likelihood, in the column after these axes."""
    own = [c for c, meaning in enumerate(columns.meanings) if meaning.role == "confidence"]
    after = [c for c in own if c == max(axes.values()) + 1] if len(own) > 1 else own
    values = numbers.parse_column(cells.texts(after[0]), cells.marks)[0] if after else None
    if values is None or not 0 < np.nanmax(values, initial=0) <= 100:
        return np.zeros(len(cells.body), bool)
    return np.asarray(values < (0.5 if np.nanmax(values) <= 1 else 50) * min(np.nanmax(values), 1))


def _episodes(cells: Table, columns: Columns, options: ReadOptions) -> dict[str, np.ndarray]:
    candidates = [columns.roles[role] for role in ("log", "episode") if role in columns.roles]
    named = [
        labels(cells, column) for column in candidates if _names_tracks(cells, columns, column)
    ]
    episodes = groups(list(map(" ".join, zip(*named, strict=True))) or [""] * len(cells.body))
    if (column := columns.roles.get("marker")) is None:
        if options.marker in episodes:
            return {options.marker: episodes[options.marker]}
        return episodes
    markers = groups(labels(cells, column))
    if len(markers) in (1, len(cells.body)):
        return episodes
    ball = markers[pick_marker(cells, list(markers), options.marker)]
    return {name: np.intersect1d(rows, ball) for name, rows in episodes.items()}


def _runs(cells: Table, columns: Columns, options: ReadOptions) -> Iterator[_Run]:
    source, lines = cells.source, cells.lines
    episodes = _episodes(cells, columns, options)
    gaps = Tally("rows left out for a missing or infinite value")
    repeats = Tally("rows left out for repeating a time")
    lost = Tally("rows left out for a placeholder, such as 0,0 or -1,-1, far off the track")
    unsure = Tally("rows left out for a likelihood under a half")
    frozen = Tally("rows left out for repeating the one before while the ball moves")
    restarts = Tally("new tracks begun where time goes back")
    for marker, axes in columns.tracks.items():
        place = np.zeros((len(lines), 3))
        for axis, column in axes.items():
            place[:, AXES.index("z" if axis == "height" else axis)] = cells.numbers(column)
        times = _times(cells, columns, marker, place, episodes, options)
        usable = (abs(place) < LARGEST).all(axis=1) & (abs(times) < LARGEST)
        is_unsure = _unsure(cells, columns, axes)
        for episode, rows in episodes.items():
            if not usable[rows].any():
                continue
            # Tracks that stand side by side are blank before and after their own rows.
            inside = np.flatnonzero(usable[rows]) if len(columns.tracks) > 1 else [0, len(rows)]
            for row in rows[inside[0] : inside[-1]][~usable[rows[inside[0] : inside[-1]]]]:
                gaps.add(lines[row])
            if (even := artefacts.even_times(times[rows], place[rows])) is not None:
                times[rows] = even
                source.assumptions.append(
                    "its times are rounded, and are taken to be evenly spaced"
                )
            rows = rows[usable[rows]]
            rows = _without(rows, is_unsure[rows], unsure, lines)
            if not len(rows):
                continue
            rows = _without(rows, artefacts.placeholders(place[rows]), lost, lines)
            if np.count_nonzero(np.diff(times[rows]) < 0) > _SHUFFLED * len(rows) + 1:
                source.assumptions.append("its rows are out of order, and are sorted by time")
                rows = rows[np.argsort(times[rows], kind="stable")]
            repeated = abs(np.diff(times[rows], prepend=-np.inf)) < 1e-9
            rows = _without(rows, repeated, repeats, lines)
            starts = np.flatnonzero(np.diff(times[rows]) < 0) + 1
            for start in starts:
                restarts.add(lines[rows[start]])
            for run in np.split(rows, starts):
                if "fresh" not in columns.roles and (stale := artefacts.stale(place[run])).any():
                    if (even := artefacts.closed_up(times[run], place[run], stale)) is not None:
                        times[run[~stale]] = even
                        source.assumptions.append(
                            "frames were repeated to fill a higher frame rate, so the others are "
                            "taken to be evenly spaced"
                        )
                    run = _without(run, stale, frozen, lines)
                yield _Run(f"{marker} {episode}".strip(), run, times[run], place[run])
    for tally in (gaps, unsure, lost, repeats, frozen, restarts):
        tally.report(source.warnings)


def _without(rows: np.ndarray, bad: np.ndarray, tally: Tally, lines: np.ndarray) -> np.ndarray:
    for row in rows[bad]:
        tally.add(lines[row])
    return np.asarray(rows[~bad])


def _times(
    cells: Table,
    columns: Columns,
    marker: str,
    place: np.ndarray,
    episodes: dict[str, np.ndarray],
    options: ReadOptions,
) -> np.ndarray:
    source = cells.source
    if marker in columns.timed_by:
        column = columns.timed_by[marker]
        times = cells.numbers(column, clock=True)
        unit = options.time_unit or columns.meanings[column].unit
        steps = np.concatenate([abs(np.diff(times[rows])) for rows in episodes.values()])
        step = np.median(steps[steps > 0]) if (steps > 0).any() else 0
        if unit in TIME_UNITS:
            return times * TIME_UNITS[unit]
        if unit is not None and not options.fps:
            raise source.error(
                f"{cells.name(column)} is in {unit}; give --time-unit (s, ms, us or ns), or --fps "
                "if it counts frames"
            )
        if unit is None and step < 1:
            if options.fps:
                source.assumptions.append("it has times of its own, so --fps is not used")
            return times
        if options.fps:
            source.assumptions.append(f"{cells.name(column)} counts frames")
            return times / options.fps
        raise source.error(
            f"{cells.name(column)} rises by {step:g} a row, which is hardly seconds; "
            "give --time-unit (s, ms, us or ns), or --fps if it counts frames"
        )
    fps = options.fps or _stated_rate(cells)
    if not fps:
        finite = place[np.isfinite(place).all(axis=1)]
        large = len(finite) and np.ptp(finite, axis=0).max() > geometry.LARGEST_FIELD
        raise source.error(
            "it has no time column; give the frame rate with --fps, or the column with --columns"
            + ("; its positions look like pixels, which need --scale" if large else "")
        )
    if "frame" in columns.roles:
        return cells.numbers(columns.roles["frame"]) / fps
    times = np.zeros(len(place))
    for rows in episodes.values():
        times[rows] = np.arange(len(rows)) / fps
    return times


def _stated_rate(cells: Table) -> float | None:
    """Vicon puts the rate under the word `Trajectories`, and Qualisys after `FREQUENCY`."""
    words = [cell for row in cells.above for cell in row.cells]
    for word, value in pairwise(words):
        if word.lower() in ("trajectories", "frequency") and value.isdecimal() and int(value):
            cells.source.assumptions.append(f"it has {value} frames a second, as its title says")
            return float(value)
    return None
