"""Going down sideways, to stop a ball that side steps would not reach."""

from dataclasses import dataclass

import numpy as np

from pitchfit.gait.kinematics import KNEE
from pitchfit.robot.description import Robot

FOLD, SPREAD, LEAN = 1.0, 0.0, 0.3
"""How far the near leg's hip bends and swings out, and the torso leans over the far one (rad)."""
DIVE_SECONDS = 0.9


@dataclass(frozen=True)
class Dive:
    left: bool


def dive_motors(robot: Robot, motors: np.ndarray, left: bool) -> np.ndarray:
    """`motors`, with the near leg folded away and the far one straight."""
    diving, side = motors.copy(), 1 if left else -1
    diving[:, [1, 4]] = 0
    for leg, is_near in ((robot.left, left), (robot.right, not left)):
        fold, roll = (FOLD, SPREAD) if is_near else (0.0, LEAN)
        for number, link in enumerate(leg.links):
            pitch = 2 * fold if number == KNEE else -fold
            row = robot.joint_names.index(link.joint)
            angle = pitch * link.axis[1] + side * roll * (number < KNEE) * link.axis[0]
            diving[row, 0] = np.clip(angle, robot.joints[row].low, robot.joints[row].high)
    return diving
