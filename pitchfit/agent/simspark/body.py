"""A NAO on SimSpark, as the gait sees it."""

import numpy as np

from pitchfit.agent.simspark.nao import body_type
from pitchfit.agent.simspark.odometry import Odometry
from pitchfit.agent.simspark.servos import SpeedServos
from pitchfit.errors import PitchfitError
from pitchfit.robot.description import Robot
from pitchfit.servers.framing import Connection, ConnectionLost
from pitchfit.servers.simspark import protocol

CYCLE = 0.02
LANDING_CYCLES = 10
JOINING_CYCLES = 25
"""The server never says that it refuses a player: it just gives it no side."""


class SimsparkBody:
    def __init__(self, connection: Connection, robot: Robot, team: str, unum: int) -> None:
        # First of all: the server allows five cycles for it.
        connection.send(protocol.scene_message(body_type(robot.name).number))
        self._connection, self._robot = connection, robot
        self._servos = SpeedServos(robot, CYCLE)
        self._encode = protocol.SpeedEncoder(robot.joint_names)
        self._angles = np.zeros(len(robot.joints))
        self.odometry = Odometry(robot, CYCLE)
        self.time = self.game_time = 0.0
        self.server_mode = ""
        self._unsure = 0
        self.side = self._join(team, unum)
        # The server drops a new robot beside the field, and the gait must not start in mid-air.
        self._unsure = LANDING_CYCLES
        for _ in range(LANDING_CYCLES):
            self.sense()
            self._connection.send(protocol.SYNC)

    def _join(self, team: str, unum: int) -> str:
        init = protocol.init_message(team, unum)
        self._receive()
        reported, names = protocol.effectors(self.message), self._robot.joint_names
        if odd := set(reported) ^ set(names):
            raise PitchfitError(
                f"the config is for another robot: its joints and those of the server's "
                f"{self._robot.name} differ in {', '.join(sorted(odd))}"
            )
        self._order = np.array([reported.index(name) for name in names])
        self._connection.send(init)
        lost = ConnectionLost(f"{self._connection.name} gave no side")
        try:
            for _ in range(JOINING_CYCLES):
                side = self._receive().side
                self._connection.send(protocol.SYNC)
                if side:
                    return side
        except ConnectionLost as error:
            lost = error
        raise PitchfitError(
            f"{self._connection.name} refused {self._robot.name} number {unum} of {team}: the "
            "number is taken or above 11, two other teams are playing, or the team has too many "
            "of this body type"
        ) from lost

    def _receive(self) -> protocol.Perception:
        self.message = self._connection.receive()
        try:
            seen = protocol.parse_perception(self.message)
        except ValueError as error:
            raise PitchfitError(
                f"{self._connection.name} sent no SimSpark perception; "
                "check that this is the agent port of an rcssserver3d"
            ) from error
        self.time, self.game_time, self.server_mode = seen.time, seen.game_time, seen.play_mode
        return seen

    def sense(self) -> np.ndarray:
        seen = self._receive()
        self._angles = seen.angles[self._order]
        if self._unsure:
            self._unsure, self.odometry.is_localised = self._unsure - 1, False
        return self.odometry.update(seen, self._angles, self.message)

    def act(self, motors: np.ndarray, speech: bytes = b"") -> None:
        """The joints have no compliance, so one that is told to be limp stays where it is."""
        targets = np.where(motors[:, 2] > 0, motors[:, 0], self._angles)
        self._connection.send(speech + self._drive(targets))

    def beam(self, x: float, y: float, heading: float) -> None:
        self._unsure = self._robot.command_delay + 2
        rest = np.zeros_like(self._angles)
        self._connection.send(protocol.beam_message(x, y, heading) + self._drive(rest))

    def _drive(self, targets: np.ndarray) -> bytes:
        return self._encode(self._servos.speeds(targets, self._angles))
