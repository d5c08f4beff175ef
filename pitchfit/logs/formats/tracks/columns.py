"""Deciding which columns hold the time and the ball."""

from dataclasses import dataclass, replace

import numpy as np

from pitchfit.documents import suggestion
from pitchfit.logs.formats.tracks import numbers
from pitchfit.logs.formats.tracks.cells import FOREIGN
from pitchfit.logs.formats.tracks.names import AXES, PLACES, QUATERNION, Meaning, meaning_of
from pitchfit.logs.formats.tracks.table import Table
from pitchfit.logs.options import ReadOptions

_SETTABLE = ("t", "frame", *AXES, "height", *QUATERNION, "episode", "marker")
_LISTED = 30


@dataclass(frozen=True)
class Columns:
    meanings: list[Meaning]
    roles: dict[str, int]
    """The column of each role but the positions."""
    tracks: dict[str, dict[str, int]]
    """For each track that stands side by side, the column of each axis."""
    timed_by: dict[str, int]
    """For each track, its own time column, if any."""


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    meanings = table.meanings
    if options.columns:
        meanings = _as_told(table, options.columns)
    elif table.header is None:
        meanings = _as_told(table, _guess(table, options))
    markers: dict[str, dict[str, int]] = {}
    roles: dict[str, int] = {}
    for column, meaning in sorted(enumerate(meanings), key=lambda pair: pair[1].rank):
        if meaning.role in PLACES:
            markers.setdefault(meaning.marker, {}).setdefault(meaning.role, column)
        elif meaning.role:
            roles.setdefault(meaning.role, column)
    markers = _surest(markers)
    if not markers:
        if "t" not in roles and "frame" not in roles and not _mostly_numbers(table):
            raise table.source.error(FOREIGN)
        raise table.source.error(
            f"none of its columns ({_listed([table.name(c) for c in range(len(meanings))])}) is "
            "named x, y, z or height; say which they are, as in --columns t=NAME,x=NAME,z=NAME"
        )
    tracks = {name: markers[name] for name in _choose_markers(table, list(markers), options, roles)}
    return Columns(meanings, roles, tracks, _time_columns(meanings, roles, tracks))


def _surest(markers: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """Beside named axes, a height or a distance is likely of something else."""
    if any(len(set(axes) & set(AXES)) > 1 for axes in markers.values()):
        markers = {name: axes for name, axes in markers.items() if set(axes) & set(AXES)}
    elif any(set(axes) != {"position"} for axes in markers.values()):
        markers = {name: axes for name, axes in markers.items() if set(axes) != {"position"}}
    for axes in markers.values():
        if "z" in axes or {"x", "y"} <= set(axes):
            axes.pop("height", None)
        position = axes.pop("position", None)
        if position is not None and set(axes) <= {"height"}:
            axes["x"] = position
    return markers


def pick_marker(table: Table, names: list[str], wanted: str | None) -> str:
    """The marker that the user named, or else the one called `ball`."""
    for spell in (str, lambda name: name.casefold().replace("_", " ").rpartition(":")[2]):
        matches = [name for name in names if spell(name) == spell(wanted or "ball")]
        if len(matches) == 1:
            if wanted is None:
                table.source.assumptions.append(
                    f"the marker {matches[0]!r} is the ball; --marker chooses another"
                )
            return matches[0]
    if wanted is None:
        cause = f"it has {len(names)} markers; name the ball's with --marker"
    else:
        cause = f"it has no marker {wanted!r}{suggestion(wanted, names)} (--marker)"
    raise table.source.error(f"{cause}: {_listed(names)}")


def _choose_markers(
    table: Table, names: list[str], options: ReadOptions, roles: dict[str, int]
) -> list[str]:
    unnamed = "" in names and "ball" not in names
    if len(names) == 1 or (unnamed and (options.marker is None or "marker" in roles)):
        return [min(names)]
    if options.marker is None and all(name.isdigit() for name in names):
        table.source.assumptions.append(
            f"its {len(names)} numbered tracks are all of balls alike; --marker chooses one"
        )
        return names
    return [pick_marker(table, names, options.marker)]


def _time_columns(
    meanings: list[Meaning], roles: dict[str, int], tracks: dict[str, dict[str, int]]
) -> dict[str, int]:
    if "t" not in roles:
        return {}
    alike = [c for c, meaning in enumerate(meanings) if meaning == meanings[roles["t"]]]
    return {
        name: max((c for c in alike if c < min(axes.values())), default=roles["t"])
        for name, axes in tracks.items()
    }


def _listed(names: list[str]) -> str:
    return ", ".join(name[:40] for name in names[:_LISTED]) + (", ..." * (len(names) > _LISTED))


def _mostly_numbers(table: Table) -> bool:
    cells = [cell for row in table.body[:100] for cell in row.cells if cell]
    return len(table.body) > 2 and 2 * sum(map(numbers.is_number, cells)) > len(cells)


def _as_told(table: Table, told: str) -> list[Meaning]:
    items = [item.strip() for item in told.split(",")]
    width = len(table.meanings)
    names = [table.header.cell(c).casefold() if table.header else "" for c in range(width)]
    by_name = "=" in told
    if not by_name and len(items) > width:
        raise table.source.error(f"--columns names {len(items)} columns, and it has {width}")
    assigned: dict[int, str] = {}
    for column, item in enumerate(items):
        role, _, name = (part.strip() for part in item.partition("="))
        if role in ("", "_"):
            continue
        role = meaning_of(role).role or role
        if role not in _SETTABLE or role in assigned.values() or by_name != bool(name):
            raise table.source.error(
                f"--columns cannot use {item!r}; give each of {', '.join(_SETTABLE)} once at most, "
                "in order (t,x,_,z) or by name or number (t=Time,z=4)"
            )
        if name.casefold() in names and name:
            column = names.index(name.casefold())
        elif name.isdecimal() and 1 <= int(name) <= width:
            column = int(name) - 1
        elif name:
            known = [table.name(c) for c in range(width)]
            raise table.source.error(f"--columns: it has no column {name!r}, only {_listed(known)}")
        assigned[column] = role
    # By name, the columns left unsaid keep their meaning, unless they would compete.
    taken = set(assigned.values()) | ({"t"} if "frame" in assigned.values() else set())
    places_told = bool(taken & set(PLACES))
    meanings = []
    for column, meaning in enumerate(table.meanings):
        if column in assigned:
            meaning = Meaning(assigned[column], unit=meaning.unit)
        elif not by_name or meaning.role in taken or (places_told and meaning.marker):
            meaning = replace(meaning, role=None)
        meanings.append(meaning)
    return meanings


def _guess(table: Table, options: ReadOptions) -> str:
    """What the columns of a table with no header hold, where only one reading is likely."""
    if not _mostly_numbers(table):
        raise table.source.error(FOREIGN)
    width = len(table.meanings)
    parsed = [numbers.parse_column(table.texts(c), table.marks) for c in range(min(width, 4))]
    steps, *others = (np.diff(values[np.isfinite(values)]) for values, _ in parsed)
    even = _is_even(steps, 0.1)
    rising = len(steps) > 0 and np.mean(steps > 0) > 0.9
    counts = even and np.median(steps) == 1 and np.all(steps % 1 == 0)
    time_elsewhere = not _is_even(steps, 0.01) and bool(others) and _is_even(others[-1], 0.01)
    # Three rising columns could as well be x, y and z, so only an even step makes a time.
    timed = counts or (not options.fps and (even or (rising and width != 3))) or width == 4
    places = {1: "height", 2: "x,y", 3: "x,y,z"}.get(width - bool(timed))
    if width == 2 and timed and _rolls(others[0]):
        places = "x"
    if places is None or parsed[0][1].any() or time_elsewhere or (width == 4 and not rising):
        still = width > 4 and all(len(set(table.texts(column))) == 1 for column in (1, 2, 3))
        raise table.source.error(
            f"it has {width} columns and no header; say what they hold, as in --columns t,x,y,z"
            + (" (but columns 2 to 4 never change, so that ball never moves)" if still else "")
        )
    guess = f"{'frame' if counts else 't'},{places}" if timed else places
    table.source.assumptions.append(
        f"it has no header, so its columns are taken as {guess}; --columns sets them"
    )
    return guess


def _is_even(steps: np.ndarray, tolerance: float) -> bool:
    usual = np.median(steps) if len(steps) else 0
    return bool(usual > 0 and np.mean(np.abs(steps - usual) < tolerance * usual) > 0.9)


def _rolls(steps: np.ndarray) -> bool:
    """Whether it goes one way and fades out, as no height does."""
    if len(steps) < 8:
        return False
    first, second, third, last = (part.mean() for part in np.array_split(steps, 4))
    return first * last > 0 and abs(first) > abs(second) > abs(third) > abs(last)
