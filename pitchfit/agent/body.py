"""A robot on a server, as the gait sees it. Each server has one adapter."""

from typing import Protocol

import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.robot.description import Robot
from pitchfit.servers.framing import Connection, ConnectionLost
from pitchfit.servers.rcsssmj import protocol


class Body(Protocol):
    """`sense` and one answer (`act` or `beam`) take turns, once a cycle."""

    time: float
    """The server's, at the last `sense`."""

    def sense(self) -> np.ndarray:
        """Wait for the next cycle, and return the senses as `Walker.step` takes them."""

    def act(self, motors: np.ndarray) -> None: ...

    def beam(self, x: float, y: float, heading: float) -> None:
        """Ask to be put there, with every joint at zero."""


class RcsssmjBody:
    def __init__(self, connection: Connection, robot: Robot, team: str, unum: int) -> None:
        self._connection, self._robot, self._names = connection, robot, robot.joint_names
        self._encode = protocol.MotorEncoder(self._names)
        self.time = 0.0
        connection.send(protocol.join_message(robot.name, team, unum))
        try:
            self._first: bytes | None = connection.receive()
        except ConnectionLost as error:
            raise PitchfitError(
                f"{connection.name} refused {robot.name} number {unum} of {team}: the number is "
                "taken or too high, the team is full (the default rules allow seven players), "
                "two other teams are playing, or it has no such robot"
            ) from error

    def sense(self) -> np.ndarray:
        message, self._first = self._first or self._connection.receive(), None
        try:
            seen = protocol.parse_perception(message)
        except ValueError as error:
            raise PitchfitError(
                f"{self._connection.name} sent no rcsssmj perception; "
                "check that this is the agent port of an rcssservermj"
            ) from error
        if odd := seen.angles.keys() ^ self._names:
            raise PitchfitError(
                f"the config is for another robot: its joints and those of the server's "
                f"{self._robot.name} differ in {', '.join(sorted(odd))}"
            )
        self.time = seen.time
        angles = [seen.angles[name] for name in self._names]
        return np.array([*seen.position, *seen.orientation, *seen.gyro, *angles])

    def act(self, motors: np.ndarray) -> None:
        self._connection.send(self._encode(motors))

    def beam(self, x: float, y: float, heading: float) -> None:
        limp = self._encode(np.zeros((len(self._names), 5)))
        self._connection.send(protocol.beam_message(x, y, heading) + limp)
