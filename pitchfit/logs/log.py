"""What every reader yields: the same tables, in SI units with z up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

CLOCK_COLUMNS = ["log", "run", "frame", "t", "game_time", "play_mode"]
POSE_COLUMNS = ["x", "y", "z", "qw", "qx", "qy", "qz"]
BALL_COLUMNS = [*CLOCK_COLUMNS, *POSE_COLUMNS, "fresh"]
BODY_COLUMNS = [f"{part}_{axis}" for part in ("com", "left_foot", "right_foot") for axis in "xyz"]
ROBOT_COLUMNS = [
    *CLOCK_COLUMNS,
    *["robot", "team", "unum", "model"],
    *POSE_COLUMNS,
    "yaw",
    *BODY_COLUMNS,
    "fresh",
]
SIGHTING_COLUMNS = [
    *CLOCK_COLUMNS,
    *["distance", "azimuth", "elevation"],
    *[f"camera_{name}" for name in POSE_COLUMNS],
    "error",
]
COLUMNS = {"ball": BALL_COLUMNS, "robots": ROBOT_COLUMNS, "sightings": SIGHTING_COLUMNS}

_TYPES = {
    **dict.fromkeys(["log", "play_mode", "robot", "team", "model"], pa.string()),
    **dict.fromkeys(["run", "frame", "unum"], pa.int64()),
    "fresh": pa.bool_(),
}
SCHEMAS = {
    kind: pa.schema([(name, _TYPES.get(name, pa.float64())) for name in names])
    for kind, names in COLUMNS.items()
}
_DEFAULTS = {pa.string(): "", pa.int64(): 0, pa.bool_(): True, pa.float64(): np.nan}


def arrow_table(kind: str, columns: Mapping[str, Any]) -> pa.Table:
    """The `ball`, `robots` or `sightings` table from arrays and constants; `t` gives its length.

    A column that is left out is NaN, 0, empty text or true.
    """
    rows = len(columns.get("t", ()))
    arrays = []
    for column in SCHEMAS[kind]:
        values = columns.get(column.name, _DEFAULTS[column.type])
        if np.isscalar(values):
            values = pa.repeat(pa.scalar(values, column.type), rows)
        elif not isinstance(values, pa.Array):
            values = pa.array(values, from_pandas=False) if rows else pa.array([], column.type)
        arrays.append(values.cast(column.type))
    return pa.Table.from_arrays(arrays, schema=SCHEMAS[kind])


def table(kind: str, columns: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """As `arrow_table`, for a `Log`; with no columns, the empty table."""
    return arrow_table(kind, columns or {}).to_pandas()


@dataclass(frozen=True)
class Log:
    """One log. `ball` has a row a frame, and `robots` a row a robot and frame.

    `run` counts the runs (or tracks) of a file from 0, and `t` is a steady clock that rises within
    each. `fresh` is false where a frame omitted the pose and the last known one stands in.
    Positions are finite; quaternions are NaN where the format has no rotation.
    """

    name: str
    sha256: str
    format: str
    ball: pd.DataFrame
    robots: pd.DataFrame
    server: str | None = None
    """`simspark`, `rcsssmj`, `rcssserver` or `usarsim`; None for a table of tracks."""
    ball_radius: float | None = None
    header: dict[str, float] = field(default_factory=dict)
    """Of those the log states: field_length, field_width, goal_width, goal_depth, ball_mass..."""
    warnings: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    sightings: pd.DataFrame = field(default_factory=lambda: table("sightings"))
    """Of an agent's socket log: a row each time it saw the ball."""
    noisy: bool = False
    """Whether the ball is what an agent saw rather than the simulator's state."""
    run_names: tuple[str, ...] = ()
    """What a table of tracks calls each run."""


Part = tuple[str, pa.Table]
"""Some rows of the table of that kind."""


@dataclass(frozen=True)
class Reading:
    """A log whose rows come in parts, once, so that a large one is never whole in memory."""

    log: Log
    """All but the rows."""
    parts: Iterable[Part]

    @classmethod
    def of(cls, log: Log) -> "Reading":
        def parts() -> Iterator[Part]:
            for kind in COLUMNS:
                columns = {name: rows.to_numpy() for name, rows in getattr(log, kind).items()}
                yield kind, arrow_table(kind, columns)

        return cls(with_rows(log, []), parts())

    def whole(self) -> Log:
        return with_rows(self.log, self.parts)


def with_rows(log: Log, parts: Iterable[Part]) -> Log:
    tables = {kind: [schema.empty_table()] for kind, schema in SCHEMAS.items()}
    for kind, part in parts:
        tables[kind].append(part)
    return replace(log, **{kind: pa.concat_tables(tables[kind]).to_pandas() for kind in tables})
