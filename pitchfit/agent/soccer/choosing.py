"""Choosing among shot, pass and dribble, or standing off, by who reaches the ball first."""

import math
from dataclasses import dataclass

import numpy as np

from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.agent.soccer.options import DRIBBLE, Options
from pitchfit.agent.soccer.prospects import Prospects, chance
from pitchfit.agent.soccer.racing import Runner, course_of
from pitchfit.agent.soccer.world import World
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.kicking import quick_pilot
from pitchfit.gait.skills.steering import Course

_TIMES = np.linspace(0, 3.6, 28) ** 2
STOPPING_SECONDS = 2.0
"""What a standing kick takes, beyond getting to its place."""
SAME_DIRECTION = 0.1


@dataclass(frozen=True)
class Choice:
    kick: str
    """Its name, or `DRIBBLE`."""
    direction: float
    power: float
    seconds: float
    """Until the ball is played."""


class Chooser:
    def __init__(self, ball: BallConfig, walk: WalkConfig, play: PlayConfig) -> None:
        self._ball, self._skills, self._tactics = ball, play.skills, play.tactics
        self._runner, self._size = Runner.of(walk), walk.robot.standing_height
        self._run_ups = {
            name: (
                quick_pilot(walk, play.skills, kick).steering.run_up
                + kick.at(1.0)["lead"] * self._size,
                kick.speed,
            )
            for name, kick in play.skills.kicks.items()
        }

    def choose(
        self,
        world: World,
        ball: Ball,
        options: Options,
        liking: np.ndarray,
        under_way: Choice | None,
        stood_off: bool,
    ) -> Choice | None:
        """The best of `options`, each with its `liking` added. None is to stand off.

        `under_way` is a kick whose run-up has begun, with the time that is left of it.
        """
        judgement, is_open = self._tactics.judgement, world.mode == "play_on"
        path = ball.path(_TIMES) @ (1, 1j, 0)
        seconds, origins = self._meetings(world, path, options, under_way)
        mates, rivals = (
            [course_of(each, path[-1]) for each in team] for team in (world.mates, world.rivals)
        )
        if is_open:
            soon = min(float(seconds.min()), judgement.foresight)
            rivals = [self._closing_in(each, complex(origins[0]), soon) for each in rivals]
        prospects = Prospects(
            world.pitch, self._runner, judgement, self._ball.radius, mates, rivals
        )
        is_restart = world.mode not in ("play_on", "our_pass")
        may_follow = not (is_restart and world.mates)
        worth = prospects.of_options(
            options, origins, world.mode not in ("our_kick_off", "our_pass"), may_follow
        )
        costs = judgement.haste * seconds + judgement.fall * options.falls - liking
        if is_restart:
            costs[options.kick == DRIBBLE] = math.inf
        standing_off = -math.inf
        if is_open and world.rivals:
            theirs, place = self._their_play(world, path)
            spare = theirs - seconds - judgement.spoiling * (options.kick != DRIBBLE)
            first = chance(spare / (judgement.doubt * (1 + seconds / 4)))
            lost, held_off = prospects.of_ball(
                np.full(2, place), np.array([0, judgement.stand_off])
            )
            worth = first * worth + (1 - first) * lost
            costs += judgement.fall * self._crowding(world, options, origins, seconds)
            if judgement.stand_off:
                standing_off = held_off - judgement.haste * seconds.min()
                standing_off += judgement.resolve * stood_off
        best = int(np.argmax(worth - costs))
        if standing_off > worth[best] - costs[best]:
            return None
        row = options.direction[best], options.power[best], seconds[best]
        return Choice(str(options.kick[best]), *map(float, row))

    def run_up(self, name: str) -> tuple[float, float]:
        """The straight before a kick: its length to the ball, and its speed."""
        return self._run_ups.get(name, (self._size, self._size / STOPPING_SECONDS))

    def _meetings(
        self, world: World, path: np.ndarray, options: Options, under_way: Choice | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """When each option could first be played, and where the ball then is."""
        runner, skills = self._runner, self._skills
        speeds = _speeds(path)
        seconds = np.empty(len(options.kick))
        for name in set(options.kick.tolist()):
            rows = options.kick == name
            directions = options.direction[rows, None]
            # A ball that lies still needs no search along its path.
            points = path if speeds[0] else path[:1]
            if name == DRIBBLE:
                berth, fastest = (
                    skills.dribbling.clearance * self._size,
                    skills.dribbling.fastest_ball,
                )
                needed = runner.seconds_to_touch(world.course, points, directions, 2 * berth)
            else:
                fastest = skills.quick.fastest_ball
                needed = runner.seconds_to_play(
                    world.course, points, directions, *self.run_up(name)
                )
            if under_way and name == under_way.kick:
                needed[np.abs(directions[:, 0] - under_way.direction) < SAME_DIRECTION] = (
                    under_way.seconds
                )
            slow = speeds <= fastest * self._size
            seconds[rows] = _first_in_time(needed, slow) if speeds[0] else needed[:, 0]
        return seconds, np.interp(seconds, _TIMES, path)

    def _their_play(self, world: World, path: np.ndarray) -> tuple[float, complex]:
        """When and where an opponent could first play the ball toward our goal."""
        aims, berth = np.angle(-world.pitch.length / 2 - path), 3 * self._size
        needed = self._tactics.judgement.their_delay + np.array(
            [
                self._runner.seconds_to_touch(course_of(each, path[-1]), path, aims, berth)
                for each in world.rivals
            ]
        )
        slow = _speeds(path) < 2 * self._size
        seconds = float(_first_in_time(needed, slow).min())
        return seconds, complex(np.interp(seconds, _TIMES, path))

    def _closing_in(self, rival: Course, ball: complex, seconds: float) -> Course:
        """Moved on, but no nearer to the ball than it would stop."""
        room = max(abs(ball - rival.place) - self._size, 0)
        step = rival.velocity * seconds
        step *= min(room / (abs(step) or 1), 1)
        return Course(rival.place + step, rival.heading, rival.velocity)

    def _crowding(
        self, world: World, options: Options, origins: np.ndarray, seconds: np.ndarray
    ) -> np.ndarray:
        """The chance that another robot is where this one goes, just before and after the ball."""
        size, judgement = self._size, self._tactics.judgement
        radius = max(0.9 * self._tactics.give_way, 1) * size
        places, velocities = np.transpose([(each.place, each.velocity) for each in world.others])
        soon = np.minimum(seconds, judgement.foresight)[:, None]
        seen = (places + velocities * soon - origins[:, None]) * np.exp(-1j * options.direction)[
            :, None
        ]
        behind = np.where(options.kick == DRIBBLE, size, 2 * size)[:, None]
        gaps = np.abs(seen - np.clip(seen.real, -behind, size)).min(axis=1)
        return np.asarray(chance((1 - gaps / radius) / 0.35) / (1 + seconds / 4))


def _speeds(path: np.ndarray) -> np.ndarray:
    return np.append(np.abs(np.diff(path)) / np.diff(_TIMES), 0)


def _first_in_time(needed: np.ndarray, slow: np.ndarray) -> np.ndarray:
    """For each row of the times needed to get to the ball's places, the first at which it can."""
    return np.asarray(np.where(slow, np.maximum(needed, _TIMES), np.inf).min(axis=1))
