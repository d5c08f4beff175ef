"""What every reader yields: the same two tables, in SI units with z up."""

from dataclasses import dataclass, field

import pandas as pd

CLOCK_COLUMNS = ["log", "run", "frame", "t", "game_time", "play_mode"]
POSE_COLUMNS = ["x", "y", "z", "qw", "qx", "qy", "qz"]
BALL_COLUMNS = [*CLOCK_COLUMNS, *POSE_COLUMNS, "fresh"]
ROBOT_COLUMNS = [
    *CLOCK_COLUMNS,
    *["robot", "team", "unum", "model"],
    *POSE_COLUMNS,
    "yaw",
    *[f"{part}_{axis}" for part in ("com", "left_foot", "right_foot") for axis in "xyz"],
    "fresh",
]


@dataclass(frozen=True)
class Log:
    """One log. `ball` has a row a frame, and `robots` a row a robot and frame.

    `run` counts the runs (or tracks) of a file from 0, and `t` is a steady clock that rises within
    each. `fresh` is false where a frame omitted the pose and the last known one stands in.
    Quaternions are NaN where the format has no rotation.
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
