"""What the attacker does: chase the ball, and kick, dribble or shoot."""

import cmath
import math

import numpy as np

from pitchfit.agent.soccer.aiming import Aim, best_pass, best_shot, usable
from pitchfit.agent.soccer.config import Behaviour, PlayConfig
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.kicking import LEFT, RIGHT, Shot, StandingKicker
from pitchfit.gait.skills.mover import GoTo, Intent, Mover
from pitchfit.gait.skills.steering import Course, within, wrapped


class Attack:
    def __init__(self, ball: BallConfig, walk: WalkConfig, play: PlayConfig, mover: Mover) -> None:
        self._ball, self._skills, self._tactics, self._mover = (
            ball,
            play.skills,
            play.tactics,
            mover,
        )
        self._size = walk.robot.standing_height
        self._speed = play.tactics.chase_speed * walk.limits.forward
        kicks = play.skills.all_kicks
        self._shortest = min(
            usable(play.skills), key=lambda name: kicks[name].launches[-1].speed, default=""
        )
        self._plan: tuple[Behaviour, complex, Aim, bool] | None = None
        self._shot: Shot | None = None

    def chase_point(self, place: complex, ball: Ball) -> complex:
        if self._tactics.chase == "current":
            return flat(ball.position)
        if self._tactics.chase == "terminal":
            return flat(ball.rest())
        low = self._ball.floor + self._size
        return flat(ball.intercept((place.real, place.imag), self._speed, height=low).point)

    def chase(self, place: complex, ball: Ball) -> GoTo:
        """Run at the ball; or, where it is yet to come, stop and face it."""
        point, now = self.chase_point(place, ball), flat(ball.position)
        early = abs(flat(ball.at(abs(point - place) / self._speed)) - point) > self._size
        return GoTo(point, cmath.phase(now - place), stop=early and point != now)

    def intent(self, world: World, ball: Ball, behaviour: Behaviour) -> Intent:
        tactics, now = self._tactics, flat(ball.position)
        slow = tactics.slow_ball * self._size
        if np.linalg.norm(ball.velocity) < slow:
            return self._kick(
                world, now if tactics.chase == "current" else flat(ball.at(1.0)), behaviour
            )
        if tactics.chase == "current":
            return self.chase(world.place, ball)
        rest = flat(ball.rest())
        arrived = ball.after(abs(rest - world.place) / self._speed)
        if np.linalg.norm(arrived.velocity) < slow:
            return self._kick(world, rest, behaviour, ready=False)
        x, y = world.pitch.share(rest)
        if rest.real < now.real or max(abs(x), abs(y)) > 1 > abs(world.pitch.share(now)[1]) > x:
            return self._head_off(world, ball)
        # It is rolling the right way: follow it, and wait where the run-up will start.
        direction, steering = self._aim(world, rest, behaviour)[0].direction, self._skills.steering
        return GoTo(rest - cmath.rect(steering.run_up + self._size, direction), direction, now)

    def _head_off(self, world: World, ball: Ball) -> GoTo:
        """From the wrong side it overtakes the ball, which it would otherwise push on."""
        chase, now = self.chase(world.place, ball), flat(ball.position)
        if world.place.real < chase.place.real:
            return chase
        return GoTo(chase.place - 2 * self._size, 0.0, now)

    def _kick(
        self, world: World, origin: complex, behaviour: Behaviour, ready: bool = True
    ) -> Shot:
        centre = np.array([origin.real, origin.imag, self._ball.rest_height])
        kicker, last = self._mover.kicker, self._shot
        settled = isinstance(kicker, StandingKicker) or (kicker and kicker.phase != "approach")
        if last and settled and math.dist(last.ball, centre) < self._size / 2:
            self._shot = Shot(last.kick, centre, last.direction, last.power, ready=ready)
            return self._shot
        aim, at_goal = self._aim(world, origin, behaviour)
        self._shot = shot = Shot(aim.kick, centre, aim.direction, aim.power, ready=ready)
        near = self._tactics.pressure * self._size
        if world.mode == "play_on" and any(
            abs(o - origin) < near for o in world.opponents.values()
        ):
            self._shot = self._hurried(world, shot, 0.0 if at_goal else self._tactics.hurry)
        return self._shot

    def _hurried(self, world: World, shot: Shot, leeway: float) -> Shot:
        """The nearest to `shot` that it can make without going round the ball."""
        course = Course(world.place, world.heading, 0j)
        for name, kick in self._skills.standing_kicks.items():
            if kick.launches and kick.direction and leeway:
                kicker = StandingKicker(self._mover.walker, self._skills, name)
                side_kick = Shot(name, shot.ball, shot.direction, ready=shot.ready)
                efforts = (kicker.effort(course, side_kick, foot) for foot in (LEFT, RIGHT))
                if min(efforts) < self._tactics.side_kick_seconds:
                    return side_kick
        off = wrapped(cmath.phase(flat(shot.ball) - world.place) - shot.direction)
        off, name = within(off, -leeway, leeway), shot.kick
        # Far off its aim, a long kick would give the ball away.
        power, short = shot.power, self._shortest
        if abs(off) > leeway / 3 and name != short:
            name, power = short, self._skills.all_kicks[short].launches[-1].power
        return Shot(name, shot.ball, shot.direction + off, power, ready=shot.ready)

    def _aim(self, world: World, origin: complex, behaviour: Behaviour) -> tuple[Aim, bool]:
        """And whether that is a shot at goal. It is kept while the ball stays where it was."""
        plan = self._plan
        # Aiming takes longer than a cycle, and a distant ball needs only a rough aim.
        slack = max(self._size / 4, abs(origin - world.place) / 5)
        if not plan or plan[0] != behaviour or abs(plan[1] - origin) > slack:
            self._plan = plan = (behaviour, origin, *self._choose(world, origin, behaviour))
        return plan[2], plan[3]

    def _choose(self, world: World, origin: complex, behaviour: Behaviour) -> tuple[Aim, bool]:
        tactics, way = self._tactics, world.pitch.point(behaviour.target) - origin
        touch = tactics.dribble * self._size
        if behaviour.do == "shoot":
            overrun = tactics.shot_overrun * self._size
            shot, chance = best_shot(self._ball, self._skills, world.pitch, origin, overrun)
            if chance >= tactics.least_chance or abs(way) < touch:
                return shot, True
        if behaviour.do == "dribble":
            way = cmath.rect(touch, cmath.phase(way))
        return best_pass(self._ball, self._skills, origin, origin + way), False
