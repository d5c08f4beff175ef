"""Real falls, the same in process and on a server: the legs go astray in the middle of a walk."""

from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import Velocity, WalkConfig

TRIP_SECONDS = 0.4


@dataclass(frozen=True)
class Trip:
    velocity: Velocity
    time: float
    """Since the robot was put down."""
    errors: np.ndarray
    """Added to the joints' angles. A robot that stays up meets them again, and larger."""

    @classmethod
    def drawn(cls, walk: WalkConfig, random: np.random.Generator) -> "Trip":
        limits, robot = walk.limits, walk.robot
        velocity = (
            random.uniform(-limits.backward, min(limits.forward, 1.5 * limits.agile_speed)),
            random.uniform(-limits.sideways, limits.sideways),
            random.uniform(-limits.turn, limits.turn),
        )
        legs = {link.joint for link in (*robot.left.links, *robot.right.links)}
        errors = random.normal(0, 0.5, len(robot.joints)) * np.isin(robot.joint_names, list(legs))
        return cls(velocity, random.uniform(1.5, 2.8), errors)

    def spoil(self, motors: np.ndarray, time: float) -> np.ndarray:
        attempt, into = divmod(time - self.time, 2.5 * TRIP_SECONDS)
        if attempt < 0 or into > TRIP_SECONDS:
            return motors
        spoilt = motors.copy()
        spoilt[:, 0] += (1 + attempt) * self.errors
        return spoilt
