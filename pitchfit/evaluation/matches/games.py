"""All that is kept of one game, so that many can be pooled without their logs in memory."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pitchfit.ball.config import BallConfig
from pitchfit.evaluation.matches import samples
from pitchfit.evaluation.matches.contacts import Contact, find_contacts
from pitchfit.evaluation.matches.events import Event, event_at
from pitchfit.evaluation.matches.falls import Fall, find_falls
from pitchfit.evaluation.matches.film import Film
from pitchfit.evaluation.matches.kicks import Kick
from pitchfit.evaluation.matches.referee import referee_events
from pitchfit.evaluation.matches.results import Game
from pitchfit.evaluation.matches.timeline import SIDES, Timeline

AFTER_KICK = 2.0
"""A robot that falls by itself within this many seconds of its kick fell from the kick."""


@dataclass(frozen=True, eq=False)
class Watched:
    game: Game
    events: list[Event]
    """In order of time. Its kicks are those of `kicks`."""
    kicks: list[Kick]
    counts: Counter[tuple[str, str, str]]
    """Of the events during the game, by team, robot type and kind."""
    samples: pd.DataFrame
    film: Film

    def with_distances(self, ball: BallConfig | None) -> "Watched":
        kicks = iter(self.kicks)
        events = [
            replace(event, distance=next(kicks).distance(ball)) if event.event == "kick" else event
            for event in self.events
        ]
        return replace(self, events=events)


def watch(line: Timeline) -> Watched:
    contacts, falls = find_contacts(line), find_falls(line)
    struck = [contact for contact in contacts if contact.is_kick]
    kicks = {c: Kick.of(line, c, last) for c, last in zip(struck, [None, *struck], strict=False)}
    events = [
        *(_contact_event(line, contact, kicks.get(contact)) for contact in contacts),
        *(_fall_event(line, fall) for fall in falls),
        *referee_events(line, contacts, falls),
    ]
    events.sort(key=lambda event: event.t)
    ordered = sorted(line.players, key=lambda player: SIDES.index(player.side))
    goals = Counter(event.team for event in events if event.event == "goal")
    game = Game(
        log=line.log,
        goals={player.team: goals[player.team] for player in ordered},
        seconds=round(np.count_nonzero(line.playing) * line.interval, 2),
        interval=round(line.interval, 4),
    )
    rows = [
        *samples.motion_samples(line, falls),
        *samples.fall_samples(line, falls),
        *samples.share_samples(line, contacts),
    ]
    counts = Counter(_counted(line, events))
    return Watched(game, events, [*kicks.values()], counts, pd.concat(rows), Film.of(line))


def _contact_event(line: Timeline, contact: Contact, kick: Kick | None) -> Event:
    x, y, _ = contact.place.tolist()
    event = replace(
        event_at(line, contact.frame, "kick" if kick else "touch", contact.player),
        game_time=float(np.interp(contact.t, line.t, line.game_time)),
        t=contact.t,
        x=x,
        y=y,
        speed=contact.speed,
    )
    if contact.annulled:
        return replace(event, detail="annulled")
    if kick:
        return replace(
            event, seconds=kick.wait, detail=kick.kind + ", cut short" * (not kick.rests)
        )
    rolled = np.linalg.norm(line.ball[contact.free_until, :2] - (x, y))
    return replace(event, distance=float(rolled))


def _fall_event(line: Timeline, fall: Fall) -> Event:
    event = event_at(line, fall.frame, "fall", fall.player)
    return replace(
        event,
        seconds=float(line.t[fall.until] - event.t) if fall.stands else None,
        detail="never seen to get up" if not fall.stands else "put back up" * fall.put_up,
        other="" if fall.other is None else line.players[fall.other].robot,
    )


def _counted(line: Timeline, events: list[Event]) -> Iterator[tuple[str, str, str]]:
    models = {(player.team, player.robot): player.model for player in line.players}
    kicked: dict[str, float] = {}
    for event in events:
        if event.event == "kick":
            kicked[event.robot] = event.t
        frame = np.searchsorted(line.t, event.t, side="right") - 1
        # An own goal is the other team's, and so is none of its scorer's.
        if (model := models.get((event.team, event.robot))) is not None and (
            line.playing[frame] or event.event == "foul"
        ):
            yield event.team, model, event.event
            if event.other:
                yield event.team, model, "fall_by_another"
            elif event.event == "fall" and event.t - kicked.get(event.robot, -np.inf) < AFTER_KICK:
                yield event.team, model, "fall_after_kick"
