"""The server's monitor port: frames come in, and the trainer's commands go out."""

import math
from collections.abc import Sequence

from pitchfit.servers.framing import Connection
from pitchfit.servers.rcsssmj.protocol import check_team_name


class Trainer(Connection):
    """`receive()` gives each frame, which is a line of the server's log.

    The server stalls once unread frames fill the socket, so keep reading or close it. A command
    lands 0.04 to 0.24 s after the frame that prompted it.
    """

    def place_ball(self, position: Sequence[float], velocity: Sequence[float] = (0, 0, 0)) -> None:
        self.send(f"(ball (pos {_numbers(position)})(vel {_numbers(velocity)}))".encode())

    def move_agent(self, team: str, unum: int, position: Sequence[float], heading: float) -> None:
        check_team_name(team)
        pose = _numbers([*position, math.degrees(heading)])
        self.send(f"(agent (unum {unum})(team {team})(move {pose}))".encode())

    def kick_off(self, left: bool = True) -> None:
        self.send(b"(kickOff Left)" if left else b"(kickOff Right)")

    def drop_ball(self) -> None:
        self.send(b"(dropBall)")

    def close(self) -> None:
        self.take_leave()
        super().close()


def _numbers(values: Sequence[float]) -> str:
    return " ".join(f"{value:.6f}" for value in values)
