"""Drills: one player, by its own sight and its own code for matches, in a situation of play."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pitchfit.agent.soccer.aiming import aim, launched
from pitchfit.agent.soccer.config import Behaviour
from pitchfit.agent.soccer.percept import Mode, Percept
from pitchfit.agent.soccer.player import Kit, Player
from pitchfit.agent.soccer.world import World, flat
from pitchfit.ball.prediction import Ball
from pitchfit.documents import Record
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.config import Launch, WalkKick
from pitchfit.gait.skills.mover import GoTo, Intent
from pitchfit.gait.skills.steering import Course, within
from pitchfit.platforms import platform_of
from pitchfit.platforms.ground import UNUM, Ground, Pose

LONGEST_SECONDS = 15.0
"""As long as the referee waits for a restart."""
START, GATE, ROLL = (1.5, 8.0), 8.0, (1.0, 5.0)
"""In standing heights: how far from the ball it starts, how far it dribbles it, and how fast the
ball may be rolling, a second."""
FLIGHT_SECONDS = 1.0
"""For which a kicked ball is watched."""
RUN, NOTICE, TOUCHING = 20.0, (1.5, 2.7), 0.7
"""A run is so many standing heights long, another robot appears so many seconds before they would
collide, and they touch when their middles are so many heights apart."""
SHOT, SHOT_ASIDE, SHOT_SPEEDS, SHOT_SECONDS = 15.0, 1.5, (7.0, 12.0), 5.0
"""A shot comes from so many standing heights and passes within so many of the keeper, who has that
long to get ready and is watched for as long again."""


class DrillTrial(Record):
    seconds: float | None
    """Until the kick, or until the dribble or the run was long enough; null if it never was."""
    miss: float
    """As a share, up to 1: the error of the kick's velocity or of where the dribble ended, or how
    near it came to touching another robot. A goal conceded is 1."""
    bumped: bool = False
    """Whether it moved a ball that lay still before it kicked it, or touched another robot."""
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


def velocity_to(
    kit: Kit, origin: complex, target: complex, past: float = 0.0, fastest: float = 20.0
) -> complex:
    """What the trainer, which gives no spin, must launch the ball with to stop `past` `target`."""
    launches = (Launch(power=0, speed=1e-9), Launch(power=1, speed=fastest))
    skills = kit.play.skills.with_kick("trainer", WalkKick(speed=1, launches=launches))
    found = aim(kit.ball, skills, "trainer", origin, target, past)
    return cmath.rect(fastest * found.power, found.direction)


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


def path_drill(ground: Ground, kit: Kit, seed: int) -> DrillTrial:
    """Run for a ball, past a robot that stands in the way, crosses it or comes head on.

    That robot is a stand-in: it is always seen, holds its course, and has no body.
    """
    random, size = np.random.default_rng(seed), kit.walk.robot.standing_height
    end = RUN * size / 2
    player = settled(ground, kit, (-end, 0.0, 0.0), 2 * end + 0j)
    player.decide = lambda world: GoTo(1.6 * end + 0j)
    pace = max(random.uniform(-0.3, 0.7), 0) * kit.walk.limits.forward
    velocity, notice = -cmath.rect(pace, random.uniform(-2, 2)), random.uniform(*NOTICE)
    other, gap, seconds = None, math.inf, 0.0
    while seconds < LONGEST_SECONDS and not player.mover.falls:
        percept = ground.body.perceive()
        own = Course.of(player.mover.walker, percept.senses)
        if other is None and own.place.real > -end / 4:
            other = own.place + (own.velocity - velocity) * notice
        if other is not None:
            other += velocity * kit.walk.cycle
            percept = replace(percept, opponents={UNUM: other})
            gap = min(gap, abs(other - own.place))
        ground.body.answer(*player.step(percept))
        seconds += kit.walk.cycle
        if has_arrived := own.place.real > end:
            break
    touching = TOUCHING * size
    return DrillTrial(
        seconds=round(seconds, 3) if has_arrived else None,
        miss=round(within(2 - gap / touching, 0, 1), 4),
        bumped=gap < touching,
        fell=player.mover.falls > 0,
    )


def block_drill(ground: Ground, kit: Kit, seed: int) -> DrillTrial:
    """Keep goal against a shot along the ground, from within 0.5 rad of straight ahead."""
    random, size = np.random.default_rng(seed), kit.walk.robot.standing_height
    bearing, aside = random.uniform(-0.5, 0.5), random.uniform(-1, 1) * SHOT_ASIDE * size
    return block(ground, kit, bearing, aside, random.uniform(*SHOT_SPEEDS))


def block(ground: Ground, kit: Kit, bearing: float, aside: float, speed: float) -> DrillTrial:
    """Of a shot from that bearing from the goal, which would pass the keeper by `aside`."""
    pitch, size = platform_of(kit.walk).pitch(ground.field or ""), kit.walk.robot.standing_height
    goal = complex(-pitch.length / 2, 0)
    origin, player = goal + cmath.rect(SHOT * size, bearing), Player(kit, 1)
    ground.place((goal.real + size, 0.0, 0.0), origin)
    # Alone, it would go for the ball.
    player.decide = player.support
    *_, ready = cycles(ground, kit, player, SHOT_SECONDS)
    way = flat(ready.senses) - origin
    target = flat(ready.senses) + 1j * aside * way / abs(way)
    ground.launch(origin, velocity_to(kit, origin, target, math.inf, speed))
    for _ in cycles(ground, kit, player, SHOT_SECONDS):
        if (ball := ground.ball()[1]).real < goal.real:
            break
    is_goal = ball.real < goal.real and abs(ball.imag) < pitch.goal_width / 2
    return DrillTrial(seconds=SHOT_SECONDS, miss=float(is_goal), fell=player.mover.falls > 0)


OUTFIELD_DRILLS: dict[str, Callable[[Ground, Kit, int], DrillTrial]] = {
    "dribble": dribble_drill,
    "quick_kick": quick_kick_drill,
    "restart": restart_drill,
    "path": path_drill,
}
DRILLS = OUTFIELD_DRILLS | {"block": block_drill}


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
