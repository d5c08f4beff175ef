"""A seeded set of launches that covers every direction, speed and phase of motion."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pitchfit.gamebots import Vector


@dataclass(frozen=True)
class Launch:
    kind: str
    position: Vector
    velocity: Vector


@dataclass(frozen=True)
class _Kind:
    ground_speed: tuple[float, float]
    """As a share of the top speed."""
    upward_speed: tuple[float, float] = (0, 0)
    height: tuple[float, float] = (0, 0)


_KINDS = {
    "roll": _Kind((0.08, 1.0)),
    "chip": _Kind((0.25, 0.9), upward_speed=(1.0, 3.2)),
    "lob": _Kind((0.1, 0.7), upward_speed=(3.5, 7.0)),
    "drop": _Kind((0.0, 0.12), height=(0.5, 3.5)),
}
# The kinds take turns, so that a short or interrupted recording has each of them.
_TURNS = ("roll", "drop", "chip", "lob", *("roll", "chip", "lob") * 2, "roll", "drop")


def design_launches(
    count: int, seed: int, frontier: tuple[float, float], radius: float, top_speed: float
) -> list[Launch]:
    """Each kind is a Latin hypercube over bearing, ground speed and lift.

    A launch starts inside the frontier and heads past the middle, which leaves it the most room.
    """
    random = np.random.default_rng(seed)
    kinds = [_TURNS[index % len(_TURNS)] for index in range(count)]
    shares = {
        kind: iter(np.transpose([(random.permutation(n) + random.random(n)) / n for _ in range(3)]))
        for kind, n in Counter(kinds).items()
    }
    launches = []
    for kind in kinds:
        turn, pace, lift = next(shares[kind])
        ranges = _KINDS[kind]
        heading = np.array([math.cos(math.tau * turn), math.sin(math.tau * turn)])
        to_frontier = 1 / np.max(np.abs(heading) / frontier)
        x, y = -0.85 * to_frontier * heading + random.uniform(-0.08, 0.08, 2) * frontier
        vx, vy = top_speed * np.interp(pace, (0, 1), ranges.ground_speed) * heading
        z = radius + np.interp(lift, (0, 1), ranges.height)
        vz = np.interp(lift, (0, 1), ranges.upward_speed)
        launches.append(Launch(kind, rounded(x, y, z), rounded(vx, vy, vz)))
    return launches


def rounded(x: float, y: float, z: float) -> Vector:
    """To the four decimals that are sent, so that the CSV holds what the server was told."""
    return round(float(x), 4), round(float(y), 4), round(float(z), 4)
