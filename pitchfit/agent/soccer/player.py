"""One player: a percept in, and commands for its body out."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer import keeping, positions, radio
from pitchfit.agent.soccer.attack import Attack
from pitchfit.agent.soccer.config import PlayConfig, Role
from pitchfit.agent.soccer.paths import round_others, safe_speed
from pitchfit.agent.soccer.percept import Mode, PassingBody, Percept, SoccerBody
from pitchfit.agent.soccer.restarts import OUR_RESTARTS, SecondTouch, Tally
from pitchfit.agent.soccer.roles import LAST_RESORT, Claim
from pitchfit.agent.soccer.world import World, WorldModel, flat
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.mover import GoTo, Intent, Mover
from pitchfit.gait.skills.steering import Course, within, wrapped

JUMP = 0.3
"""A torso that moves this many standing heights in a cycle has been put there."""
BEAM_CYCLES, STRAIGHT = (3, 30), 0.1
"""It is beamed for between so many cycles, until every joint is this near to zero (rad)."""
GLANCE_BEYOND = 3.5
"""In standing heights."""
STOPPED: tuple[Mode, ...] = ("line_up", "game_over")
OPEN_PLAY: tuple[Mode, ...] = ("play_on", "our_pass", *OUR_RESTARTS)


@dataclass(frozen=True)
class Kit:
    """The parts of a config that play needs, known to be there and to fit each other."""

    ball: BallConfig
    walk: WalkConfig
    play: PlayConfig

    @classmethod
    def of(cls, config: AgentConfig, source: str) -> "Kit":
        if config.ball is None or config.walk is None or config.play is None:
            missing = [part for part in ("ball", "walk", "play") if not getattr(config, part)]
            raise PitchfitError(
                f"{source}: this config, of {config.profile}, cannot play soccer: it has no "
                f"{' or '.join(missing)}; use one such as models/rcsssmj-t1/agent.json"
            )
        if odd := config.play.skills.odd_joints(config.walk.robot):
            raise PitchfitError(
                f"{source}: its skills are for another robot than its {config.walk.robot.name}; "
                f"they differ in {', '.join(odd)}"
            )
        return cls(config.ball, config.walk, config.play)


class Player:
    def __init__(self, kit: Kit, unum: int) -> None:
        self.unum, self._tactics, self._walk = unum, kit.play.tactics, kit.walk
        self._size = kit.walk.robot.standing_height
        self.mover = Mover(kit.walk, kit.play.skills)
        self.model = WorldModel(kit.ball, self._tactics, unum)
        self.attack = Attack(kit.ball, kit.walk, kit.play, self.mover)
        self._claim = Claim(unum, self._tactics.lead_to_take_over * self._size)
        self.decide: Callable[[World], Intent] = self.play
        """A trial may put an errand of its own here."""
        self.intent: Intent = STAND
        self._world: World | None = None
        self._last: Percept | None = None
        self._beams = self._turn = 0
        self._second_touch = SecondTouch(self._size, self._tactics.room * self._size / 2)
        self.tally = Tally(self._size)

    @property
    def role(self) -> Role:
        return "attacker" if self._claim.attacking else self._tactics.role_of(self.unum)

    def run_cycle(self, body: SoccerBody) -> Percept:
        percept = body.perceive()
        if percept.mode != "line_up":
            self._beams = 0
        elif percept.pitch and self._beams < BEAM_CYCLES[1]:
            # A server that leaves the joints as they are drops a robot in mid-stride.
            is_straight = np.abs(percept.senses[ANGLES:]).max() < STRAIGHT
            is_last = is_straight and self._beams + 1 >= BEAM_CYCLES[0]
            self._beams = BEAM_CYCLES[1] if is_last else self._beams + 1
            self.mover.reset()
            body.line_up(percept.pitch.point(self._tactics.home_of(self.unum)))
            return percept
        motors, say = self.step(percept)
        world = self._world if self._claim.attacking else None
        if world and self.attack.wants_pass_mode(world) and isinstance(body, PassingBody):
            body.ask_for_pass()
        body.answer(motors, say)
        return percept

    def step(self, percept: Percept) -> tuple[np.ndarray, bytes]:
        """The joints' commands, and what to say."""
        last, self._last, senses, say = self._last, percept, percept.senses, b""
        jumped = last and math.dist(last.senses[:3], senses[:3]) > JUMP * self._size
        # Whoever moves a robot stands it up. One that still lies has only found out where it is.
        if jumped and not self.mover.recovery.is_falling(senses, math.inf):
            self.mover.reset()
        self.model.update(percept)
        if percept.pitch:
            world = self._world
            age = percept.time - world.time if world else math.inf
            due = not 0 <= age < self._tactics.think_seconds - 1e-3
            if world is None or due or world.mode != percept.mode:
                own = Course.of(self.mover.walker, senses)
                self._world = now = self.model.now(
                    percept, percept.pitch, own.heading, own.velocity
                )
                self._think(world or now, now)
                world = now
            say = self._call(percept.time, world)
        return self.mover.step(senses, self.intent, self._look(percept)), say

    def play(self, world: World) -> Intent:
        tactics, ball = self._tactics, world.ball
        if world.mode in STOPPED:
            return STAND
        if ball is None:
            toward = wrapped(cmath.phase(flat(self.model.sighting) - world.place) - world.heading)
            turning = self.mover.walker.state["command"][0, 2]
            return (
                0.0,
                0.0,
                math.copysign(self._walk.limits.turn, turning if self._is_turning else toward),
            )
        area = world.pitch.share(flat(ball.position))
        if self._claim.attacking and world.mode in OPEN_PLAY:
            kick_off = world.mode == "our_kick_off"
            behaviour = (
                tactics.behaviours[tactics.kick_off]
                if kick_off
                else tactics.behaviour("attacker", area)
            )
            return self.attack.intent(world, ball, behaviour)
        stays = tactics.backing_up and world.mode.startswith("their_")
        # A pass lasts only seconds, and a player that is backed up need not fall back.
        if self._claim.attacking and (world.mode == "their_pass" or stays):
            way = -world.pitch.length / 2 - flat(ball.position)
            return self._take_up(world, ball, flat(ball.position) + 0.01 * way)
        return self.support(world)

    def support(self, world: World) -> Intent:
        """What its shirt does while another player attacks."""
        tactics, ball = self._tactics, world.ball
        if ball is None:
            return STAND
        area = world.pitch.share(flat(ball.position))
        behaviour = tactics.behaviour(tactics.role_of(self.unum), area)
        guards = behaviour.do == "guard" and world.mode == "play_on"
        if guards and (save := keeping.save(world, ball, self.mover)) is not None:
            return save
        place = None
        if tactics.backing_up and behaviour.do != "guard":
            calls = self.model.calls.at(world.time).values()
            place = positions.back_up(world, ball, calls, tactics.backing_up, self._size)
        if place is None:
            place = positions.station(world, ball, behaviour, tactics, self.unum, self._size)
        return self._take_up(world, ball, place)

    @property
    def _is_turning(self) -> bool:
        return isinstance(self.intent, tuple) and bool(self.intent[2])

    def _take_up(self, world: World, ball: Ball, place: complex) -> Intent:
        tactics, centre = self._tactics, flat(ball.position)
        margin = tactics.rule_margin * self._size
        place, facing = positions.lawful(world, place, margin), cmath.phase(centre - world.place)
        # It stops when well within its tolerances, and sets off when outside them.
        slack = 1.0 if self.intent == STAND else 0.4
        is_there = abs(place - world.place) < slack * tactics.in_place * self._size
        if is_there and abs(wrapped(facing - world.heading)) < slack * tactics.turn_to_ball:
            return STAND
        barred = positions.barred_radius(world)
        keep = barred + margin / 2 if barred else 0.8 * tactics.room * self._size
        if self.role != "goalkeeper" or barred:
            place = positions.waypoint(world.place, place, centre, keep)
        return GoTo(place, facing)

    def _call(self, time: float, world: World) -> bytes:
        turn = radio.turn_at(time)
        if turn == self._turn:
            return b""
        if (owner := turn % radio.TURNS + 1) != self.unum:
            self._turn = turn
            return self._report(time, world) if owner not in self.model.known_shirts else b""
        self._turn, calls, bid = turn, self.model.calls.at(time), self._bid(world)
        ball = flat(world.ball.position) if world.ball else None
        unheard = {
            unum: abs(place - ball) + LAST_RESORT * (unum == 1)
            for unum, place in world.teammates.items()
            if unum not in calls and ball is not None
        }
        # Bids are called while lining up, so that the first to speak after it claims nothing amiss.
        self._claim.call(math.inf if world.mode in STOPPED else bid, calls, unheard)
        sees = time - self.model.seen_at < self._tactics.think_seconds
        seen = flat(self.model.sighting) if sees else None
        return radio.Call(self.unum, self._claim.attacking, bid, world.place, seen).encode(
            world.pitch
        )

    def _report(self, time: float, world: World) -> bytes:
        """The goalkeeper sees what is behind the others, and says so in turns that nobody takes."""
        if self.unum != 1 or world.mode in STOPPED or not world.mates:
            return b""
        seen = self.model.opponents_in_view(time)

        def nearness(unum: int) -> float:
            return min(abs(each.place - seen[unum]) for each in world.mates)

        return radio.encode_report({n: seen[n] for n in sorted(seen, key=nearness)}, world.pitch)

    def _bid(self, world: World) -> float:
        tactics, ball = self._tactics, world.ball
        if world.mode in STOPPED:
            own = tactics.behaviour(tactics.role_of(self.unum), (0.0, 0.0))
            return abs(world.place) + LAST_RESORT * (not own.may_attack)
        if ball is None or self._second_touch.is_barred:
            return math.inf
        if self.mover.is_kicking:
            return 0.0
        own = tactics.behaviour(tactics.role_of(self.unum), world.pitch.share(flat(ball.position)))
        distance = abs(self.attack.chase_point(world.place, ball) - world.place)
        handicap = self.mover.is_down * tactics.fallen_handicap * self._size
        return distance + handicap + LAST_RESORT * (not own.may_attack)

    def _think(self, before: World, now: World) -> None:
        mover, second_touch = self.mover, self._second_touch
        second_touch.update(before, now, mover.is_kicking, self.model.tracker.event)
        self.tally.count_falls(before, now, mover.falls)
        self.tally.count_restarts(
            before, now, self._claim.attacking, mover.is_kicking, second_touch.is_barred
        )
        self._claim.listen(self.model.calls.at(now.time))
        if not mover.is_down:
            room = self._tactics.give_way * 1.8 * self._size
            mover.recovery.is_crowded = any(abs(x.place - now.place) < room for x in now.others)
            mover.recovery.patience = self._tactics.lie_low * now.is_opposed
        mover.top_speed = safe_speed(now, self._size, self._tactics.contact_speed)
        self.intent = round_others(now, mover, self.decide(now), self._tactics)

    def _look(self, percept: Percept) -> np.ndarray:
        tactics, world, model = self._tactics, self._world, self.model
        swing = math.sin(2 * math.pi * percept.time / tactics.sweep_seconds)
        sees = percept.time - model.seen_at < tactics.think_seconds
        if not (world and world.ball and percept.time - model.news_at < tactics.search_after):
            facing = self.mover.walker.state["facing"][0] + swing * math.pi / 2
            ahead = flat(percept.senses) + cmath.rect(self._size, facing)
            return model.sighting if sees else np.array([ahead.real, ahead.imag, 0.0])
        ball = model.sighting if sees else world.ball.position
        # The further off the ball is, the wider it glances for other robots.
        way, view = flat(ball) - flat(percept.senses), self.mover.skills.head.view
        widest = 0.0 if not world.is_opposed or self.role == "goalkeeper" else 1.4 * view
        width = within(abs(way) / (GLANCE_BEYOND * self._size) - 1, 0, widest)
        aside = way * (cmath.rect(1, width * swing) - 1)
        return np.asarray(ball + np.array([aside.real, aside.imag, 0.0]))
