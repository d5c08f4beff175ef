"""RoboCup 2D game logs, in the text versions. The ball is put on the ground, one radius up."""

import math
import re

from pitchfit import files
from pitchfit.logs.clock import steady_clock
from pitchfit.logs.formats import header
from pitchfit.logs.formats.recorder import NO_ROTATION, Recorder, floats
from pitchfit.logs.log import Log
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

_WORD = rb" ([^\s()]+)"
_SHOW = re.compile(rb"\(show (\d{1,9}).{0,200}?\(\(b\)" + 2 * _WORD)
_PLAYER = re.compile(rb"\(\(([lr]) (\d{1,3})\)" + 7 * _WORD)
_MODE = re.compile(rb"\(playmode \d+" + _WORD)
_TEAMS = re.compile(rb"\(team \d+ (\S+) (\S+) \d")
_PARAMETER = re.compile(rb"\((\w{1,40})" + _WORD + rb"\)")
_HEADER = {
    "ball_size": "ball_radius",
    "ball_weight": "ball_mass",
    "ball_decay": "ball_decay",
    "goal_width": "goal_width",
}
_STOCK = {"simulator_step": 100.0, "ball_size": 0.085}
# Under the names that the 3D servers give them.
_MODES = {
    "before_kick_off": "BeforeKickOff",
    "play_on": "PlayOn",
    "time_over": "GameOver",
    **{
        f"{name}_{side[0].lower()}": f"{ours}_{side if ours[0].isupper() else side.lower()}"
        for name, ours in {
            "kick_off": "KickOff",
            "kick_in": "KickIn",
            "goal": "Goal",
            **{name: name for name in ("corner_kick", "goal_kick", "offside", "free_kick")},
        }.items()
        for side in ("Left", "Right")
    },
}


def read(source: Source, options: ReadOptions) -> Log:
    _check_version(source)
    recorder = Recorder(source)
    parameters: dict[str, float] = {}
    stated: dict[str, float] = {}
    teams = {"left": "", "right": ""}
    mode = header.UNKNOWN_MODE
    for number, line in source.lines():
        if line.startswith((b"ULG", b"(msg")) or not recorder.is_whole(line, number):
            continue
        if show := _SHOW.match(line):
            recorder.frame(int(show[1]), mode, number)
            radius = stated.get("ball_radius", _STOCK["ball_size"])
            recorder.ball([*floats(show.groups()[1:]), radius, *NO_ROTATION])
            _add_players(recorder, line, teams)
        elif changed := _MODE.match(line):
            mode = _MODES.get(name := files.decode(changed[1]), name)
        elif named := _TEAMS.match(line):
            names = ("" if name == b"null" else files.decode(name) for name in named.groups())
            teams = dict(zip(teams, names, strict=True))
        elif line.startswith(b"(server_param"):
            parameters = header.snake_case({k.decode(): v for k, v in _PARAMETER.findall(line)})
            known = {ours: parameters[name] for name, ours in _HEADER.items() if name in parameters}
            header.merge(stated, known, source.warnings)
        elif line.startswith(b"(show"):
            recorder.skip(number)
    cycles = recorder.require_frames()
    # A server in slow motion logs its step multiplied by that factor.
    step = parameters.get("simulator_step", 0) / max(parameters.get("slow_down_factor", 1), 1)
    if not 1 <= step <= 1e4:
        step = _STOCK["simulator_step"]
        source.assumptions.append("it states no cycle length, so a cycle is taken as 0.1 s")
    clock = steady_clock((cycles * step / 1000).round(9), step / 1000)
    radius = header.ball_radius(stated) or _STOCK["ball_size"]
    tables = recorder.tables(clock)
    return source.log("rcg", server="rcssserver", header=stated, ball_radius=radius, **tables)


def _check_version(source: Source) -> None:
    found = re.match(rb"\s*ULG(\d{1,4}|.?)\s*(.?)", source.head, re.DOTALL)
    if found is None or found[2] in (b"[", b"{"):
        kind = "a JSON .rcg log"
    elif not found[1].isdigit():
        kind = f"a binary .rcg log (version {found[1][0] if found[1] else 'unknown'})"
    elif found[1] not in (b"4", b"5", b"6"):
        kind = f".rcg version {found[1].decode()} (ULG{found[1].decode()})"
    else:
        return
    raise source.error(
        f"{kind} is not supported; only the text versions ULG4 to ULG6 are, so convert it, "
        "or record with server::game_log_version=5"
    )


def _add_players(recorder: Recorder, line: bytes, teams: dict[str, str]) -> None:
    for code, unum, _, state, *values in _PLAYER.findall(line):
        if state not in (b"0", b"0x0"):
            x, y, _, _, body = floats(values)
            half = math.radians(body) / 2 if math.isfinite(body) else math.nan
            side = "left" if code == b"l" else "right"
            pose = (x, y, 0, math.cos(half), 0, 0, math.sin(half))
            recorder.robot(side, teams[side], int(unum), "2d", pose)
