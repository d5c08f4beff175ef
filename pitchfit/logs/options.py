"""What a user can say about a file that does not say it itself."""

from typing import Literal

from pydantic import Field

from pitchfit.documents import Record

LENGTH_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
TIME_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0}


class ReadOptions(Record):
    """Each is `--name` on the command line and a key of `ingest:` in params.yaml."""

    fps: float | None = Field(None, ge=1e-3, le=1e6)
    """Frames a second, of a table with no times or a log whose game time never runs."""
    scale: float | None = Field(None, ge=1e-9, le=1e6)
    """Metres per unit (or pixel) of a table's positions."""
    unit: Literal["m", "cm", "mm", "in", "ft"] | None = None
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None
    """The table's axis that points up; `-y` for image rows."""
    columns: str | None = None
    """What each column holds, in order (`t,x,y,_,z`) or by name (`t=Time,z=Height`)."""
    marker: str | None = None
    """Which of a table's markers or tracks is the ball."""
    sheet: str | None = None
    ball_radius: float | None = Field(None, gt=0, le=10)
    """Metres, where the file does not state it."""
