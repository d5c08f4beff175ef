"""What pitchfit needs to know of a server.

The agent reads these records too, and must start quickly. So each method imports what it needs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Literal

from pitchfit.servers.address import Address, Server

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from contextlib import AbstractContextManager
    from pathlib import Path

    from pitchfit.agent.body import Body
    from pitchfit.agent.soccer.config import Tactics
    from pitchfit.agent.soccer.percept import Pitch, SoccerBody
    from pitchfit.agent.soccer.player import Kit
    from pitchfit.ball.config import BallConfig
    from pitchfit.gait.config import WalkConfig
    from pitchfit.gait.episodes import Episode, Trace
    from pitchfit.gait.skills.config import Skills
    from pitchfit.platforms.ground import Ground, Result
    from pitchfit.platforms.stagehand import Stagehand
    from pitchfit.robot.description import Robot
    from pitchfit.servers.framing import Connection
    from pitchfit.servers.rcsssmj.trainer import Trainer

Where = Address | Literal["private", "in process"]
"""Where trials run: on a running server, on one started for them, or on its model alone.

The last two have the robot of the walk's twin, if it has one.
"""


class Platform(ABC):
    """One server: its robots, how an agent joins it, and where tuning and trials run."""

    name: str
    """As `WalkConfig.server` gives it."""
    agent_port: int
    monitor_port: int
    """Those of a server that was started with no options."""
    has_model: bool
    """Whether its physics also runs in this process, where a robot can be pushed and drawn."""
    is_impatient: bool = False
    """Whether it hangs unless an agent speaks at once, so that the agent must compile first."""
    run_up_seconds: float = 5.0
    """How long a timed sprint has to reach its speed, given the room on the field."""
    score_within: float = 45.0
    """The seconds that one player has to score alone."""
    scores_from_kick_off: bool = False
    """Whether it then takes the kick-off, as its robots are too slow to fetch a far ball."""

    @abstractmethod
    def robots(self) -> tuple[str, ...]: ...

    @abstractmethod
    def body(self, connection: Connection, robot: Robot, team: str, unum: int) -> Body:
        """Join as a robot that only walks."""

    @abstractmethod
    def soccer_body(self, connection: Connection, kit: Kit, team: str, unum: int) -> SoccerBody:
        """Join as a player."""

    @abstractmethod
    def pitch(self, field: str) -> Pitch:
        """The field of that name, or the server's only one."""

    def require(self) -> None:  # noqa: B027
        """Raise a PitchfitError that says what to install, if `serve` cannot work here."""

    @abstractmethod
    def serve(
        self, walk: WalkConfig | None = None, *, log: Path | None = None, field: str | None = None
    ) -> AbstractContextManager[Server]:
        """A private server on free loopback ports, which waits for every agent each cycle.

        Its robot is the twin of `walk`, if that has one. It writes its monitor log to `log`.
        """

    @abstractmethod
    def trainer(self, address: Address) -> Trainer:
        """Connect to the monitor port. Close it, or keep reading its frames."""

    @abstractmethod
    def count_players(self, server: Server) -> int:
        """Of both teams, on a private server that none has left."""

    @abstractmethod
    def stagehand(self) -> Stagehand:
        """For tuning other teams' agents: it sets their scenes, and clears them away."""

    @abstractmethod
    def walk(
        self, walk: WalkConfig, episodes: Sequence[Episode], where: Where, servers: int = 1
    ) -> list[Trace]:
        """For judging: the true poses of each episode, walked by the agent from its own senses."""

    @abstractmethod
    def ground(
        self, kit: Kit, where: Where = "private", field: str | None = None
    ) -> AbstractContextManager[Ground]:
        """For judging: where one player's kicks, get-ups and goals are tried."""

    @abstractmethod
    def practise(self, kit: Kit, trial: Callable[[Ground], Result]) -> Result:
        """For tuning: the quickest way to run one player's trial."""

    @abstractmethod
    def roll_out(self, walk: WalkConfig, episode: Episode) -> Trace:
        """For tuning: the quickest way to walk an episode."""

    @abstractmethod
    def objectives(self, walk: WalkConfig, skills: Skills, ball: BallConfig) -> dict[str, Any]:
        """By the name of each skill that can be tuned, an object with `problem` and `apply`.

        That of a kick also has `measure`, by which the kick is calibrated.
        """

    @abstractmethod
    def untuned_walk(self, robot: str) -> WalkConfig: ...

    @abstractmethod
    def untuned_skills(self, walk: WalkConfig) -> Skills: ...

    def bounds(self) -> Mapping[str, tuple[float, float]]:
        """Of those parameters of the gait whose usual bounds do not suit its robots."""
        return {}

    def tactics(self) -> type[Tactics]:
        """The tactics, with defaults that suit its robots."""
        from pitchfit.agent.soccer.config import Tactics

        return Tactics
