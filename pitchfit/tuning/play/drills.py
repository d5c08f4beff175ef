"""Drills: one player, by its own sight and its own code for matches, in a situation of play."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pitchfit.agent.soccer.aiming import launched
from pitchfit.agent.soccer.config import Behaviour
from pitchfit.agent.soccer.percept import Mode, Percept
from pitchfit.agent.soccer.player import Kit, Player
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.prediction import Ball
from pitchfit.documents import Record
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.mover import Intent
from pitchfit.platforms.ground import UNUM, Ground, Pose

LONGEST_SECONDS = 15.0
"""As long as the referee waits for a restart."""
START, GATE, ROLL = (1.5, 8.0), 8.0, (1.0, 5.0)
"""In standing heights: how far from the ball it starts, how far it dribbles it, and how fast the
ball may be rolling, a second."""
FLIGHT_SECONDS = 1.0
"""For which a kicked ball is watched."""


class DrillTrial(Record):
    seconds: float | None
    """Until the kick, or until the ball had been dribbled far enough; null if it never was."""
    miss: float
    """As a share, up to 1: the error of the kick's velocity, or of where the dribble ended."""
    bumped: bool = False
    """Whether it moved a ball that lay still before it kicked it."""
    fell: bool

    @property
    def is_clean(self) -> bool:
        return self.seconds is not None and not self.bumped


def settled(ground: Ground, kit: Kit, pose: Pose, ball: complex) -> Player:
    """A new player, standing there and ready to go."""
    ground.place(pose, ball)
    player = Player(kit, UNUM)
    decide, player.decide = player.decide, lambda world: STAND
    for _ in cycles(ground, kit, player, SETTLE_TIME):
        pass
    player.decide = decide
    return player


def cycles(ground: Ground, kit: Kit, player: Player, seconds: float) -> Iterator[Percept]:
    for _ in range(round(seconds / kit.walk.cycle)):
        percept = ground.body.perceive()
        ground.body.answer(*player.step(percept))
        yield percept


def dribble_drill(ground: Ground, kit: Kit, seed: int) -> DrillTrial:
    """Take the ball `GATE` in a given direction. Half of the balls are rolling, any way."""
    random, length = np.random.default_rng(seed), GATE * kit.walk.robot.standing_height
    along = cmath.rect(1, random.uniform(-math.pi, math.pi))
    player, _ = _begin(ground, kit, random, "dribble", 1.5 * length * along, "play_on")
    seconds = 0.0
    for _ in cycles(ground, kit, player, LONGEST_SECONDS):
        seconds += kit.walk.cycle
        if (ball := ground.ball()[1] / along / length).real > 1 or player.mover.falls:
            break
    return DrillTrial(
        seconds=round(seconds, 3) if ball.real > 1 else None,
        miss=round(min(abs(ball - max(ball.real, 1)), 1), 4),
        fell=player.mover.falls > 0,
    )


def quick_kick_drill(ground: Ground, kit: Kit, seed: int) -> DrillTrial:
    """A kick in open play, from any side. Half of the balls are rolling, any way."""
    return _kick(ground, kit, seed, "play_on")


def restart_drill(ground: Ground, kit: Kit, seed: int) -> DrillTrial:
    """A free kick, from any side. The drill stands in for the referee."""
    return _kick(ground, kit, seed, "our_free_kick")


DRILLS: dict[str, Callable[[Ground, Kit, int], DrillTrial]] = {
    "dribble": dribble_drill,
    "quick_kick": quick_kick_drill,
    "restart": restart_drill,
}


def _begin(
    ground: Ground, kit: Kit, random: np.random.Generator, do: str, target: complex, mode: Mode
) -> tuple[Player, bool]:
    """With the ball on the centre spot. Returns the player, and whether the ball is rolling."""
    size = kit.walk.robot.standing_height
    around = cmath.phase(target) + random.normal(0, random.choice((0.6, 1.8)))
    place = -cmath.rect(random.uniform(*START) * size, around)
    heading = cmath.phase(cmath.rect(1, around + random.normal(0, 0.4)))
    player = settled(ground, kit, (place.real, place.imag, heading), 0j)
    if rolls := mode == "play_on" and bool(random.integers(2)):
        ground.launch(0j, cmath.rect(random.uniform(*ROLL) * size, random.uniform(0, 2 * math.pi)))

    def errand(world: World) -> Intent:
        if world.ball is None:
            return player.play(world)
        behaviour = Behaviour.model_validate({"do": do, "target": world.pitch.share(target)})
        return player.attack.intent(replace(world, mode=mode), world.ball, behaviour)

    player.decide = errand
    return player, rolls


def _kick(ground: Ground, kit: Kit, seed: int, mode: Mode) -> DrillTrial:
    random, skills = np.random.default_rng(seed), kit.play.skills
    longest = max(kick.spread.distance for kick in skills.all_kicks.values() if kick.spread)
    target = cmath.rect(longest * random.choice((1 / 3, 1, 1)), random.uniform(-math.pi, math.pi))
    player, rolls = _begin(ground, kit, random, "kick", target, mode)
    mover, shot, seconds, bumped = player.mover, None, None, False
    for index, _ in enumerate(cycles(ground, kit, player, LONGEST_SECONDS), 1):
        if mover.kicker and mover.is_kicking:
            shot, seconds = mover.kicker.shot, round(index * kit.walk.cycle, 3)
        bumped |= not (rolls or shot) and abs(ground.ball()[1]) > kit.ball.radius / 2
        if mover.kicks or mover.falls:
            break
    if shot is None or mover.falls:
        return DrillTrial(seconds=seconds, miss=1.0, bumped=bumped, fell=mover.falls > 0)
    player.decide = lambda world: STAND
    truths = np.array([ground.ball()[1] for _ in cycles(ground, kit, player, FLIGHT_SECONDS)])
    meant = launched(
        kit.ball, skills.all_kicks[shot.kick], flat(shot.ball), shot.direction, shot.power
    )
    miss = _velocity_error(truths, kit.walk.cycle, meant)
    return DrillTrial(seconds=seconds, miss=round(miss, 4), bumped=bumped, fell=mover.falls > 0)


def _velocity_error(truths: np.ndarray, cycle: float, meant: Ball) -> float:
    """Over the stretch that was watched, against the model's over the same stretch."""
    # A server tells the truth only every few cycles, so only its changes can be timed.
    if len(changes := np.flatnonzero(np.diff(truths)) + 1) < 2:
        return 1.0
    ends, times = changes[[0, -1]], np.linspace(0, 4 * FLIGHT_SECONDS, 40)
    path = meant.path(times) @ (1, 1j, 0)
    then = np.interp(np.abs(truths[ends] - path[0]), np.abs(path - path[0]), times)
    expected = np.diff(np.interp(then, times, path))[0] / max(np.diff(then)[0], cycle)
    velocity = np.diff(truths[ends])[0] / (np.diff(ends)[0] * cycle)
    return float(min(abs(velocity - expected) / (abs(expected) or 1e-9), 1))
