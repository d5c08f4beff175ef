"""Falling and getting up on the real SimSpark, which has no way to lay a robot down."""

import math
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import GYRO, ORIENTATION, SETTLE_TIME
from pitchfit.gait.skills.config import Skills
from pitchfit.gait.skills.mover import Mover
from pitchfit.gait.skills.recovery import up_in_torso
from pitchfit.platforms.simspark.arena import Arena, on_arena
from pitchfit.tuning.play.get_up import GetUpObjective
from pitchfit.tuning.search import Score, Values

WALK_ON, WALK_SECONDS = (0.3, 0.0, 0.0), 0.8
LONGEST_FALL = 5.0


@dataclass(frozen=True)
class Rise:
    """One attempt, from the moment that the fall was noticed."""

    seconds: float
    lasted: float
    """The share of the rise from the squat, and of the first steps, that it stayed up for."""
    shortfall: float
    rocking: float


@dataclass(frozen=True, eq=False)
class NaoGetUpObjective(GetUpObjective):
    """The robot is toppled from a stand, which is quick, and lands as the get-up needs."""

    def __call__(self, values: Values, seed: int) -> Score:
        skills = self.apply(values)
        rise = on_arena(self.walk.robot, lambda arena: self._attempt(arena, skills, seed))
        failed = rise.lasted < 1
        cost = 0.1 * rise.seconds + rise.shortfall
        cost += 1.5 - rise.lasted if failed else min(rise.rocking, 0.5)
        return {"cost": cost, "falls": float(failed), "seconds": rise.seconds}

    def _attempt(self, arena: Arena, skills: Skills, seed: int) -> Rise:
        robot, random = self.walk.robot, np.random.default_rng(seed)
        lean = random.uniform(0.5, 0.7) * (1 if self.name == "front" else -1)
        pose = np.ones((len(robot.joints), 5))
        pose[:, 0] = [joint.rest for joint in robot.joints] + random.normal(0, 0.03, len(pose))
        for leg in (robot.left, robot.right):
            pose[robot.joint_names.index(leg.links[4].joint), 0] = lean
        mover = Mover(self.walk, skills)
        arena.put((-3.0, 0.5, random.uniform(-math.pi, math.pi)))
        _topple(arena, mover, pose)
        return rise(arena, mover)


def _topple(arena: Arena, mover: Mover, pose: np.ndarray) -> None:
    for _ in range(round(LONGEST_FALL / mover.walker.config.cycle)):
        senses = arena.sense()
        arena.act(pose)
        if mover.recovery.is_falling(senses, math.inf):
            break
    mover.is_down = True
    mover.recovery.begin()


def rise(arena: Arena, mover: Mover) -> Rise:
    walk, falls = mover.walker.config, mover.falls
    recent, seconds = [], 0.0
    while mover.is_down:
        arena.act(mover.step(senses := arena.sense(), WALK_ON))
        recent.append((senses, arena.odometry.ankles))
        seconds += walk.cycle
    shortfalls = [_short_of_squat(walk, *state) for state in recent[-13::3]]
    shortfall = (shortfalls[-1] + float(np.mean(shortfalls))) / 2
    cycles, rocking = round((SETTLE_TIME + WALK_SECONDS) / walk.cycle), 0.0
    for index in range(cycles):
        arena.act(mover.step(senses := arena.sense(), WALK_ON))
        if mover.falls > falls:
            return Rise(seconds, index / cycles, shortfall, rocking)
        if 0.4 < index * walk.cycle < SETTLE_TIME:
            rocking += math.hypot(senses[GYRO], senses[GYRO + 1]) * walk.cycle
    return Rise(seconds, 1.0, shortfall, rocking)


def _short_of_squat(walk: WalkConfig, senses: np.ndarray, ankles: np.ndarray) -> float:
    """Leads the search to its first success: the torso upright, and over two flat feet."""
    robot, (w, x, y, z) = walk.robot, senses[ORIENTATION:GYRO]
    torso_up = np.array([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    # In a squat the mass is nearer the torso's centre than when walking.
    mass = 0.6 * robot.com[2] * torso_up - ankles[:, :3].mean(axis=0)
    lean = math.hypot(mass[0], mass[1]) + max(0.35 * robot.standing_height - mass[2], 0)
    tipped = 2 * (ankles[:, 4:6] ** 2).sum(axis=1).mean() + 0.5 * (1 - up_in_torso(senses)[2])
    return float(4 * lean / robot.standing_height + tipped / 2)
