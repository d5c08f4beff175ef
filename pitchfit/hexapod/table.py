"""A run as a table. It holds motion only, so that a recording from Unreal can have it too."""

import re
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pitchfit import files
from pitchfit.agent.hexapod import LEGS
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.motion import Floats, Motion
from pitchfit.logs.formats.tracks.table import Table, read_table
from pitchfit.logs.sources.archives import printable, sources

_ANGLES = ("yaw", "pitch", "roll")
COLUMNS = {
    "t": ["t"],
    "position": ["x", "y", "z"],
    "attitude": list(_ANGLES),
    "head": [f"head_{angle}" for angle in _ANGLES],
    "tail": [f"tail_{angle}" for angle in _ANGLES],
    "legs": [f"{leg}_leg" for leg in LEGS],
    "feet": [f"{leg}_foot" for leg in LEGS],
}
NAMES = [name for names in COLUMNS.values() for name in names]
OPTIONAL = [*COLUMNS["head"], *COLUMNS["tail"]]
MIN_ROWS = 10
LARGEST = 1e11
_TIMES = {"s": 1, "sec": 1, "seconds": 1, "ms": 0.001}
_LENGTHS = {"m": 1, "metres": 1, "meters": 1, "cm": 0.01, "mm": 0.001}
_TURNS = {"rad": 1, "radians": 1} | dict.fromkeys(["deg", "degrees", "°"], np.pi / 180)
_UNITS = {"t": _TIMES, "position": _LENGTHS, "feet": _LENGTHS}
_LIMITS = {"legs": (2.0, "radians, not degrees"), "feet": (1.0, "metres, not centimetres")}


@dataclass(frozen=True)
class LoggedRun:
    name: str
    sha256: str
    motion: Motion
    warnings: tuple[str, ...] = ()


def write_run(motion: Motion, path: Path) -> None:
    values = np.column_stack([getattr(motion, part) for part in COLUMNS]).round(6) + 0.0
    with files.atomic_path(path) as temporary:
        np.savetxt(temporary, values, "%.6f", ",", header=",".join(NAMES), comments="")


def read_run(path: Path | str) -> LoggedRun:
    """Columns are found by name, and others are ignored. Incomplete rows are left out."""
    with closing(sources(Path(path), printable(str(path)))) as found:
        source = next(found)
        if isinstance(source, PitchfitError):
            raise source
        if not source.head.strip():
            raise source.error("the file is empty")
        table = read_table(source, None)
    columns = _columns(table)
    complete = (np.abs(np.column_stack(list(columns.values()))) < LARGEST).all(axis=1)
    if not complete.all():
        line = table.lines[~complete][0]
        source.warnings.append(
            f"incomplete rows are left out: {(~complete).sum()}, from line {line}"
        )
    values = np.column_stack(list(columns.values()))
    repeated = np.r_[False, (values[1:] == values[:-1]).all(axis=1)]
    complete = np.asarray(complete & ~repeated)
    if complete.sum() < MIN_ROWS:
        raise source.error(f"it has {complete.sum()} complete rows; log three cycles or more")
    parts = {
        part: np.column_stack([columns[name][complete] for name in names])
        for part, names in COLUMNS.items()
    }
    if (np.diff(parts["t"][:, 0]) < 0).all():
        parts = {part: newest_first[::-1] for part, newest_first in parts.items()}
    t = parts.pop("t")[:, 0]
    for row in np.flatnonzero(np.diff(t) <= 0) + 1:
        cause = f"t goes from {t[row - 1]:g} to {t[row]:g}; it must rise, with one run a file"
        raise source.error(cause, table.lines[complete][row])
    for part, (limit, unit) in _LIMITS.items():
        if (size := np.quantile(np.abs(parts[part]), 0.9)) > limit:
            mend = f"give them in {unit}, or name the unit in the header"
            raise source.error(f"the {part} move by {size:.3g}; {mend}")
    return LoggedRun(
        Path(path).name, files.sha256(Path(path)), Motion(t=t, **parts), tuple(source.warnings)
    )


def _columns(table: Table) -> dict[str, Floats]:
    titles = [_title(cell) for cell in table.header.cells] if table.header else []
    header = [name for name, _ in titles]
    if missing := [name for name in NAMES if name not in header and name not in OPTIONAL]:
        raise table.source.error(
            f"not a hexapod run: its header lacks {', '.join(missing)}; "
            "`pitchfit hexapod simulate` writes an example"
        )
    if repeated := [name for name in NAMES if header.count(name) > 1]:
        raise table.source.error(f"it has two columns named {repeated[0]}; delete one")
    if not set(OPTIONAL) & set(header):
        table.source.warnings.append("with no head_yaw or tail_yaw, the body is taken to be rigid")
    columns = dict.fromkeys(NAMES, np.zeros(len(table.body)))
    for part, names in COLUMNS.items():
        for name in (name for name in names if name in header):
            units, unit = _UNITS.get(part, _TURNS), titles[header.index(name)][1]
            if unit and unit not in units:
                raise table.source.error(f"{name} is in {unit!r}; use one of {', '.join(units)}")
            columns[name] = table.numbers(header.index(name)) * units.get(unit, 1)
    return columns


def _title(cell: str) -> tuple[str, str]:
    """The name and the unit of a header such as `LF Leg (deg)`."""
    name, *unit = re.split(r"[(\[]", cell.lower().rstrip(")]"), maxsplit=1)
    name = "_".join(re.findall(r"[^\W_]+", name))
    return "t" if name == "time" else name, "".join(unit).strip()
