"""The objective of the steering: from near the ball to the last stride, soon and exactly."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills, Steering
from pitchfit.gait.skills.kicking import Shot, WalkKicker
from pitchfit.gait.skills.mover import Mover
from pitchfit.platforms.rcsssmj.physics import physics
from pitchfit.tuning.play.objective import as_in_a_match
from pitchfit.tuning.search import Problem, Score, Values

BOUNDS = {
    "braking": (0.4, 1.3),
    "lag": (0.0, 0.7),
    "turn_gain": (1.0, 6.0),
    "run_up": (0.5, 1.5),
    "shortest_run_up": (0.2, 0.9),
    "turn_radius": (0.3, 1.1),
    "turn_speed": (0.3, 1.0),
    "line_distance": (0.2, 1.2),
    "side_share": (0.0, 1.2),
    "square_up": (0.1, 1.5),
    "corridor": (0.1, 1.0),
    "period_range": (0.05, 0.3),
    "least_pace": (0.5, 1.0),
}
LONGEST, FAILURE = 13.0, 20.0
PRICES = np.array([25.0, 25.0, 8.0, 5.0, 3.0])
"""In seconds: of a metre along and across the line, a radian, and a m/s along and across it."""
SAFE_ROLL, ROLL_PRICE = 0.15, 20.0
"""Steering that weaves rocks the robot, which shows in many more approaches than a fall does."""


@dataclass(frozen=True, eq=False)
class ApproachObjective:
    walk: WalkConfig
    skills: Skills

    def problem(self) -> Problem:
        start = {name: getattr(self.skills.steering, name) for name in BOUNDS}
        identity = self.walk.model_dump_json() + self.skills.model_dump_json()
        return Problem(self, start, BOUNDS, identity)

    def apply(self, values: Values) -> Skills:
        rounded = {name: round(value, 4) for name, value in values.items()}
        steering = Steering(**self.skills.steering.model_dump() | rounded)
        return self.skills.model_copy(update={"steering": steering})

    def __call__(self, values: Values, seed: int) -> Score:
        random, world = np.random.default_rng(seed), physics(self.walk, ball=False, seed=seed)
        mover, direction = Mover(self.walk, self.apply(values)), random.uniform(-math.pi, math.pi)
        around = direction + random.normal(0, random.choice((0.4, 1.6)))
        place = -cmath.rect(random.uniform(1.2, 4.5), around)
        world.reset((place.real, place.imag, around + random.normal(0, 0.4)))
        shot = Shot(str(random.choice(list(self.skills.kicks))), np.zeros(3), direction)
        nearest, roll, act = math.inf, 0.0, as_in_a_match(world, seed)
        while not (mover.is_kicking or mover.falls) and world.data.time < LONGEST:
            act(mover.step(senses := world.sense(), shot))
            nearest = min(nearest, math.hypot(senses[0], senses[1]))
            roll = max(roll, abs(float(mover.walker.state["roll"][0])))
        touched = nearest < self.skills.steering.clearance / 2
        if touched or not isinstance(kicker := mover.kicker, WalkKicker) or not mover.is_kicking:
            return {"cost": FAILURE * (1 + mover.falls), "falls": mover.falls, "failed": 1.0}
        line, _ = kicker.line(senses, shot)
        own = line.velocity - kicker.kick.speed
        errors = np.abs([line.place.real, line.place.imag, line.heading, own.real, own.imag])
        figures = {"seconds": world.data.time, "along": errors[0], "across": errors[1]}
        cost = world.data.time + errors @ PRICES + ROLL_PRICE * max(roll - SAFE_ROLL, 0)
        return {"cost": cost, "falls": 0.0, "failed": 0.0, "roll": roll} | figures
