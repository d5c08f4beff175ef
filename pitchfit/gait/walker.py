"""The walk, as an object: give it the senses of each cycle, and send on what it returns."""

import numpy as np

from pitchfit.gait import controller
from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.controller import reflexes
from pitchfit.robot.description import pack_joints, pack_legs


class Walker:
    """Starts by crouching from whatever pose it finds, and stands until told to walk.

    Example:
        walker = Walker(AgentConfig.load("agent.json").walk)
    """

    def __init__(self, config: WalkConfig) -> None:
        self.config = config
        self.state = np.zeros(1, controller.STATE)
        self.legs = pack_legs(config.robot)
        self.joints = pack_joints(config.robot)
        self.schedule = config.schedule.table()
        self.motors = np.zeros((len(self.joints), 5))
        self.memory = np.zeros(1, reflexes.MEMORY)
        self.layers = config.reflexes.matrices if config.reflexes else ()
        self._wanted: Velocity = (0.0, 0.0, 0.0)
        self._command = np.zeros(3)
        robot, limits = config.robot, config.limits
        constants = {
            "cycle": config.cycle,
            "mass": robot.mass,
            "com": robot.com,
            "drop": robot.standing_height + robot.com[2] - robot.left.sole,
            "top_speed": limits.forward,
            "agile_speed": limits.agile_speed,
            "fast_share": limits.fast_share,
            # Room for the velocity map to ask for more than the limit, so as to achieve it.
            "side_limit": 1.25 * limits.sideways,
            "turn_limit": 1.25 * limits.turn,
            "side_acceleration": limits.side_acceleration,
            "turn_acceleration": limits.turn_acceleration,
            "changing_share": limits.changing_share,
            "lag": config.physics.delay_cycles + 1,
        }
        for name, value in constants.items():
            self.state[name] = value
        self._fresh = self.state.copy(), self.legs.copy()

    def reset(self) -> None:
        """Start again, as after being put down somewhere else."""
        self.state[:], self.legs[:] = self._fresh
        self.memory[:] = 0

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        """All that changes as it walks."""
        return self.state, self.legs, self.joints, self.motors, self.memory

    @property
    def is_standing(self) -> bool:
        return bool(self.state["mode"][0] == controller.STANDING)

    def step(self, senses: np.ndarray, velocity: Velocity) -> np.ndarray:
        """A row for each of the robot's joints: angle, speed, stiffness, damping and torque.

        `senses` holds the torso's position (3; any fixed frame will do, such as odometry's), its
        orientation (4), the gyro (3) and the joint angles. The next call overwrites the result.
        """
        if velocity != self._wanted:
            self._wanted = velocity
            self._command[:] = self.config.command_for(velocity)
        controller.control(
            self.state, self.legs, self.joints, self.schedule, senses, self._command, self.motors
        )
        if self.layers:
            reflexes.react(
                self.state, self.legs, self.memory, self.layers, senses, self._command, self.motors
            )
        return self.motors
