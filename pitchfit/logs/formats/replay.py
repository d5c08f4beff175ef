"""`.rpl3d` replays, version 1: `S` starts a frame, `b` is the ball, `l` and `r` are robots."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pitchfit import files
from pitchfit.logs.clock import frozen_time, steady_clock
from pitchfit.logs.formats import header
from pitchfit.logs.formats.calls import FOULS, Calls, Side
from pitchfit.logs.formats.recorder import Recorder, floats
from pitchfit.logs.log import Log
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

_STOCK_INTERVAL = 0.04
_SIDES: dict[bytes, Side] = {b"l": "left", b"r": "right"}
_FOUL_FLAGS = re.compile(rb"0x0*([1-9a-fA-F][0-9a-fA-F]{0,7})")
"""A bit for each kind of foul, in the server's order."""


@dataclass
class _Frame:
    line: int
    time: float
    mode: str
    ball: list[float] | None = None
    robots: dict[tuple[str, int], list[float]] = field(default_factory=dict)


class _Replay:
    def __init__(self, source: Source) -> None:
        self.recorder = Recorder(source)
        self.stated: dict[str, float] = {}
        self.calls = Calls()
        self._source = source
        self._teams = {"left": "", "right": ""}
        self._types: dict[bytes, str] = {}
        self._models: dict[tuple[str, int], str] = {}
        self._frame: _Frame | None = None
        self._ball: list[float] | None = None
        self._robot_count = 0

    def add(self, number: int, line: bytes) -> None:
        kind, *words = line.split()
        frame = self._frame
        if kind == b"S" and len(words) >= 2:
            self._end_frame()
            self._frame = _Frame(number, floats(words[:1])[0], files.decode(words[1]))
            if len(words) >= 4:
                self.calls.scores(len(self.recorder.game_times), *([x] for x in floats(words[2:4])))
        elif kind == b"b" and frame and len(words) >= 7:
            frame.ball = floats(words[:7])
        elif kind.lower() in _SIDES and frame and len(words) >= 9 + kind.isupper():
            if not (words[0].isdigit() and len(words[0]) < 7):
                self.recorder.skip(number)
                return
            robot = (_SIDES[kind.lower()], int(words[0]))
            if kind.isupper():
                self._models[robot] = self._types.get(words.pop(1), "")
            frame.robots[robot] = floats(words[2:9])
            if flags := _FOUL_FLAGS.fullmatch(words[1]):
                for foul in range(len(FOULS)):
                    if int(flags[1], 16) >> foul & 1:
                        self.calls.foul(len(self.recorder.game_times), *robot, foul)
        elif kind == b"EP":
            fields = header.snake_case(self._object(line, number))
            header.merge(self.stated, fields, self._source.warnings)
        elif kind == b"PT" and words:
            model_type = self._object(line, number).get("model_type")
            self._types[words[0]] = f"nao{model_type}" if isinstance(model_type, int) else "nao"
        elif kind == b"T":
            # A side that has not joined is an empty word.
            names = [files.decode(name).strip('"') for name in (*line.split(b" ")[1:], b"", b"")]
            self._teams = dict(zip(self._teams, names, strict=False))
        elif kind not in (b"RPL", b"PP"):
            self.recorder.skip(number)

    def finish(self) -> None:
        last = self._frame
        if last and (last.ball is None or len(last.robots) < self._robot_count):
            self._source.warnings.append("the last frame is cut off; those before it are read")
        else:
            self._end_frame()

    def _end_frame(self) -> None:
        if (frame := self._frame) is None:
            return
        self.recorder.frame(frame.time, frame.mode, frame.line)
        if ball := frame.ball or self._ball:
            # A replay repeats a pose that the server omitted.
            self.recorder.ball(ball, fresh=ball != self._ball)
        for (side, unum), pose in frame.robots.items():
            model = self._models.get((side, unum), "")
            self.recorder.robot(side, self._teams[side], unum, model, pose)
        self._ball, self._robot_count = ball, len(frame.robots)

    def _object(self, line: bytes, number: int) -> dict[str, Any]:
        try:
            return dict(json.loads(files.decode(line[max(line.find(b"{"), 0) :])))
        except (ValueError, TypeError, RecursionError):
            self.recorder.skip(number)
            return {}


def read(source: Source, options: ReadOptions) -> Log:
    version = source.head.strip().splitlines()[0].split()
    if version != [b"RPL", b"3D", b"1"]:
        named = files.decode(b" ".join(version)[:40])
        raise source.error(f"the replay format {named!r} is not supported; only 'RPL 3D 1' is")
    replay = _Replay(source)
    for number, line in source.lines():
        replay.add(number, line)
    replay.finish()
    step = replay.stated.get("log_step", 0) / 1000
    assumed = step if 0.001 <= step <= 10 else 1 / options.fps if options.fps else _STOCK_INTERVAL
    clock = steady_clock(replay.recorder.require_frames(), assumed, resolution=0.01)
    if clock.interval is None and assumed != step and not options.fps:
        source.assumptions.append(frozen_time(assumed))
    return source.log(
        "rpl3d",
        server="simspark",
        header=replay.stated,
        ball_radius=header.ball_radius(replay.stated),
        calls=replay.calls.all(),
        **replay.recorder.tables(clock),
    )
