"""Play matches on rcsssmj, and score the events that are found against the simulator's own state.

    python experiments/matches/score.py FOLDER [7,1,9 7,11 ...] [--seconds 200]

Each list of shirts is a match. One that is already in FOLDER is not played again.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from truth import Fact, facts_of

from pitchfit.cli.playing import load_kit
from pitchfit.evaluation.matches.contacts import KICK_SPEED
from pitchfit.evaluation.matches.events import Event
from pitchfit.evaluation.matches.games import watch
from pitchfit.evaluation.matches.timeline import timelines
from pitchfit.evaluation.play.match import play_match
from pitchfit.logs import Log, read_log
from pitchfit.logs.log import BODY_COLUMNS

CONFIG = Path(__file__).parents[2] / "models/rcsssmj-t1/agent.json"
WITNESS = Path(__file__).with_name("witness.py").absolute()
WITHIN = {"kick": 0.3, "fall": 1.0, "goal": 0.5, "removal": 0.5}
"""Seconds between an event and its fact."""


def views(log: Log) -> dict[str, Log]:
    """Stand-ins for the poorer logs of SimSpark."""
    thinned = {
        kind: rows[rows.frame % 5 == 0]
        for kind, rows in vars(log).items()
        if kind in ("ball", "robots")
    }
    thinned["ball"] = thinned["ball"].assign(fresh=True)
    return {
        "as logged": log,
        "torsos only": replace(
            log, robots=log.robots.assign(**dict.fromkeys(BODY_COLUMNS, np.nan))
        ),
        "every 0.2 s": replace(log, **thinned),
    }


def of_kind(events: Iterable[Event], kind: str) -> list[Event]:
    if kind == "removal":
        return [event for event in events if "moved off" in event.detail]
    return [event for event in events if event.event == kind]


def score(events: Sequence[Event], facts: Sequence[Fact]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for kind, within in WITHIN.items():
        waiting = [fact for fact in facts if fact.event == kind]
        tally[f"{kind}s"] = len(waiting)
        for event in of_kind(events, kind):
            who = event.team.lower() if kind == "goal" else event.robot
            near = (f for f in waiting if who in f.robots and abs(f.t - event.t) <= within)
            tally[f"{kind}s reported"] += 1
            if fact := next(near, None):
                waiting.remove(fact)
                tally.update([f"{kind}s found", f"{kind}s real"])
                if kind == "fall":
                    tally["falls with the right other robot, or none"] += (
                        event.other in fact.others if fact.others else not event.other
                    )
            # A slow kick is one by how far the ball rolls, so any true contact bears it out.
            elif kind == "kick" and event.speed < KICK_SPEED and is_contact(event, facts):
                tally["kicks real"] += 1
    touches = of_kind(events, "touch")
    tally["touches reported"] = len(touches)
    tally["touches real"] = sum(is_contact(touch, facts) for touch in touches)
    return tally


def is_contact(event: Event, facts: Sequence[Fact]) -> bool:
    contacts = (fact for fact in facts if fact.event == "contact" and event.robot in fact.robots)
    return any(-0.2 <= event.t - fact.t <= fact.seconds + 0.2 for fact in contacts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("shirts", nargs="*", default=["7,1,9", "7,11"])
    parser.add_argument("--seconds", type=float, default=200)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    totals: dict[str, Counter[str]] = {}
    for shirts in arguments.shirts:
        log, notes = (arguments.folder.absolute() / f"{shirts}.{end}" for end in ("log", "jsonl"))
        if not log.exists():
            kits = dict.fromkeys(["Left", "Right"], load_kit(CONFIG))
            numbers = [int(shirt) for shirt in shirts.split(",")]
            program = [sys.executable, str(WITNESS), str(notes)]
            play_match(kits, numbers, arguments.seconds, "fifa7vs7", log, program=program)
        facts = facts_of(notes)
        for name, view in views(read_log(log)).items():
            events = [event for line in timelines(view) for event in watch(line).events]
            totals.setdefault(name, Counter()).update(score(events, facts))
    print(f"{'':44}", *(f"{name:>12}" for name in totals))
    for row in sorted(set().union(*totals.values())):
        print(f"{row:44}", *(f"{tally[row]:12}" for tally in totals.values()))


if __name__ == "__main__":
    main()
