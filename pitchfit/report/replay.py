"""The games that the page's player shows, packed to fit a page."""

import base64
import json
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from pitchfit.evaluation.matches.events import Event
from pitchfit.evaluation.matches.games import Watched
from pitchfit.evaluation.matches.referee import RESTARTS
from pitchfit.evaluation.matches.timeline import SIDES
from pitchfit.report.parts import Replay

MOST_BYTES = 11_000_000
_EVENT_BYTES, _MOST_EVENTS = 130, 8000
_LONGEST_INTERVAL = 0.4
_MODES = {"playon": "", "beforekickoff": "before kick-off", "gameover": "game over", **RESTARTS}


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def replay_of(games: Sequence[Watched]) -> tuple[Replay, int]:
    """Also returns how many games it has. Frames are thinned first, and then games left out."""

    def size(game: Watched, stride: int) -> float:
        frames = (game.film.poses.nbytes + 8 * len(game.film.t)) * 4 / 3
        return frames / stride + _EVENT_BYTES * len(_events(game))

    stride, interval = 1, max(game.game.interval for game in games)
    while sum(size(game, stride) for game in games) > MOST_BYTES and (
        (stride + 1) * max(interval, 0.08) <= _LONGEST_INTERVAL
        or size(games[0], stride) > MOST_BYTES
    ):
        stride += 1
    shown = sum(total <= MOST_BYTES for total in accumulate(size(game, stride) for game in games))
    packed = [_packed(game, stride) for game in games[:shown]]
    return Replay(json.dumps(packed, separators=(",", ":"))), shown


def _events(game: Watched) -> list[Event]:
    first, last = game.film.t[[0, -1]]
    events = [event for event in game.events if first <= event.t <= last]
    if len(events) > _MOST_EVENTS:
        return [event for event in events if event.event != "touch"][:_MOST_EVENTS]
    return events


def _packed(game: Watched, stride: int) -> dict[str, Any]:
    film = game.film
    t, modes = film.t[::stride], film.modes[::stride]
    teams = {player.side: player.team for player in film.players}
    sides = {player.team: SIDES.index(player.side) for player in reversed(film.players)}
    players = {(player.team, player.robot): i for i, player in enumerate(film.players)}
    labels = {player.robot: f"{player.team} {player.unum}" for player in film.players}
    changes = np.flatnonzero(np.r_[True, modes[1:] != modes[:-1]])
    names = sorted(sides, key=sides.__getitem__)

    def mode_name(mode: str) -> str:
        kind, _, side = mode.rpartition("_")
        if side in SIDES:
            return f"{_MODES.get(kind, kind)} for {teams.get(side, side)}"
        return _MODES.get(mode, mode)

    def row(event: Event) -> list[Any]:
        end = event.t + (math.inf if event.seconds is None else event.seconds)
        span = round(event.t - t[0], 2), round(min(end, t[-1] + 1) - t[0], 2)
        who = players.get((event.team, event.robot), -1)
        place = round(event.x, 2), round(event.y, 2)
        return [*span, event.event, sides.get(event.team, 0), who, *place, _told(event, labels)]

    return {
        "title": f"{game.game.log}: {game.game.score}",
        "pitch": film.header,
        "teams": [next((name for name in names if sides[name] == side), "") for side in (0, 1)],
        "score": film.first_score,
        "players": [[sides[p.team], p.unum, round(p.height, 2)] for p in film.players],
        "modes": [[int(frame), mode_name(modes[frame])] for frame in changes],
        "events": [row(event) for event in _events(game)],
        "clock": _encoded(np.column_stack([t - t[0], film.game_time[::stride]]).astype("<f4")),
        "poses": _encoded(film.poses[::stride].astype("<i2")),
    }


def _encoded(values: np.ndarray) -> str:
    return base64.b64encode(values.tobytes()).decode()


def _told(event: Event, labels: dict[str, str]) -> str:
    who, facts = f"{event.team} {event.robot.partition('-')[2]}", [event.detail]
    if event.event == "restart":
        return f"{event.detail} for {event.team}"
    if event.event == "goal":
        scorer = f"by {labels[event.robot]} from {event.distance:.1f} m" if event.robot else ""
        return ", ".join(filter(None, [f"goal for {event.team}", scorer, *facts]))
    if event.event == "kick":
        facts += [f"{event.speed:.1f} m/s", f"{event.distance:.1f} m" if event.distance else ""]
    if event.event == "fall":
        facts += [event.other and f"on meeting {labels[event.other]}"]
        facts += [f"up after {event.seconds:.1f} s" if event.seconds else ""]
    return f"{event.event} by {who}: {', '.join(filter(None, facts))}".removesuffix(": ")
