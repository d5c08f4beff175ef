"""events.csv, and a row of it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import pyarrow as pa

from pitchfit import files
from pitchfit.evaluation.matches.timeline import Timeline
from pitchfit.logs.store import write_csv

Kind = Literal["kick", "touch", "fall", "goal", "foul", "restart"]


@dataclass(frozen=True)
class Event:
    """The fields are the file's columns, which docs/matches.md describes."""

    log: str
    game_time: float
    event: Kind
    team: str
    robot: str
    x: float
    y: float
    speed: float | None = None
    distance: float | None = None
    seconds: float | None = None
    detail: str = ""
    other: str = ""
    t: float = 0.0


def event_at(
    line: Timeline, frame: int, kind: Kind, player: int | None = None, team: str = ""
) -> Event:
    """A fall or a foul is where its robot is, and any other event where the ball is."""
    who = None if player is None else line.players[player]
    x, y, _ = line.torsos[player, frame] if who and kind in ("fall", "foul") else line.ball[frame]
    team = team or (who.team if who else "")
    game_time, robot, t = float(line.game_time[frame]), who.robot if who else "", line.t[frame]
    return Event(line.log, game_time, kind, team, robot, float(x), float(y), t=float(t))


def save_events(events: Sequence[Event], path: Path) -> None:
    columns = {}
    for name, kind in ((each.name, each.type) for each in fields(Event)):
        values = [getattr(event, name) for event in events]
        if kind in (float, float | None):
            rounded = [None if value is None else round(value, 3) + 0.0 for value in values]
            columns[name] = pa.array(rounded, pa.float64())
        else:
            columns[name] = pa.array(values, pa.string())
    with files.atomic_path(path) as temporary:
        write_csv(list(columns), [pa.table(columns)], temporary)
