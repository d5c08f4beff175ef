"""A run as a table. It holds motion only, so that a recording from Unreal can have it too."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pitchfit import files
from pitchfit.agent.hexapod import LEGS
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.motion import Floats, Motion
from pitchfit.logs.archives import printable, sources
from pitchfit.logs.tracks.table import Table, read_table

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
    if complete.sum() < MIN_ROWS:
        raise source.error(f"it has {complete.sum()} complete rows; log three cycles or more")
    parts = {
        part: np.column_stack([columns[name][complete] for name in names])
        for part, names in COLUMNS.items()
    }
    t = parts.pop("t")[:, 0]
    for row in np.flatnonzero(np.diff(t) <= 0) + 1:
        cause = f"t goes from {t[row - 1]:g} to {t[row]:g}; it must rise, with one run a file"
        raise source.error(cause, table.lines[complete][row])
    for part, (limit, unit) in _LIMITS.items():
        if (size := np.quantile(np.abs(parts[part]), 0.9)) > limit:
            raise source.error(f"the {part} move by {size:.3g}; give them in {unit}")
    return LoggedRun(
        Path(path).name, files.sha256(Path(path)), Motion(t=t, **parts), tuple(source.warnings)
    )


def _columns(table: Table) -> dict[str, Floats]:
    header = [cell.lower() for cell in table.header.cells] if table.header else []
    if missing := [name for name in NAMES if name not in header and name not in OPTIONAL]:
        raise table.source.error(
            f"not a hexapod run: its header lacks {', '.join(missing)}; "
            "`pitchfit hexapod simulate` writes an example"
        )
    if repeated := [name for name in NAMES if header.count(name) > 1]:
        raise table.source.error(f"it has two columns named {repeated[0]}; delete one")
    if not set(OPTIONAL) & set(header):
        table.source.warnings.append("with no head_yaw or tail_yaw, the body is taken to be rigid")
    zeros = np.zeros(len(table.body))
    return {name: table.numbers(header.index(name)) if name in header else zeros for name in NAMES}
