"""The referee's fouls and scores, each kept once although frames repeat them."""

import re
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pitchfit.logs.log import Call

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
FOULS = (
    *("crowding", "touching", "illegal defence", "illegal attack", "incapable"),
    *(
        "illegal kick-off",
        "charging",
        "self-collision",
        "ball holding",
        "double touch",
        "hand ball",
    ),
)
"""By the number that both servers give them."""
# SimSpark puts a running number first.
_FOUL = re.compile(rb"\(foul (?:\d+ )?(\d{1,3}) ([12]) (\d{1,6}) ?\)")


class Calls:
    def __init__(self) -> None:
        self._calls: list[Call] = []
        self._score = dict.fromkeys(SIDES, -1.0)
        self._last_frames: dict[tuple[Side, int, int], int] = {}

    def all(self) -> tuple[Call, ...]:
        return tuple(sorted(self._calls, key=lambda call: (call.frame, call.kind, call.side)))

    def read_fouls(self, frame: int, line: memoryview) -> None:
        for kind, team, unum in _FOUL.findall(line):
            self.foul(frame, SIDES[int(team) - 1], int(unum), int(kind))

    def foul(self, frame: int, side: Side, unum: int, kind: int) -> None:
        if frame - self._last_frames.get((side, unum, kind), -2) > 1:
            reason = FOULS[kind] if kind < len(FOULS) else f"foul of type {kind}"
            self._calls.append(Call(frame, "foul", side, unum, reason))
        self._last_frames[side, unum, kind] = frame

    def scores(self, first_frame: int, left: ArrayLike, right: ArrayLike) -> None:
        """Those of successive frames, with NaN where a frame states none."""
        for side, stated in zip(SIDES, np.array([left, right]), strict=True):
            frames = np.flatnonzero((stated >= 0) & (stated < 1e6))
            for frame in frames[np.diff(stated[frames], prepend=self._score[side]) != 0]:
                self._score[side] = stated[frame]
                self._calls.append(
                    Call(first_frame + int(frame), "score", side, int(stated[frame]))
                )
