"""From scanned frames and their clock to the parts of the tables."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from pitchfit.logs.arrays import integers, texts
from pitchfit.logs.clock import Clock
from pitchfit.logs.formats.scene import scanner as s
from pitchfit.logs.formats.scene.frames import Frames, Identity
from pitchfit.logs.log import BODY_COLUMNS, POSE_COLUMNS, Part, arrow_table
from pitchfit.logs.spool import PART_ROWS

BallDelay = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From frames and their times, the seconds to add to each of the ball's."""
_MARGIN = 4


def parts(name: str, frames: Frames, clock: Clock, delay: BallDelay | None) -> Iterator[Part]:
    modes, mode_names = frames.column(s.FRAME_MODE), texts(frames.modes)

    def clock_columns(index: np.ndarray) -> dict[str, Any]:
        return {
            "log": name,
            "run": clock.run[index],
            "frame": index,
            "t": clock.t[index],
            "game_time": clock.game_time[index],
            "play_mode": mode_names.take(integers(modes[index])),
        }

    for start in range(0, frames.ball.rows, PART_ROWS):
        first = max(start - _MARGIN, 0)
        rows = frames.ball.read(first, start + PART_ROWS + _MARGIN)
        index = np.arange(first, first + len(rows))
        kept = (rows[:, s.HAS_BALL] > 0) & (index >= start) & (index < start + PART_ROWS)
        columns = clock_columns(index[kept])
        if delay:
            columns["t"] = np.round(columns["t"] + delay(rows, clock.t[index])[kept], 9)
        columns.update(zip(POSE_COLUMNS, rows[kept, s.POSE :].T, strict=True))
        yield "ball", arrow_table("ball", {**columns, "fresh": rows[kept, s.FRESH] > 0})

    who = _identities(frames, clock)
    for start in range(0, frames.robots.rows, PART_ROWS):
        values = frames.robots.read(start, start + PART_ROWS).T.copy()
        columns = clock_columns(values[s.ROW_FRAME].astype(np.int64))
        robots = integers(values[s.ROW_ROBOT])
        columns.update({column: known.take(robots) for column, known in who.items()})
        columns.update(
            zip([*POSE_COLUMNS, "yaw", *BODY_COLUMNS], values[s.ROW_POSE :], strict=True)
        )
        yield "robots", arrow_table("robots", {**columns, "fresh": values[s.ROW_FRESH] > 0})


def _identities(frames: Frames, clock: Clock) -> dict[str, pa.Array]:
    stated: dict[tuple[int, str], list[tuple[int, str]]] = {}
    for frame, side, team in frames.team_names:
        stated.setdefault((clock.run[frame], side), []).append((frame, team))

    def team_of(robot: Identity) -> str:
        """The name last stated for its side, or else the first one stated later in the run."""
        names = stated.get((clock.run[robot.first_frame], robot.side or ""), [(0, "")])
        earlier = (team for frame, team in reversed(names) if frame <= robot.first_frame)
        return robot.team or next(earlier, names[0][1])

    labels = []
    for scene in frames.scenes:
        seen: Counter[str] = Counter()
        for robot in scene:
            label = f"{robot.side or robot.team or 'unnamed'}-{robot.unum}"
            seen[label] += 1
            labels.append(label if seen[label] == 1 else f"{label}-{seen[label]}")
    robots = [robot for scene in frames.scenes for robot in scene]
    return {
        "robot": texts(labels),
        "team": texts([team_of(robot) for robot in robots]),
        "unum": integers([robot.unum for robot in robots]),
        "model": texts([robot.model for robot in robots]),
    }
