"""The monitor log of the sphere-agent 3D server, which came before the humanoids."""

import re

from pitchfit.logs.clock import frozen_time, steady_clock
from pitchfit.logs.formats import header
from pitchfit.logs.formats.recorder import NO_ROTATION, Recorder, floats
from pitchfit.logs.log import Log
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

_STOCK_INTERVAL = 0.15
_PLACE = rb"\(pos ([^\s()]+) ([^\s()]+) ([^\s()]+)\)"
_BALL = re.compile(rb"\((?:B|ball) ?" + _PLACE)
_PLAYER = re.compile(rb"\(P \(s ([12])\) ?\(id (\d{1,6})\) ?" + _PLACE)
_TIME = re.compile(rb"\(time ([^\s()]+)\)")
_MODE = re.compile(rb"\(play_mode (\d{1,6})\)")


def read(source: Source, options: ReadOptions) -> Log:
    recorder = Recorder(source)
    stated: dict[str, float] = {}
    teams: dict[str, str] = {}
    modes: dict[int, str] = {}
    mode = header.UNKNOWN_MODE
    for number, line in source.lines():
        if not recorder.is_whole(line, number):
            continue
        if line.startswith(b"(Init"):
            header.merge(stated, header.constants(line), source.warnings)
            modes = dict(enumerate(header.play_modes(line)))
        elif line.startswith(b"(Info") and (time := _TIME.search(line)):
            teams.update(header.teams(line))
            if changed := _MODE.search(line):
                mode = modes.get(int(changed[1]), header.UNKNOWN_MODE)
            recorder.frame(floats([time[1]])[0], mode, number)
            if ball := _BALL.search(line):
                recorder.ball([*floats(ball.groups()), *NO_ROTATION])
            for code, unum, *place in _PLAYER.findall(line):
                side = "left" if code == b"1" else "right"
                pose = [*floats(place), *NO_ROTATION]
                recorder.robot(side, teams.get(side, ""), int(unum), "sphere", pose)
    assumed = 1 / options.fps if options.fps else _STOCK_INTERVAL
    clock = steady_clock(recorder.require_frames(), assumed)
    if clock.interval is None and not options.fps:
        source.assumptions.append(frozen_time(assumed))
    return source.log(
        "simspark-sphere",
        server="simspark",
        header=stated,
        ball_radius=header.ball_radius(stated),
        **recorder.tables(clock),
    )
