"""Test vectors: calls of the exported code, each with the library's answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.kick_aim import aim_kick
from pitchfit.ball.prediction import Ball
from pitchfit.ball.simulate import bound
from pitchfit.ball.state import FOREVER
from pitchfit.ball.tracker import BallTracker
from pitchfit.export.code import PLAIN_KICK

HEADER = """\
# A line a call: its name, its arguments and the answer, with tabs between the three.
# at         x y z vx vy vz seconds                    x y z
# radius     x y z vx vy vz seconds                    metres, or -1 if there is none
# intercept  x y z vx vy vz robot_x robot_y speed      x y z seconds
# aim        x y target_x target_y (the plain kick)    direction power reach
# track      t x y z variance (one tracker, in order)  x y z vx vy vz
"""
Vector = tuple[str, Sequence[float], Sequence[float]]


def vector_lines(config: BallConfig) -> str:
    lines = (
        "\t".join(
            [call, " ".join(map(repr, map(float, given))), " ".join(f"{x:.6f}" for x in answer)]
        )
        for call, given, answer in _vectors(config, np.random.default_rng(0))
    )
    return HEADER + "\n".join(lines) + "\n"


def _vectors(config: BallConfig, random: np.random.Generator) -> Iterator[Vector]:
    ground = config.floor + config.rest_height
    for lift in (0.0, 0.0, 2.0, 4.0):
        x, y, vx, vy, *robot = random.uniform(-4, 4, 6).round(3).tolist()
        start = [x, y, ground, vx, vy, lift]
        ball = Ball.moving(config, start[:3], start[3:])
        for seconds in (0.013, 1.0, FOREVER):
            radius = ball.radius(seconds)
            yield "at", [*start, seconds], ball.at(seconds).tolist()
            yield "radius", [*start, seconds], [-1.0 if radius is None else radius]
        met = ball.intercept(robot, 0.9)
        yield "intercept", [*start, *robot, 0.9], [*met.point, met.seconds]
        way, table = (robot[0] - x, robot[1] - y), np.array(PLAIN_KICK, float)
        aimed = bound(aim_kick, config.physics)(config.packed, config.setup, table, *way, 0.0)
        yield "aim", [x, y, *robot], aimed[:3]
    tracker, kicked = BallTracker(config), Ball.moving(config, (1, 2, ground), (2.5, -1, 0))
    for t in np.arange(0, 1.2, 0.04).round(2).tolist():
        seen = (kicked.at(max(t - 0.3, 0)) + random.normal(0, 0.01, 3)).round(4)
        ball = tracker.update(t, seen, 1e-4)
        yield "track", [t, *seen, 1e-4], [*ball.position, *ball.velocity]
