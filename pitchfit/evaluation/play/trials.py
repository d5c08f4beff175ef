"""Single trials of a player on any ground. It knows only what it perceives."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pitchfit.agent.soccer.config import Chase
from pitchfit.agent.soccer.percept import Percept
from pitchfit.agent.soccer.player import Kit, Player
from pitchfit.agent.soccer.restarts import LANDING_SECONDS
from pitchfit.agent.soccer.world import World, flat
from pitchfit.documents import Record
from pitchfit.gait.config import optional
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.kicking import Shot
from pitchfit.gait.skills.mover import Intent
from pitchfit.platforms.ground import UNUM, Ground, Pose
from pitchfit.tuning.play.drills import cycles, settled
from pitchfit.tuning.play.falls import Trip

Point = tuple[float, float]
KICK_SECONDS, CHASE_SECONDS, GET_UP_SECONDS = 25.0, 30.0, 10.0
AFTER_KICK_SECONDS, KEEP_WALKING_SECONDS = 2.0, 1.0
REACH = 0.75
"""A chase ends this many standing heights from the ball."""


def point(place: complex) -> Point:
    return round(place.real, 3), round(place.imag, 3)


class KickTrial(Record):
    kick: str
    foot: str
    origin: Point
    target: Point
    rest: Point
    seconds: float | None
    """From setting off to the ball's first move; null if it never moved."""
    fell: bool

    @property
    def distance(self) -> float:
        return math.dist(self.origin, self.rest)

    @property
    def miss(self) -> float:
        return math.dist(self.target, self.rest)


class GetUpTrial(Record):
    lay_on: str
    seconds: float | None
    """From the fall until it had walked a quarter of its height; null if it stayed down."""


class RunTrial(Record):
    seconds: float | None
    """Until it reached the ball, or scored; null if it did not."""
    length: float
    """Of the robot's path."""
    robot: tuple[Point, ...]
    ball: tuple[Point, ...]
    beam_fell: bool | None = optional(None)
    """After a goal: whether it fell on being beamed back."""


def kick_trial(
    ground: Ground,
    kit: Kit,
    pose: Pose,
    origin: complex,
    target: complex,
    choose: Callable[[complex], tuple[str, float, float]],
    to_rest: bool = True,
) -> KickTrial:
    """`choose` gives a kick's name, direction and power, from where the player sees the ball."""
    player, shot = settled(ground, kit, pose, origin), None
    mover, foot = player.mover, ""

    def errand(world: World) -> Intent:
        nonlocal shot
        if world.ball is None or mover.kicks:
            return STAND if mover.kicks else player.play(world)
        centre = world.ball.position - (0, 0, kit.ball.floor)
        if shot is None or math.dist(shot.ball, centre) > kit.ball.radius:
            name, direction, power = choose(flat(centre))
            shot = Shot(name, centre, direction, power)
        return replace(shot, ball=centre)

    player.decide, began, touched = errand, None, None
    still_since, still_at = 0.0, origin
    for percept in cycles(ground, kit, player, KICK_SECONDS):
        began, (time, ball) = began or percept.time, ground.ball()
        if mover.kicker and mover.is_kicking:
            foot = ("left", "right")[mover.kicker.foot]
        if abs(ball - still_at) > 0.01:
            touched, still_since, still_at = touched or time, time, ball
        over = touched and time - touched > AFTER_KICK_SECONDS and (mover.kicks or mover.falls)
        if over and (not to_rest or time - still_since > 0.3):
            break
    return KickTrial(
        kick=shot.kick if shot else "",
        foot=foot,
        origin=point(origin),
        target=point(target),
        rest=point(ground.ball()[1]),
        seconds=round(touched - began, 3) if touched and began else None,
        fell=mover.falls > 0,
    )


def get_up_trial(ground: Ground, kit: Kit, pose: Pose, trip: Trip) -> GetUpTrial:
    ground.place(pose, complex(*pose[:2]) + 8 * kit.walk.robot.standing_height)
    player, cycle, time = Player(kit, UNUM), kit.walk.cycle, 0.0
    mover, size = player.mover, kit.walk.robot.standing_height
    player.decide = lambda world: (
        (kit.walk.limits.agile_speed / 2, 0.0, 0.0) if mover.falls else trip.velocity
    )
    while not mover.is_down:
        motors, say = player.step(ground.body.perceive())
        ground.body.answer(trip.spoil(motors, time), say)
        time += cycle
    lay_on, rose_at, walking = "", 0j, None
    for index, percept in enumerate(cycles(ground, kit, player, GET_UP_SECONDS)):
        if mover.is_down or mover.walker.is_standing:
            rose_at, walking = flat(percept.senses), None
            lay_on = lay_on or mover.recovery.playing.replace("brace", "")
        elif walking is None and abs(flat(percept.senses) - rose_at) > size / 4:
            walking = index * cycle
        elif walking and index * cycle > walking + KEEP_WALKING_SECONDS:
            return GetUpTrial(lay_on=lay_on, seconds=round(walking, 3))
    return GetUpTrial(lay_on=lay_on, seconds=None)


def chase_trial(
    ground: Ground, kit: Kit, chase: Chase, pose: Pose, origin: complex, velocity: complex
) -> RunTrial:
    """The clock starts when the ball does."""
    tactics = kit.play.tactics.model_copy(update={"chase": chase})
    kit = replace(kit, play=kit.play.model_copy(update={"tactics": tactics}))
    player = settled(ground, kit, pose, origin)
    errand, player.decide = player.decide, lambda world: STAND
    for _ in cycles(ground, kit, player, tactics.sweep_seconds):
        if player.model.ball_at(player.model.seen_at):
            break
    ground.launch(origin, velocity)
    for _ in cycles(ground, kit, player, 1.0):
        if abs(ground.ball()[1] - origin) > 0.01:
            break
    player.decide = lambda w: player.attack.chase(w.place, w.ball) if w.ball else errand(w)
    reach = REACH * kit.walk.robot.standing_height
    return _run(
        ground, kit, player, CHASE_SECONDS, lambda p, ball: abs(flat(p.senses) - ball) < reach
    )


def solo_trial(ground: Ground, kit: Kit, pose: Pose, origin: complex, seconds: float) -> RunTrial:
    """Alone, and playing as in a match, until the referee gives a goal; and lining up again."""
    player, score = settled(ground, kit, pose, origin), None

    def has_scored(percept: Percept, ball: complex) -> bool:
        nonlocal score
        score = percept.score[0] if score is None else score
        return percept.score[0] > score

    run = _run(ground, kit, player, seconds, has_scored)
    if run.seconds is None:
        return run
    for _ in range(round(LANDING_SECONDS / kit.walk.cycle)):
        player.run_cycle(ground.body)
    return run.model_copy(update={"beam_fell": player.tally.beam_falls > 0})


def _run(
    ground: Ground,
    kit: Kit,
    player: Player,
    seconds: float,
    is_done: Callable[[Percept, complex], bool],
) -> RunTrial:
    robot, ball, done = [], [], False
    for percept in cycles(ground, kit, player, seconds):
        robot.append(flat(percept.senses))
        ball.append(ground.ball()[1])
        if done := is_done(percept, ball[-1]):
            break
    # Every second step or so, which leaves out the sway.
    rows = [*range(0, len(robot) - 1, round(0.36 / kit.walk.cycle)), len(robot) - 1]
    return RunTrial(
        seconds=round(len(robot) * kit.walk.cycle, 3) if done else None,
        length=round(float(np.abs(np.diff(np.take(robot, rows))).sum()), 3),
        robot=tuple(point(robot[row]) for row in rows),
        ball=tuple(point(ball[row]) for row in rows),
    )


def pose_at(place: complex, heading: float) -> Pose:
    return place.real, place.imag, cmath.phase(cmath.rect(1, heading))
