"""What it takes, on one server, to put an agent that is not ours through a scene."""

import math
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from pitchfit.documents import Record
from pitchfit.servers.address import Server
from pitchfit.servers.framing import Connection

Lying = Literal["back", "front"]
CYCLE = 0.02


class ServerSettings(Record):
    name: str
    reuse: bool = True
    """Whether a worker keeps its server from one evaluation to the next."""
    field: Literal["fifa", "fifa7vs7"] = "fifa"
    options: tuple[str, ...] = ()
    """Added to the server's command line."""
    ground_truth: bool = False
    variables: dict[Annotated[str, StringConstraints(pattern=r"^\w+$")], bool | int | float] = {}
    monitor_step: float = Field(0.04, ge=CYCLE, le=1)


@dataclass(frozen=True)
class Player:
    unum: int
    standing_height: float
    """Of the torso, on straight legs."""


@dataclass(frozen=True)
class Placement:
    x: float
    y: float
    heading: float
    lying: Lying | None = None


class Stagehand(ABC):
    settings: tuple[str, ...]
    """The keys of `ServerSettings` that are this server's own."""
    wait: float
    """The seconds that agents usually need between joining and playing."""
    lifetime: float = 600.0
    """The seconds of work after which a server is replaced."""
    latest_start: float = math.inf
    """Once its frames show a later time, it is replaced too, as half-time draws near."""
    play_on: bytes
    kick_off: bytes
    reset: bytes = b"(playMode BeforeKickOff)"
    """The trainer's commands. `reset` brings the game back to before its kick-off."""

    @abstractmethod
    def serve(self, settings: ServerSettings) -> AbstractContextManager[Server]:
        """A private server on free loopback ports, which waits for every agent each cycle."""

    @abstractmethod
    def player(self, frame: bytes) -> Player | None:
        """The robot in a full frame, once it has a team and a number."""

    @abstractmethod
    def place(self, player: Player, where: Placement, height: float) -> bytes:
        """The trainer's command for a robot of the left team, whose torso is now at `height`."""

    def lay_down(self, server: Connection, perception: bytes, lying: Lying) -> bytes:
        """Where `place` cannot: answer for the agent until its robot lies.

        Return the first perception that the agent is to answer itself.
        """
        return perception

    def passed_on(self, message: bytes) -> bytes:
        """An agent's message, as this server needs it in order to go on."""
        return message
