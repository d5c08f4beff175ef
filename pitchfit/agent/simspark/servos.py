"""From the angles that the gait wants to the speeds that SimSpark's joints take."""

from collections import deque

import numpy as np

from pitchfit.robot.description import Robot


class SpeedServos:
    """v = (target - q) / h - (the commands still on their way), within each joint's top speed.

    Without the last term a joint overshoots by all that it was told during the delay.
    """

    def __init__(self, robot: Robot, cycle: float) -> None:
        self._cycle = cycle
        self._top = np.array([joint.top_speed or np.inf for joint in robot.joints])
        resting = [np.zeros(len(robot.joints))] * robot.command_delay
        self._on_their_way = deque(resting, robot.command_delay)

    def speeds(self, targets: np.ndarray, angles: np.ndarray) -> np.ndarray:
        speeds = (targets - angles) / self._cycle
        for earlier in self._on_their_way:
            speeds -= earlier
        speeds = np.minimum(np.maximum(speeds, -self._top), self._top)
        self._on_their_way.append(speeds)
        return speeds
