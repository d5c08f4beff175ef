"""What the attacker does: chase the ball, and kick, dribble or shoot."""

import cmath
import math
from dataclasses import replace

import numpy as np

from pitchfit.agent.soccer.aiming import aim, best_pass, best_shot, usable
from pitchfit.agent.soccer.choosing import SAME_DIRECTION, Choice, Chooser
from pitchfit.agent.soccer.config import Behaviour, PlayConfig
from pitchfit.agent.soccer.options import DRIBBLE, Options, fan, kicked, touched
from pitchfit.agent.soccer.percept import PASS_DISTANCE
from pitchfit.agent.soccer.positions import way_out
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.dribbling import Dribble
from pitchfit.gait.skills.kicking import LEFT, RIGHT, Shot, StandingKicker
from pitchfit.gait.skills.mover import GoTo, Intent, Mover
from pitchfit.gait.skills.steering import wrapped

CHOOSE_SECONDS, LATE_SECONDS = 0.2, 1.2
BACKWARD = 1.75
"""Only a behaviour's own option may turn further than this from the way to the goal (rad)."""
POSTS = (-0.6, 0.0, 0.6)
"""Shots are weighed at these shares of the way from the goal's middle to a post."""


class Attack:
    def __init__(self, ball: BallConfig, walk: WalkConfig, play: PlayConfig, mover: Mover) -> None:
        self._ball, self._skills, self._tactics = ball, play.skills, play.tactics
        self._mover, self._chooser = mover, Chooser(ball, walk, play)
        self._size = walk.robot.standing_height
        self._speed = play.tactics.chase_speed * walk.limits.forward
        self._touch = play.tactics.dribble * self._size
        self._fan = fan(ball, play.skills, self._touch)
        self._longest = float(self._fan.reach.max())
        self._aimed: tuple[Behaviour, complex, Options] | None = None
        self.choice: Choice | None = None
        self._chosen_at = -math.inf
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
        tactics = self._tactics
        rolls = np.linalg.norm(ball.velocity) >= tactics.slow_ball * self._size
        if rolls and tactics.chase != "intercept":
            return self.chase(world.place, ball)
        if not 0 <= world.time - self._chosen_at < CHOOSE_SECONDS - 1e-3:
            self.choice, self._chosen_at = self._choose(world, ball, behaviour), world.time
        if self.choice is None:
            return self._stand_off(world, ball)
        left = max(self.choice.seconds - (world.time - self._chosen_at), 0)
        if (place := way_out(world, ball, left, self._size)) is not None:
            return GoTo(place, cmath.phase(flat(ball.position) - place))
        return self._play(world, ball, replace(self.choice, seconds=left))

    def wants_pass_mode(self, world: World) -> bool:
        """With an opponent coming. It forbids a goal for a while, so not within a kick of one."""
        if world.ball is None or world.mode != "play_on" or not world.rivals:
            return False
        ball = flat(world.ball.position)
        nearest = min(abs(each.place - ball) for each in world.rivals)
        needed = self.choice.seconds if self.choice else math.inf
        pressed = nearest < min(1.8 * PASS_DISTANCE, self._size + self._speed * (needed + 0.5))
        is_far_out = abs(world.pitch.length / 2 - ball) > 1.3 * self._longest
        return pressed and is_far_out and abs(ball - world.place) < PASS_DISTANCE

    def _play(self, world: World, ball: Ball, choice: Choice) -> Intent:
        """Go to where the ball will be, and play it so."""
        if choice.kick == DRIBBLE:
            style = self._skills.dribbling
            return Dribble(flat(ball.at(style.foresight * choice.seconds)), choice.direction)
        left = self._left_of_run_up(world)
        then = ball.after(choice.seconds if left is None else left)
        origin, kicker, last = flat(then.position), self._mover.kicker, self._shot
        centre = np.array([origin.real, origin.imag, self._ball.rest_height])
        if isinstance(kicker, StandingKicker) and last and last.kick == choice.kick:
            choice = replace(choice, direction=last.direction)
        # A run-up that is broken off ends on top of the ball, so it waits where one starts.
        length, pace = self._chooser.run_up(choice.kick)
        due = ball.after(max(abs(origin - world.place), length) / pace).velocity
        fastest = max(self._skills.quick.fastest_ball, self._tactics.slow_ball) * self._size
        ready = bool(np.linalg.norm(due) < fastest * (1 if left is None else 2))
        quick = world.mode in ("play_on", "our_pass")
        self._shot = Shot(choice.kick, centre, choice.direction, choice.power, None, ready, quick)
        return self._shot

    def _left_of_run_up(self, world: World) -> float | None:
        kicker, shot = self._mover.kicker, self._shot
        if not (kicker and shot) or kicker.phase == "approach":
            return None
        _, pace = self._chooser.run_up(shot.kick)
        return max(abs(flat(shot.ball) - world.place) - self._size / 3, 0) / pace

    def _stand_off(self, world: World, ball: Ball) -> GoTo:
        """In the way of a shot, and clear of whoever takes it."""
        there = flat(ball.rest())
        way = -world.pitch.length / 2 - there
        gap = min(self._tactics.judgement.stand_off_distance * self._size, abs(way) / 2)
        return GoTo(there + cmath.rect(gap, cmath.phase(way)), cmath.phase(-way), there)

    def _choose(self, world: World, ball: Ball, behaviour: Behaviour) -> Choice | None:
        """The area's behaviour comes first among the options. Unopposed, it is the only one."""
        judgement, last = self._tactics.judgement, self.choice
        origin = flat(ball.at(last.seconds) if last else ball.rest())
        options = self._aimed_from(world, origin, behaviour)
        if world.is_opposed:
            options = Options.joined(
                [options, self._fan, *self._side_kicks(world, origin, options)]
            )
        # Not the behaviour's target, which the ball may have passed. A ball on the line goes in.
        goal = world.pitch.length / 2 + self._size
        astray = 1 - np.cos(options.direction - cmath.phase(goal - origin))
        liking = (options.kick == DRIBBLE) * (judgement.dribbling - judgement.straying * astray)
        liking[1:][astray[1:] > 1 - math.cos(BACKWARD)] = -math.inf
        liking[0] += judgement.loyalty if world.is_opposed else 10.0
        left = self._left_of_run_up(world)
        if last:
            off = np.abs(np.angle(np.exp(1j * (options.direction - last.direction))))
            same = np.exp(-off / (0.5 if last.kick == DRIBBLE else SAME_DIRECTION))
            # A run-up that is broken off late ends on top of the ball.
            firmness = 1 if not left else 3 if left < LATE_SECONDS else 2
            liking += firmness * judgement.resolve * (options.kick == last.kick) * same
        under_way = replace(last, seconds=left) if last and left is not None else None
        new = self._chooser.choose(world, ball, options, liking, under_way, last is None)
        if new and under_way and new.kick == under_way.kick:
            # A last step or two could not follow even a slight change of aim.
            is_late = under_way.seconds < LATE_SECONDS
            if is_late and abs(wrapped(new.direction - under_way.direction)) < SAME_DIRECTION:
                return under_way
        return new

    def _aimed_from(self, world: World, origin: complex, behaviour: Behaviour) -> Options:
        """The behaviour's option, and shots. They are kept while the ball stays where it was."""
        kept = self._aimed
        # Aiming takes longer than a cycle, and a distant ball needs only a rough aim.
        slack = max(self._size / 4, abs(origin - world.place) / 5)
        if not kept or kept[0] != behaviour or abs(kept[1] - origin) > slack:
            parts = [self._of_behaviour(world, origin, behaviour), *self._shots(world, origin)]
            self._aimed = kept = (behaviour, origin, Options.joined(parts))
        return kept[2]

    def _of_behaviour(self, world: World, origin: complex, behaviour: Behaviour) -> Options:
        tactics, way = self._tactics, world.pitch.point(behaviour.target) - origin
        if behaviour.do == "dribble" and world.mode == "play_on":
            return touched(cmath.phase(way), self._touch)
        chosen = None
        if behaviour.do == "shoot":
            overrun = tactics.shot_overrun * self._size
            shot, chance = best_shot(self._ball, self._skills, world.pitch, origin, overrun)
            chosen = shot if chance >= tactics.least_chance or abs(way) < self._touch else None
        chosen = chosen or best_pass(self._ball, self._skills, origin, origin + way)
        return self._option(chosen.kick, chosen.direction, chosen.power)

    def _shots(self, world: World, origin: complex) -> list[Options]:
        pitch, reach = world.pitch, self._fan.reach
        targets = [complex(pitch.length, share * pitch.goal_width) / 2 for share in POSTS]
        shots = [touched(cmath.phase(target - origin), self._touch) for target in targets]
        if world.is_opposed and abs(targets[1] - origin) < 1.2 * self._longest:
            name = str(self._fan.kick[reach.argmax()]) or usable(self._skills)[0]
            aims = (aim(self._ball, self._skills, name, origin, each, math.inf) for each in targets)
            shots += [self._option(name, each.direction, each.power) for each in aims]
        return shots

    def _side_kicks(self, world: World, origin: complex, aimed: Options) -> list[Options]:
        """Under pressure, where it already stands in place for one."""
        tactics, direction = self._tactics, float(aimed.direction[0])
        if all(abs(each.place - origin) > tactics.pressure * self._size for each in world.rivals):
            return []
        found, centre = [], np.array([origin.real, origin.imag, 0.0])
        for name, kick in self._skills.standing_kicks.items():
            if kick.launches and kick.direction:
                kicker = StandingKicker(self._mover.walker, self._skills, name)
                shot = Shot(name, centre, direction)
                efforts = (kicker.effort(world.course, shot, foot) for foot in (LEFT, RIGHT))
                if min(efforts) < tactics.side_kick_seconds:
                    found.append(self._option(name, direction, 1.0))
        return found

    def _option(self, name: str, direction: float, power: float) -> Options:
        return kicked(self._ball, self._skills.all_kicks[name], name, wrapped(direction), power)
