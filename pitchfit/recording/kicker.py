"""Kicking USARSim's remote ball, which can be sent only towards a goal and at a Speed setting."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.gamebots import BALL_CLASS, POSE_INTERVAL, Vector, flip_z
from pitchfit.logs.formats.gamebots import repositions
from pitchfit.recording.following import Outcome, Sighting, follow
from pitchfit.recording.reposition import RepositionRule
from pitchfit.servers.usarsim import GOALS, Ball, Connection, init_command

# Poses have two decimals, so this waits until none has changed for a while.
STILL_DISTANCE, STILL_TIME = 0.005, 3.0
_PLACED_WITHIN, _PATIENCE = 0.02, 50


class Kicker:
    """`server_rule` is the server's own, and gives the field's size and the ball's height."""

    def __init__(self, connection: Connection, server_rule: RepositionRule, z_down: bool) -> None:
        self._connection, self._z_down = connection, z_down
        self._ball = Ball(connection)
        self._time = 0.0
        self.rule = replace(
            server_rule,
            enabled=True,
            out_time=0.0,
            in_time=STILL_TIME,
            movement_tolerance=STILL_DISTANCE,
        )

    def record(self, count: int, seed: int) -> Iterator[Outcome]:
        """The Speed settings and the goals take turns, each kick from the far end of the field.

        The first is from the middle, to see which way the yellow goal lies.
        """
        random = np.random.default_rng(seed)
        height = self.rule.target[2]
        self._connection.send(init_command(BALL_CLASS, "SB", flip_z((0, 0, height), self._z_down)))
        yellow_side = 0.0
        for index in range(count):
            goal, speed = GOALS[index % 2], index % 3 + 1
            side = yellow_side if goal == "Y" else -yellow_side
            x = -side * random.uniform(0.7, 0.9) * self.rule.frontier_x
            y = abs(side) * random.uniform(-0.8, 0.8) * self.rule.frontier_y
            start = round(x, 2) + 0.0, round(y, 2) + 0.0, height
            placed = self._place(start)
            self._ball.kick(goal, speed)
            track, ending = follow(placed, self._look, self.rule)
            if jumps := repositions(np.array([sighting.position for sighting in track])):
                track, ending = track[: jumps[0]], "interrupted"
            if math.dist(start[:2], track[-1].position[:2]) <= _PLACED_WITHIN:
                raise PitchfitError(f"{self._connection.address}: a kick did not move the ball")
            yellow_side = yellow_side or math.copysign(1, track[-1].position[0])
            asked = dict(zip("xyz", start, strict=True))
            yield Outcome({"kind": "kick", "goal": goal, "speed": speed, **asked}, track, ending)

    def _place(self, position: Vector) -> Sighting:
        self._ball.place(flip_z(position, self._z_down))
        for _ in range(_PATIENCE):
            sighting = self._look()
            if math.dist(sighting.position[:2], position[:2]) > _PLACED_WITHIN:
                continue
            if sighting.position[2] * position[2] < 0:
                direction = "up" if self._z_down else "down"
                raise PitchfitError(
                    f"{self._connection.address}: the ball is below the floor, so z points "
                    f"{direction} on this server; pass --z-{direction}"
                )
            return sighting
        raise PitchfitError(f"{self._connection.address}: SETBALL did not place the ball")

    def _look(self) -> Sighting:
        pose = self._ball.next_pose()
        timed = pose.time is not None and pose.time > self._time
        self._time = pose.time if timed and pose.time else self._time + POSE_INTERVAL
        return Sighting(self._time, flip_z(pose.location, self._z_down))
