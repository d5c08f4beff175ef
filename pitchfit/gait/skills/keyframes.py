"""Offline motions: poses by joint name, and straight lines in joint space between them."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from pitchfit.documents import Record
from pitchfit.robot.description import Robot

Mirror = Mapping[str, tuple[str, float]]
"""For each joint, its twin on the other side and the sign that the twin's angle takes."""


class Keyframe(Record):
    seconds: float = Field(gt=0, le=10)
    """To get here from the pose before."""
    angles: dict[str, float]
    """A joint that is left out stays where it was."""


class Motion(Record):
    frames: tuple[Keyframe, ...] = Field(min_length=1)
    symmetric: bool = False
    """Each joint's twin does the same."""
    relative: bool = False
    """Angles are added to the pose that the motion began in."""
    stiffness: PositiveFloat = 150.0
    damping: NonNegativeFloat = 2.0
    """Of the legs. Other joints take the robot's own gains, times `other_gain`."""
    other_gain: PositiveFloat = 1.0

    @property
    def joint_names(self) -> set[str]:
        return {name for frame in self.frames for name in frame.angles}


def commands(
    motion: Motion,
    robot: Robot,
    mirror: Mirror,
    start: np.ndarray,
    cycle: float,
    mirrored: bool = False,
) -> np.ndarray:
    """The whole motion from the angles `start`: for each cycle, what `Walker.step` would return."""
    index = {name: number for number, name in enumerate(robot.joint_names)}
    poses = [np.array(start, float)]
    for frame in motion.frames:
        own = {} if mirrored and not motion.symmetric else frame.angles
        twins = {mirror[name][0]: mirror[name][1] * angle for name, angle in frame.angles.items()}
        pose = poses[-1].copy()
        for name, angle in ((twins if mirrored or motion.symmetric else {}) | own).items():
            pose[index[name]] = angle + motion.relative * start[index[name]]
        poses.append(pose)
    ends = np.cumsum([0.0, *(frame.seconds for frame in motion.frames)])
    times = cycle * np.arange(1, max(round(ends[-1] / cycle), 1) + 2)
    path = np.column_stack([np.interp(times, ends, column) for column in np.transpose(poses)])
    low, high, stiffness, damping = np.array(
        [(joint.low, joint.high, joint.stiffness, joint.damping) for joint in robot.joints]
    ).T
    path = np.clip(path, low, high)
    stiffness *= motion.other_gain
    for leg in (robot.left, robot.right):
        rows = [index[link.joint] for link in leg.links]
        stiffness[rows], damping[rows] = motion.stiffness, motion.damping
        # The ankle is light, and chatters under more.
        damping[rows[4:]] = min(motion.damping, 2.0)
    table = np.zeros((len(path) - 1, len(index), 5))
    table[..., 0], table[..., 1] = path[:-1], np.diff(path, axis=0) / cycle
    table[..., 2], table[..., 3] = stiffness, damping
    return table
