"""The tracks that `pitchfit predict` continues."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.tracks.columns import choose_columns
from pitchfit.logs.formats.tracks.names import AXES, QUATERNION
from pitchfit.logs.formats.tracks.reader import LARGEST, groups, labels, quaternions
from pitchfit.logs.formats.tracks.table import Table, read_table
from pitchfit.logs.options import LENGTH_UNITS, TIME_UNITS, ReadOptions
from pitchfit.logs.sources.archives import printable, sources

_NEEDED = "it needs the columns episode,t,x,y,z and may have qw,qx,qy,qz"


def read_tracks(path: Path | str) -> dict[str, pd.DataFrame]:
    """Each episode's t, x, y, z, qw, qx, qy and qz, by its name as typed, in the file's order.

    Nothing is guessed: values are seconds and metres unless the header gives a unit, and z is up.
    Rows are put in order of time. A table with no `episode` column is the one episode "1".
    """
    columns = ["t", *AXES, *QUATERNION]
    return {name: pd.DataFrame(rows, columns=columns) for name, rows in read_arrays(path).items()}


def read_arrays(path: Path | str) -> dict[str, np.ndarray]:
    """As `read_tracks`, with an array for each table."""
    path = Path(path)
    with closing(sources(path, printable(str(path)))) as found:
        source = next(found)
        if isinstance(source, PitchfitError):
            raise source
        if not source.head.strip():
            raise source.error(f"the file is empty; {_NEEDED}")
        cells = read_table(source, None)
    roles = {meaning.role for meaning in cells.meanings}
    if missing := [name for name in ("t", *AXES) if name not in roles]:
        raise source.error(f"its header lacks {', '.join(missing)}; {_NEEDED}")
    columns = choose_columns(cells, ReadOptions())
    marker, axes = next(iter(columns.tracks.items()))
    if len(columns.tracks) > 1 or set(axes) != set(AXES):
        raise source.error(f"it must have one each of x, y and z; {_NEEDED}")
    values = np.column_stack(
        [
            _in_si(cells, columns.timed_by[marker], TIME_UNITS),
            *(_in_si(cells, axes[axis], LENGTH_UNITS) for axis in AXES),
            quaternions(cells, columns),
        ]
    )
    column = columns.roles.get("episode")
    names = ["1"] * len(values) if column is None else labels(cells, column)
    if not names[0]:
        raise source.error("the episode has no name", cells.body[0].line)
    return {name: _in_order(cells, name, values, rows) for name, rows in groups(names).items()}


def _in_si(cells: Table, column: int, units: dict[str, float]) -> np.ndarray:
    unit = cells.meanings[column].unit
    if unit is not None and unit not in units:
        raise cells.source.error(f"{cells.name(column)} is in {unit}; use {', '.join(units)}")
    values = cells.numbers(column, clock=units is TIME_UNITS) * units.get(unit or "", 1.0)
    for index in np.flatnonzero(~(abs(values) < LARGEST)):
        row = cells.body[index]
        found = repr(row.cell(column)) if row.cell(column) else "empty"
        raise cells.source.error(
            f"{cells.name(column)} is {found}; give a finite number, or delete the row", row.line
        )
    return values


def _in_order(cells: Table, name: str, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if ((own := values[rows])[1:, 0] > own[:-1, 0]).all():
        return np.asarray(own)
    rows = rows[np.argsort(values[rows, 0], kind="stable")]
    steps = np.diff(values[rows, :4], axis=0, prepend=np.inf)
    for index in np.flatnonzero((steps[:, 0] == 0) & steps.any(axis=1)):
        raise cells.source.error(
            f"episode {name!r} has two positions at t = {values[rows[index], 0]:g}; "
            "delete one, or give each episode a name of its own",
            cells.body[rows[index]].line,
        )
    return values[rows[steps[:, 0] != 0]]
