"""Driving the scanner over a log, and keeping what it finds."""

import re
from dataclasses import dataclass

import numpy as np

from pitchfit.logs.formats import header
from pitchfit.logs.formats.calls import Calls
from pitchfit.logs.formats.scene import scanner as s
from pitchfit.logs.formats.scene.layout import lay_out
from pitchfit.logs.formats.scene.robots import find_robots
from pitchfit.logs.formats.scene.tree import parse_tree
from pitchfit.logs.formats.scene.wide import WINDOW
from pitchfit.logs.sources import limits
from pitchfit.logs.sources.source import CUT_OFF, Source, Tally
from pitchfit.logs.spool import Spool

_BUFFER_ROWS = 4096
_LAYOUTS_KEPT = 256
_RUN_START = re.compile(rb"\(\((?:RSMP|FieldLength) ")
_PER_FRAME = {s.GAME_TIME: float, s.SERVER_TIME: float, s.FRAME_MODE: np.int32, s.IS_FULL: bool}


@dataclass(frozen=True)
class Identity:
    """A robot, as one full scene shows it."""

    first_frame: int
    side: str | None
    unum: int
    model: str
    team: str | None


class Frames:
    """All the frames of a log. Rows are spooled; only a few numbers a frame stay in memory."""

    def __init__(self, source: Source, y_forward: bool) -> None:
        self.ball, self.robots = Spool(s.FRAME_WIDTH), Spool(s.ROW_WIDTH)
        self.header: dict[str, float] = {}
        self.modes = {header.UNKNOWN_MODE: 0}
        self.scenes: list[list[Identity]] = []
        self.team_names: list[tuple[int, str, str]] = []
        """(frame, side, name), each time that one is stated."""
        self.calls = Calls()
        self._source, self._y_forward = source, y_forward
        self._columns: dict[int, list[np.ndarray]] = {column: [] for column in _PER_FRAME}
        self._scene = lay_out(parse_tree(b""), [], y_forward)
        self._layouts: dict[int, tuple[s.Scene, list[tuple]]] = {}
        self._first_identity = 0
        self._mode_codes = np.zeros(1)
        self._state = np.zeros(s.STATE_SIZE, np.int64)
        self._state[[s.LINE, s.MODE]] = 1, -1
        self._cursor = np.zeros(limits.NESTING + 1, np.int64)
        self._frames = np.zeros((_BUFFER_ROWS, s.FRAME_WIDTH))
        self._rows = np.zeros((limits.NODES, s.ROW_WIDTH))
        self._damaged = Tally("skipped lines that are no whole frame")
        self._sceneless = Tally("frames with no ball, as no full scene before them shows one")
        self._misshapen = Tally("diffs that are shorter or longer than their full scene")
        self._not_finite = Tally("poses left out because they are not finite numbers")
        for block in source.blocks():
            self._scan(block)
        self._flush()
        self._report()

    def column(self, column: int) -> np.ndarray:
        return np.concatenate(self._columns[column])

    def _scan(self, block: memoryview) -> None:
        if len(block) < WINDOW:
            block = memoryview(bytes(block).rjust(WINDOW))
        data, start = np.frombuffer(block, np.uint8), 0
        while start < len(data):
            status, start, stop = s.scan(
                data, start, self._scene, self._state, self._cursor, self._frames, self._rows
            )
            line_number = int(self._state[s.LINE])
            if status == s.TOO_DEEP:
                raise self._source.error(
                    f"it is nested over {limits.NESTING} deep, which no real log is", line_number
                )
            if status == s.DAMAGED:
                start = self._skip(block, start, stop)
            elif status == s.NEW_FOUL:
                frame = self.ball.rows + int(self._state[s.FRAMES])
                self.calls.read_fouls(frame, block[start:stop])
            elif status != s.END:
                self._flush()
                if status != s.FULL_BUFFER:
                    self._read_names(bytes(block[start:stop]), status == s.NEW_SCENE)

    def _skip(self, block: memoryview, start: int, stop: int) -> int:
        """Where to go on after a damaged line. A killed server's next run starts inside it."""
        line_number = int(self._state[s.LINE])
        restarts = [found.start() for found in _RUN_START.finditer(block, start + 1, stop)]
        if stop == len(block) and not restarts:
            self._source.warnings.append(CUT_OFF)
        else:
            self._damaged.add(line_number)
        if restarts:
            return restarts[-1]
        self._state[s.LINE] += 1
        return stop + 1

    def _read_names(self, line: bytes, full: bool) -> None:
        self.team_names += [(self.ball.rows, *named) for named in header.teams(line).items()]
        if not full:
            return
        if line.count(b"(nd") > limits.NODES:
            raise self._source.error(
                f"its scene has over {limits.NODES} nodes, which no real one has",
                int(self._state[s.LINE]),
            )
        header.merge(self.header, header.constants(line), self._source.warnings)
        if names := header.play_modes(line):
            codes = [self.modes.setdefault(name, len(self.modes)) for name in names]
            self._mode_codes = np.array([*codes, 0])
        signature = int(self._state[s.SIGNATURE])
        if signature not in self._layouts:
            if len(self._layouts) == _LAYOUTS_KEPT:
                del self._layouts[next(iter(self._layouts))]
            nodes = parse_tree(line[max(line.find(b"(nd"), 0) :])
            found = find_robots(nodes[0])
            who = [(robot.side, robot.unum, robot.model, robot.team) for robot in found]
            self._layouts[signature] = lay_out(nodes, found, self._y_forward), who
        self._scene, robots = self._layouts[signature]
        self._first_identity += len(self.scenes[-1]) if self.scenes else 0
        self.scenes.append([Identity(self.ball.rows, *robot) for robot in robots])

    def _flush(self) -> None:
        frames, rows = self._frames[: self._state[s.FRAMES]], self._rows[: self._state[s.ROWS]]
        self._state[[s.FRAMES, s.ROWS]] = 0
        lines, has_ball = frames[:, s.FRAME_LINE], frames[:, s.HAS_BALL] > 0
        finite_balls = np.isfinite(frames[:, s.POSE :]).all(axis=1)
        finite_rows = np.isfinite(rows[:, s.ROW_POSE : s.ROW_POSE + 7]).all(axis=1)
        for tally, faulty in (
            (self._sceneless, lines[~has_ball]),
            (self._misshapen, lines[has_ball & (frames[:, s.MISSHAPEN] > 0)]),
            (self._not_finite, lines[~finite_balls]),
            (self._not_finite, lines[rows[~finite_rows, s.ROW_FRAME].astype(int)]),
        ):
            if len(faulty):
                tally.add(int(faulty[0]), len(faulty))
        frames[:, s.HAS_BALL] = has_ball & finite_balls
        modes = np.minimum(frames[:, s.FRAME_MODE].astype(int), len(self._mode_codes) - 1)
        frames[:, s.FRAME_MODE] = self._mode_codes[modes]
        for column, dtype in _PER_FRAME.items():
            self._columns[column].append(frames[:, column].astype(dtype))
        self.calls.scores(self.ball.rows, frames[:, s.SCORE_LEFT], frames[:, s.SCORE_RIGHT])
        rows[:, s.ROW_FRAME] += self.ball.rows
        rows[:, s.ROW_ROBOT] += self._first_identity
        self.ball.append(frames)
        self.robots.append(rows if finite_rows.all() else rows[finite_rows])

    def _report(self) -> None:
        if not self.ball.rows:
            raise self._source.error("it has no whole frame; it is cut off or damaged")
        if not self.scenes:
            raise self._source.error(
                "it has only diffs, and no full scene that says what moves; "
                "keep the first line of the log"
            )
        for tally in (self._damaged, self._sceneless, self._not_finite):
            tally.report(self._source.warnings)
        # A robot that has just joined is often missing from a diff or two.
        if self._misshapen.count > len(self.scenes):
            self._misshapen.report(self._source.warnings)
