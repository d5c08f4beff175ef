"""What every reader yields: the same tables, in SI units with z up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow as pa

from pitchfit.logs import arrays

if TYPE_CHECKING:
    import pandas as pd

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
    filled = [
        arrays.column(columns.get(column.name, _DEFAULTS[column.type]), column.type, rows)
        for column in SCHEMAS[kind]
    ]
    return pa.Table.from_arrays(filled, schema=SCHEMAS[kind])


def table(kind: str, columns: Mapping[str, Any] | None = None) -> "pd.DataFrame":
    """As `arrow_table`, for a `Log`; with no columns, the empty table."""
    return arrow_table(kind, columns or {}).to_pandas()


@dataclass(frozen=True)
class Call:
    """What the referee stated in a frame: a foul, or a side's score when it has changed."""

    frame: int
    kind: Literal["foul", "score"]
    side: Literal["left", "right"]
    number: int
    """The offender's shirt, or the score."""
    reason: str = ""


@dataclass(frozen=True)
class Description:
    """All of a log but its rows."""

    name: str
    sha256: str
    format: str
    _: KW_ONLY
    server: str | None = None
    """`simspark`, `rcsssmj`, `rcssserver` or `usarsim`; None for a table of tracks."""
    ball_radius: float | None = None
    header: dict[str, float] = field(default_factory=dict)
    """Of those the log states: field_length, field_width, goal_width, goal_depth, ball_mass..."""
    warnings: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    noisy: bool = False
    """Whether the ball is what an agent saw rather than the simulator's state."""
    run_names: tuple[str, ...] = ()
    """What a table of tracks calls each run."""
    calls: tuple[Call, ...] = ()


def described(log: Any) -> dict[str, Any]:
    """The fields of a `Description`, from anything that has them."""
    return {each.name: getattr(log, each.name) for each in fields(Description)}


@dataclass(frozen=True)
class Log(Description):
    """One log. `ball` has a row a frame, and `robots` a row a robot and frame.

    `run` counts the runs (or tracks) of a file from 0, and `t` is a steady clock that rises within
    each. `fresh` is false where a frame omitted the pose and the last known one stands in.
    Positions are finite; quaternions are NaN where the format has no rotation.
    """

    ball: "pd.DataFrame" = field(default_factory=lambda: table("ball"))
    robots: "pd.DataFrame" = field(default_factory=lambda: table("robots"))
    sightings: "pd.DataFrame" = field(default_factory=lambda: table("sightings"))
    """Of an agent's socket log: a row each time it saw the ball."""


Part = tuple[str, pa.Table]
"""Some rows of the table of that kind."""


@dataclass(frozen=True)
class Reading:
    """A log whose rows come in parts, once, so that a large one is never whole in memory."""

    log: Description
    parts: Iterable[Part]

    @classmethod
    def of(cls, log: Log) -> "Reading":
        def parts() -> Iterator[Part]:
            for kind in COLUMNS:
                columns = {name: rows.to_numpy() for name, rows in getattr(log, kind).items()}
                yield kind, arrow_table(kind, columns)

        return cls(Description(**described(log)), parts())

    def whole(self) -> Log:
        return with_rows(self.log, self.parts)


def with_rows(log: Description, parts: Iterable[Part]) -> Log:
    tables = {kind: [schema.empty_table()] for kind, schema in SCHEMAS.items()}
    for kind, part in parts:
        tables[kind].append(part)
    rows = {kind: pa.concat_tables(tables[kind]).to_pandas() for kind in tables}
    return Log(**described(log), **rows)
