"""Going down sideways, to stop a ball that side steps would not reach."""

from dataclasses import dataclass

import numpy as np

from pitchfit.gait.kinematics import KNEE
from pitchfit.gait.skills.config import Blocking
from pitchfit.robot.description import Robot, knees_bent

DIVE_SECONDS = 0.9


@dataclass(frozen=True)
class Dive:
    left: bool


def dive_motors(robot: Robot, style: Blocking, motors: np.ndarray, left: bool) -> np.ndarray:
    """`motors`, with the near leg folded away and the far one pushing."""
    near, far = (robot.left, robot.right) if left else (robot.right, robot.left)
    angles = {name: style.fold * angle for name, angle in knees_bent(near).items()}
    angles |= {link.joint: 0.0 for link in far.links}
    push = -style.push if left else style.push
    angles |= {link.joint: push * link.axis[0] for link in far.links[:KNEE]}
    diving = motors.copy()
    diving[:, [1, 4]] = 0
    for row, joint in enumerate(robot.joints):
        diving[row, 0] = np.clip(angles.get(joint.name, diving[row, 0]), joint.low, joint.high)
    return diving
