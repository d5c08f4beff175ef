"""How far 0.01 m/s moves a resting point: `python experiments/ball/smoothness.py CONFIG...`.

Balls start on the ground with the spin of the prior, within the speeds that were fitted. Half of
them roll. It exits non-zero if any resting point moves by 0.3 m.
"""

import sys
from pathlib import Path

import numpy as np

from pitchfit import Ball
from pitchfit.cli.stored import load_ball

STARTS, NUDGE, TARGET = 4000, 0.01, 0.3


def largest_move(path: str) -> float:
    config, random = load_ball(Path(path)), np.random.default_rng(0)
    place, moves = (0, 0, config.floor + config.rest_height), []
    for number in range(STARTS):
        speed, bearing = random.uniform((0, -np.pi), (min(config.speeds.fastest, 14), np.pi))
        lift = number % 2 * random.uniform(0, min(config.speeds.lift, 10))
        velocity = np.array([speed * np.cos(bearing), speed * np.sin(bearing), lift])
        nudge = random.normal(size=3)
        nudged = velocity + NUDGE * nudge / np.linalg.norm(nudge)
        first, second = (Ball.moving(config, place, each).rest() for each in (velocity, nudged))
        moves.append(np.linalg.norm(first - second))
    rolls, flights = np.reshape(moves, (-1, 2)).T
    print(
        f"{path}: at most {rolls.max():.3f} m for a roll and {flights.max():.3f} m for a flight; "
        f"{np.count_nonzero(np.array(moves) >= TARGET)} of {STARTS} reach {TARGET} m"
    )
    return max(moves)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(max(map(largest_move, sys.argv[1:])) >= TARGET)
