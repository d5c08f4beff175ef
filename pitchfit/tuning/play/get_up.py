"""The objective of a get-up: from the pose that a real fall left, to walking."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, SETTLE_TIME
from pitchfit.gait.skills.config import Skills
from pitchfit.gait.skills.keyframes import Motion, commands
from pitchfit.gait.skills.recovery import Recovery, lying_on, up_in_torso
from pitchfit.gait.walker import Walker
from pitchfit.platforms.rcsssmj.physics import Physics, Snapshot, physics
from pitchfit.tuning.play import frames
from pitchfit.tuning.play.falls import Trip
from pitchfit.tuning.play.objective import Act, SkillObjective, Unreachable, as_in_a_match
from pitchfit.tuning.search import Problem, Score, Values

GetUp = Literal["front", "back", "side"]
FALLS = 400
"""Seeds share this many falls, so that the search spends its time on getting up."""
WALK_ON = (0.4, 0.0, 0.0)
WALK_SECONDS, LONGEST_FALL = 0.6, 12.0
SLOW = 1.9
"""A get-up that takes longer than this pays more for each further second."""


@dataclass(frozen=True, eq=False)
class GetUpObjective(SkillObjective):
    walk: WalkConfig
    skills: Skills
    name: GetUp

    def problem(self) -> Problem:
        motion = getattr(self.skills.get_ups, self.name)
        return Problem(
            objective=self,
            start=frames.values_of(motion),
            bounds=frames.bounds_of(motion, self.walk.robot),
            identity=self.walk.model_dump_json() + self.skills.get_ups.model_dump_json(),
            never_worse=("falls",),
        )

    def motion(self, values: Values) -> Motion:
        return frames.with_values(getattr(self.skills.get_ups, self.name), values)

    def apply(self, values: Values) -> Skills:
        get_ups = self.skills.get_ups.model_copy(update={self.name: self.motion(values)})
        return self.skills.model_copy(update={"get_ups": get_ups})

    def __call__(self, values: Values, seed: int) -> Score:
        world, motion = physics(self.walk, ball=False, seed=seed), self.motion(values)
        snapshot, on_right = _lying(self, seed % FALLS)
        world.restore(snapshot)
        start, act = world.sense()[ANGLES:], as_in_a_match(world, seed)
        table = commands(
            motion, self.walk.robot, self.skills.mirror, start, self.walk.cycle, on_right
        )
        seconds, short = len(table) * self.walk.cycle, []
        for left, motors in zip(range(len(table), 0, -1), table, strict=True):
            act(motors)
            if left <= 15 and left % 3 == 1:
                short.append(self._short_of_squat(world))
        if self.name == "side":
            brace, angles = self.skills.get_ups.brace, world.sense()[ANGLES:]
            table = commands(brace, self.walk.robot, self.skills.mirror, angles, self.walk.cycle)
            for motors in (*table, *[table[-1]] * len(table)):
                act(motors)
            flat = abs(up_in_torso(world.sense())[0])
            rocking = float(np.linalg.norm(world.root.qvel[3:]))
            cost = 3 * (1 - flat) + 0.1 * rocking + 0.3 * seconds
            return {"cost": cost, "falls": float(flat < 0.8), "seconds": seconds}
        lasted, unrest = self._walk_on(world, act)
        failed = lasted < 1
        shortfall = (short[-1] + float(np.mean(short))) / 2
        cost = 0.1 * seconds + max(seconds - SLOW, 0) + shortfall
        cost += 1.5 - lasted if failed else min(unrest, 0.5)
        return {"cost": cost, "falls": float(failed), "seconds": seconds}

    def _short_of_squat(self, world: Physics) -> float:
        """Leads the search to its first success: the mass high, and over two flat feet."""
        data, feet, robot = world.data, world.feet, self.walk.robot
        middle, mass = data.xpos[feet].mean(axis=0), data.body("torso").subtree_com
        lean = math.dist(mass[:2], middle[:2]) + max(0.55 * robot.standing_height - mass[2], 0)
        tipped = 1 - data.xmat[feet, 8].mean() + 0.5 * (1 - up_in_torso(world.sense())[2])
        return float(4 * (lean + middle[2] - robot.left.sole) / robot.standing_height + tipped / 2)

    def _walk_on(self, world: Physics, act: Act) -> tuple[float, float]:
        """The share of the rise and the first steps that it lasted, and how much it rocked."""
        walker, recovery = (
            Walker(self.walk),
            Recovery(self.walk, self.skills.get_ups, self.skills.mirror),
        )
        cycles, rocking = round((SETTLE_TIME + WALK_SECONDS) / self.walk.cycle), 0.0
        for index in range(cycles):
            senses = world.sense()
            if recovery.is_falling(senses, index * self.walk.cycle):
                return index / cycles, 0.0
            if 0.3 < index * self.walk.cycle < SETTLE_TIME:
                rocking += math.hypot(*world.root.qvel[[0, 1]]) * self.walk.cycle
            act(walker.step(senses, WALK_ON))
        return 1.0, 2 * rocking


def _lying(objective: GetUpObjective, number: int) -> tuple[Snapshot, bool]:
    """The first fall from that number on that ends as this get-up needs."""
    for attempt in range(FALLS):
        for lying, snapshot in _fall(objective, (number + attempt) % FALLS):
            if lying == objective.name or (objective.name == "side" and lying in ("left", "right")):
                return snapshot, lying == "right"
    raise Unreachable(f"no fall ends on the {objective.name}, so that get-up cannot be tuned")


@lru_cache(maxsize=FALLS)
def _fall(objective: GetUpObjective, number: int) -> list[tuple[str, Snapshot]]:
    """How the robot lies, and its state, each time that the recovery begins a motion."""
    walk, random = objective.walk, np.random.default_rng([1, number])
    world, walker, trip = (
        physics(walk, ball=False),
        Walker(walk),
        Trip.drawn(walk, random),
    )
    recovery = Recovery(walk, objective.skills.get_ups, objective.skills.mirror)
    world.reset((0.0, 0.0, random.uniform(-math.pi, math.pi)))
    while not recovery.is_falling(senses := world.sense(), world.data.time):
        world.act(trip.spoil(walker.step(senses, trip.velocity), world.data.time))
    recovery.begin()
    stages: list[tuple[str, Snapshot]] = []
    for _ in range(round(LONGEST_FALL / walk.cycle)):
        if stages and stages[-1][0] in ("front", "back"):
            break
        before, motors = recovery.playing, recovery.step(senses := world.sense())
        if recovery.playing not in (before, "brace"):
            side = recovery.playing == "side"
            stages.append((lying_on(senses) if side else recovery.playing, world.save()))
        assert motors is not None
        world.act(motors)
    return stages
