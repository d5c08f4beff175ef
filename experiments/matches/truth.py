"""What really happened in a match, from the notes of witness.py."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from pitchfit.evaluation.matches.contacts import KICK_GAIN, KICK_SPEED, SAME_CONTACT

CYCLE = 0.02
DOWN, UP = 0.3, 0.5
"""Heights of the T1's torso, in metres. It walks at 0.55 and lies at 0.1."""


@dataclass(frozen=True)
class Fact:
    event: str
    t: float
    robots: tuple[str, ...]
    """Several, where they struck the ball together and either is right."""
    seconds: float | None = None
    others: frozenset[str] = frozenset()


def facts_of(notes: Path) -> list[Fact]:
    cycles = [json.loads(line) for line in notes.read_text().splitlines()]
    robots = sorted({robot for cycle in cycles for robot in cycle["heights"]})
    facts = [
        fact for robot in robots for fact in (*_contacts(cycles, robot), *_falls(cycles, robot))
    ]
    for before, cycle in pairwise(cycles):
        facts += [Fact("removal", cycle["t"], (robot,)) for robot in cycle["removed"]]
        for side, old, new in zip(("left", "right"), before["score"], cycle["score"], strict=True):
            facts += [Fact("goal", cycle["t"], (side,))] * (new - old)
    kicks: list[Fact] = []
    for kick in sorted((fact for fact in facts if fact.event == "kick"), key=lambda fact: fact.t):
        if kicks and kick.t - kicks[-1].t < 1.5 * CYCLE:
            kicks[-1] = replace(kicks[-1], robots=kicks[-1].robots + kick.robots)
        else:
            kicks.append(kick)
    return [*kicks, *(fact for fact in facts if fact.event != "kick")]


def _contacts(cycles: Sequence[dict], robot: str) -> Iterator[Fact]:
    speeds = np.linalg.norm([cycle["velocity"] for cycle in cycles], axis=1)
    touching = np.flatnonzero([["ball", robot] in cycle["contacts"] for cycle in cycles])
    last_kick = -np.inf
    for spell in np.split(touching, np.flatnonzero(np.diff(touching) > 1) + 1):
        if not len(spell):
            continue
        gains = [speeds[i] - speeds[max(i - 5, spell[0] - 1)] for i in spell]
        kicks = spell[(speeds[spell] >= KICK_SPEED) & (np.array(gains) >= KICK_GAIN)]
        if len(kicks) and cycles[kicks[0]]["t"] - last_kick > SAME_CONTACT:
            last_kick = cycles[kicks[0]]["t"]
            yield Fact("kick", last_kick, (robot,))
        yield Fact("contact", cycles[spell[0]]["t"], (robot,), seconds=CYCLE * len(spell))


def _falls(cycles: Sequence[dict], robot: str) -> Iterator[Fact]:
    heights = np.array([cycle["heights"].get(robot, np.nan) for cycle in cycles])
    index = 0
    while len(down := np.flatnonzero(heights[index:] < DOWN)):
        first = index = index + int(down[0])
        while index < len(cycles) and not (heights[index : index + 25] > UP).all():
            index += 1
        pairs = (
            pair for cycle in cycles[max(first - 75, 0) : first - 10] for pair in cycle["contacts"]
        )
        others = {other for pair in pairs if robot in pair for other in pair} - {robot, "ball"}
        seconds = CYCLE * (index - first) if index < len(cycles) else None
        yield Fact("fall", cycles[first]["t"], (robot,), seconds=seconds, others=frozenset(others))
