"""The head: where its camera is, and turning it to a point."""

import math

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION
from pitchfit.gait.skills.config import Head
from pitchfit.gait.skills.steering import within


def torso_axes(senses: np.ndarray) -> np.ndarray:
    """The torso's forward, left and up, a column each. A server rounds the quaternion."""
    w, x, y, z = senses[ORIENTATION:GYRO].tolist()
    rows = (
        (w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z),
    )
    return np.array(rows) / (w * w + x * x + y * y + z * z)


class Gaze:
    def __init__(self, head: Head, walk: WalkConfig) -> None:
        self._head, self._step = head, head.speed * walk.cycle
        self._rows = [walk.robot.joint_names.index(name) for name in (head.yaw, head.pitch)]
        self._joints = [walk.robot.joints[row] for row in self._rows]

    def camera(self, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its position and axes."""
        yaw, down = senses[ANGLES + self._rows[0]], senses[ANGLES + self._rows[1]]
        down *= self._head.pitch_sign
        cy, sy, cd, sd = math.cos(yaw), math.sin(yaw), math.cos(down), math.sin(down)
        torso = torso_axes(senses)
        axes = torso @ np.array([(cy * cd, -sy, cy * sd), (sy * cd, cy, sy * sd), (-sd, 0, cd)])
        return senses[:ORIENTATION] + torso @ self._head.neck + axes @ self._head.camera, axes

    def turn(self, motors: np.ndarray, senses: np.ndarray, point: np.ndarray | None) -> None:
        """Set the head's rows of `motors`. It tips only as far as keeps the point well in view."""
        yaw = down = 0.0
        if point is not None:
            local = (point - senses[:ORIENTATION]) @ torso_axes(senses) - self._head.neck
            x, y, z = local.tolist()
            yaw = math.atan2(y, x)
            down = math.atan2(self._head.camera[2] - z, math.hypot(x, y))
            down -= within(down, -self._head.view / 3, self._head.view / 3)
        angles = (yaw, down * self._head.pitch_sign)
        for row, joint, angle in zip(self._rows, self._joints, angles, strict=True):
            now = senses[ANGLES + row]
            # A command shows two cycles later, so three steps ahead is about the set speed.
            angle = within(angle, now - 3 * self._step, now + 3 * self._step)
            motors[row, :2] = within(angle, joint.low, joint.high), 0.0
