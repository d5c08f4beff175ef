"""Goals, restarts and fouls. The logs omit many of the referee's reasons, so those are inferred."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pitchfit.evaluation.matches.contacts import Contact
from pitchfit.evaluation.matches.events import Event, event_at
from pitchfit.evaluation.matches.falls import Fall
from pitchfit.evaluation.matches.timeline import NO_PLAY, SIDES, Timeline

RESTARTS = {
    **{"kickoff": "kick-off", "kickin": "kick-in", "corner_kick": "corner kick"},
    **{"goal_kick": "goal kick", "free_kick": "free kick", "direct_free_kick": "direct free kick"},
    **{"penalty_kick": "penalty kick", "penalty_shoot": "penalty", "offside": "offside"},
}
_FOULS_ON_THE_BALL = {"free_kick": "double touch", "direct_free_kick": "hand ball"}
_LATE = 3.5
"""Seconds by which SimSpark's own log can be late with a play mode or a score."""
_SAME_FOUL = 1.5
_TOO_LONG_DOWN = 8.0


@dataclass(frozen=True)
class _Spell:
    """Of one play mode, such as `free_kick` for `left`."""

    first: int
    end: int
    mode: str
    side: str


def referee_events(
    line: Timeline, contacts: Sequence[Contact], falls: Sequence[Fall]
) -> list[Event]:
    starts = np.flatnonzero(np.r_[True, line.modes[1:] != line.modes[:-1]]).tolist()
    spells = []
    for first, end in zip(starts, [*starts[1:], len(line.t) - 1], strict=True):
        mode, _, side = line.modes[first].rpartition("_")
        if side in SIDES:
            spells.append(_Spell(first, end, mode, side))
    return [
        *_goals(line, spells, contacts),
        *(_restart(line, spell) for spell in spells if spell.mode in RESTARTS),
        *_fouls(line, spells, contacts, falls),
    ]


def _goals(line: Timeline, spells: list[_Spell], contacts: Sequence[Contact]) -> Iterator[Event]:
    """From both the play modes and the score, since a lossy log can miss either."""
    goals = [(spell.first, spell.side) for spell in spells if spell.mode == "goal" and spell.first]
    score: dict[str, int] = {}
    for call in (call for call in line.calls if call.kind == "score"):
        # Where teams change ends, their scores do too; a challenge may score in centimetres.
        scored = call.number - score.get(call.side, call.number) == 1 and call.frame > 0
        score[call.side] = call.number
        near = (abs(line.t[frame] - line.t[call.frame]) <= _LATE for frame, _ in goals)
        if scored and line.playing[call.frame - 1 : call.frame + 1].all() and not any(near):
            goals.append((call.frame, call.side))
    for called, side in goals:
        first = max(called - line.frames_in(_LATE), 0)
        ahead = line.ball[first : called + 1, 0] * (1 if side == "left" else -1)
        over = ahead > line.header["field_length"] / 2
        crossings = np.flatnonzero(over[1:] & ~over[:-1])
        frame = first + int(crossings[-1]) + 1 if len(crossings) else called
        yield _goal(line, frame, side, [each for each in contacts if each.frame < frame])


def _goal(line: Timeline, frame: int, side: str, earlier: Sequence[Contact]) -> Event:
    """A shot that an opponent only deflects stays the shooter's."""
    team = line.team_on(side, frame)
    for contact in reversed(earlier):
        if line.ball_jumps[contact.frame + 1 : frame].any():
            break
        own = line.players[contact.player].side == side
        if own or contact.is_kick or contact.speed > contact.speed_before + 0.1:
            return replace(
                event_at(line, frame, "goal", contact.player, team),
                speed=contact.speed,
                distance=float(np.linalg.norm(line.ball[frame, :2] - contact.place[:2])),
                detail="" if own else "own goal",
            )
    return event_at(line, frame, "goal", team=team)


def _restart(line: Timeline, spell: _Spell) -> Event:
    event = event_at(line, spell.first, "restart", team=line.team_on(spell.side, spell.first))
    # The ball may be put in its place only later.
    x, y, _ = np.median(line.ball[spell.first : max(spell.end, spell.first + 1)], axis=0)
    seconds = float(line.t[spell.end] - line.t[spell.first])
    return replace(event, x=float(x), y=float(y), seconds=seconds, detail=RESTARTS[spell.mode])


def _fouls(
    line: Timeline, spells: list[_Spell], contacts: Sequence[Contact], falls: Sequence[Fall]
) -> list[Event]:
    fouls: list[Event] = []

    def earlier(player: int, frame: int, within: float) -> list[int]:
        robot, t = line.players[player].robot, line.t[frame]
        return [i for i, e in enumerate(fouls) if e.robot == robot and abs(e.t - t) <= within]

    def add(player: int, frame: int, detail: str) -> None:
        # The frame before, since the referee has moved the robot by the time that it says so.
        before = max(frame - 1, 0) if line.robot_jumps[player, frame] else frame
        fouls.append(replace(event_at(line, before, "foul", player), detail=detail))

    for call in (call for call in line.calls if call.kind == "foul"):
        for player, who in enumerate(line.players):
            there = np.isfinite(line.yaws[player, call.frame])
            if there and (who.side, who.unum) == (call.side, call.number):
                repeats = earlier(player, call.frame, _SAME_FOUL)
                if call.reason not in (fouls[index].detail for index in repeats):
                    add(player, call.frame, call.reason)
    for spell in (spell for spell in spells if spell.mode in _FOULS_ON_THE_BALL):
        last = next((each for each in reversed(contacts) if each.frame <= spell.first), None)
        if last and line.t[spell.first] - last.t <= _LATE:
            reason, stated = (
                _FOULS_ON_THE_BALL[spell.mode],
                earlier(last.player, spell.first, _LATE),
            )
            if line.players[last.player].side != spell.side and not stated:
                add(last.player, last.frame, f"probably {reason}")
    for player, frame in _removals(line):
        if called := earlier(player, frame, _SAME_FOUL):
            foul = fouls[called[-1]]
            fouls[called[-1]] = replace(foul, detail=f"{foul.detail}; moved off the field")
        else:
            add(player, frame, f"{_why_removed(line, player, frame, falls)}; moved off the field")
    return fouls


def _removals(line: Timeline) -> list[tuple[int, int]]:
    """Each player and frame at which it is put beyond a touchline during the game."""
    outside = np.abs(line.torsos[..., 1]) > line.header["field_width"] / 2
    in_game = np.isin(line.modes, NO_PLAY, invert=True)
    stays_near = np.abs(np.diff(line.torsos[..., 1], prepend=0)) < 0.1
    put_out = line.robot_jumps & outside & in_game & ~(stays_near & np.roll(outside, 1, axis=1))
    return [(player, frame) for player, frame in np.argwhere(put_out).tolist()]


def _why_removed(line: Timeline, player: int, frame: int, falls: Sequence[Fall]) -> str:
    for fall in falls:
        down = line.t[frame] - line.t[fall.frame]
        if fall.player == player and frame <= fall.until + 1 and down >= _TOO_LONG_DOWN:
            return f"probably incapable, after {down:.0f} s on the ground"
    own = line.players[player].side
    for mode, _, side in (each.rpartition("_") for each in line.modes[[frame, frame - 1]]):
        if mode == "kickoff":
            return "probably out of place at a kick-off"
        if mode in RESTARTS and side != own:
            return f"probably too near at the opponents' {RESTARTS[mode]}"
    depth, width = line.header["goalie_area_length"], line.header["goalie_area_width"]
    x, y, _ = line.torsos[:, frame - 1].T
    from_goal = line.header["field_length"] / 2 + (x if own == "left" else -x)
    inside = (from_goal < depth + 0.2) & (np.abs(y) < width / 2 + 0.2)
    if inside[player] and sum(inside & [each.side == own for each in line.players]) > 2:
        return "probably illegal defence, as too many stood in the goal area"
    return "the log gives no reason"
