"""Collecting the frames of a format that is read a line at a time."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pitchfit.logs.clock import Clock
from pitchfit.logs.log import POSE_COLUMNS, table
from pitchfit.logs.sources.source import CUT_OFF, Source, Tally

NO_ROTATION = (np.nan,) * 4
_FARTHEST = 1e9
_WIDTH = 10


def floats(words: Sequence[bytes]) -> list[float]:
    """NaN for each word that is no number."""
    values = []
    for word in words:
        try:
            values.append(float(word))
        except ValueError:
            values.append(np.nan)
    return values


class Recorder:
    def __init__(self, source: Source) -> None:
        self.game_times = array("d")
        self._source = source
        self._lines = array("q")
        self._modes: list[str] = []
        self._ball, self._robots = array("d"), array("d")
        self._who: dict[tuple[str, str, int, str], int] = {}
        self._damaged = Tally("skipped lines that are no whole frame")

    def is_whole(self, line: bytes, number: int) -> bool:
        """Whether its parentheses pair up; if not, that is noted."""
        if line.count(b"(") == line.count(b")") and line.endswith(b")"):
            return True
        self.skip(number)
        return False

    def skip(self, number: int) -> None:
        if self._source.ends_mid_line:
            self._source.warnings.append(CUT_OFF)
        else:
            self._damaged.add(number)

    def frame(self, game_time: float, play_mode: str, number: int) -> None:
        self.game_times.append(game_time)
        self._modes.append(play_mode)
        self._lines.append(number)

    def ball(self, pose: Sequence[float], fresh: bool = True, frame: int | None = None) -> None:
        self._ball.extend((len(self._modes) - 1 if frame is None else frame, fresh, 0, *pose))

    def robot(self, side: str, team: str, unum: int, model: str, pose: Sequence[float]) -> None:
        who = self._who.setdefault((f"{side}-{unum}", team, unum, model), len(self._who))
        self._robots.extend((len(self._modes) - 1, True, who, *pose))

    def require_frames(self) -> np.ndarray:
        """The game times."""
        if not self._modes:
            cut = self._source.ends_mid_line or self._damaged.count
            raise self._source.error(
                "it has no whole frame; it is cut off or damaged"
                if cut
                else "it has a header but no frames; record again, and let the game run"
            )
        return np.array(self.game_times)

    def clock_columns(self, clock: Clock, frames: np.ndarray) -> dict[str, Any]:
        return {
            "log": self._source.name,
            "run": clock.run[frames],
            "frame": frames,
            "t": clock.t[frames],
            "game_time": clock.game_time[frames],
            "play_mode": pa.array(self._modes).take(frames),
        }

    def tables(self, clock: Clock) -> dict[str, Any]:
        """`ball` and `robots`, without the poses that are not finite."""
        not_finite = Tally("poses left out because they are not finite numbers")
        tables = {}
        for kind, values in (("ball", self._ball), ("robots", self._robots)):
            rows = np.array(values).reshape(-1, _WIDTH)
            finite = (abs(rows[:, 3:6]) < _FARTHEST).all(axis=1)
            for frame in rows[~finite, 0]:
                not_finite.add(self._lines[int(frame)])
            rows = rows[finite]
            rows[:, 6:] = _unit(rows[:, 6:])
            columns = self.clock_columns(clock, rows[:, 0].astype(np.int64))
            columns.update(zip(POSE_COLUMNS, rows[:, 3:].T, strict=True), fresh=rows[:, 1] > 0)
            if kind == "robots" and len(rows):
                w, x, y, z = rows[:, 6:].T
                columns["yaw"] = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
                known = zip(*self._who, strict=True)
                for name, each in zip(("robot", "team", "unum", "model"), known, strict=True):
                    columns[name] = pa.array(each).take(rows[:, 2].astype(np.int64))
            tables[kind] = table(kind, columns)
        for tally in (self._damaged, not_finite):
            tally.report(self._source.warnings)
        return tables


def _unit(quaternions: np.ndarray) -> np.ndarray:
    quaternions = np.where(abs(quaternions) < _FARTHEST, quaternions, np.nan)
    length = np.linalg.norm(quaternions, axis=1) * np.where(quaternions[:, 0] < 0, -1, 1)
    return quaternions / np.where(length != 0, length, np.nan)[:, None] + 0.0
