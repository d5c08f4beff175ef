"""Where one player is put through trials."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from pitchfit.agent.soccer.percept import SoccerBody

Pose = tuple[float, float, float]
"""x and y in metres, and the heading in radians."""
Result = TypeVar("Result")
TEAM, UNUM = "pitchfit", 7
"""The agent's default team, since a server keeps a side for every name that has ever joined."""


class Ground(Protocol):
    """A player's body, with the trainer's powers and the true ball beside it."""

    field: str | None = None
    """Which it is, where the server chose it."""

    @property
    def body(self) -> SoccerBody: ...

    def place(self, pose: Pose, ball: complex) -> None:
        """Put the robot, upright and with every joint at zero, and the ball there, in open play."""

    def launch(self, ball: complex, velocity: complex) -> None:
        """Within a few cycles."""

    def ball(self) -> tuple[float, complex]:
        """The time of the latest truth, and where the ball then was. No player is told."""

    def attempt(self, trial: Callable[["Ground"], Result], kick_off: bool = False) -> Result:
        """Run `trial` here, and again on a new server if this kind of server can hang.

        With `kick_off`, a ground that has a referee gives the player the kick-off once placed.
        """
        return trial(self)
