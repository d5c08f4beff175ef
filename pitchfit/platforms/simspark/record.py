"""The record of SimSpark."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pitchfit.errors import PitchfitError
from pitchfit.platforms.record import Platform, Where
from pitchfit.servers.simspark.launch import local_server, require_program
from pitchfit.servers.simspark.monitor import Monitor, count_shirts

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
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
    from pitchfit.servers.address import Address, Server
    from pitchfit.servers.framing import Connection


class Simspark(Platform):
    name, agent_port, monitor_port, has_model = "simspark", 3100, 3200, False
    is_impatient, run_up_seconds, score_within, scores_from_kick_off = True, 3.5, 89.0, True

    def robots(self) -> tuple[str, ...]:
        from pitchfit.agent.simspark.nao import BODY_TYPES

        return tuple(BODY_TYPES)

    def body(self, connection: Connection, robot: Robot, team: str, unum: int) -> Body:
        from pitchfit.agent.simspark.body import SimsparkBody

        return SimsparkBody(connection, robot, team, unum)

    def soccer_body(self, connection: Connection, kit: Kit, team: str, unum: int) -> SoccerBody:
        from pitchfit.agent.soccer.simspark import SimsparkSoccerBody

        return SimsparkSoccerBody.join(connection, kit, team, unum)

    def pitch(self, field: str) -> Pitch:
        from pitchfit.agent.soccer.simspark import PITCH

        return PITCH

    def require(self) -> None:
        require_program()

    @contextmanager
    def serve(
        self, walk: WalkConfig | None = None, *, log: Path | None = None, field: str | None = None
    ) -> Iterator[Server]:
        """It has one field, and no twins."""
        with local_server(log=log) as server:
            # Its log misses whatever is sent to a monitor.
            server.monitor.close()
            yield server

    def trainer(self, address: Address) -> Monitor:
        return Monitor.open(address.host, address.monitor_port)

    def count_players(self, server: Server) -> int:
        with self.trainer(server) as monitor:
            return count_shirts(monitor.receive())

    def stagehand(self) -> Stagehand:
        from pitchfit.platforms.simspark.stagehand import SimsparkStagehand

        return SimsparkStagehand()

    def walk(
        self, walk: WalkConfig, episodes: Sequence[Episode], where: Where, servers: int = 1
    ) -> list[Trace]:
        from pitchfit.platforms.simspark.walking import measure

        _check_private(where)
        return [measure(walk, episode) for episode in episodes]

    def ground(
        self, kit: Kit, where: Where = "private", field: str | None = None
    ) -> AbstractContextManager[Ground]:
        from pitchfit.platforms.simspark.ground import private_ground

        _check_private(where)
        return private_ground(kit.walk.robot)

    def practise(self, kit: Kit, trial: Callable[[Ground], Result]) -> Result:
        from pitchfit.platforms.simspark.arena import on_arena
        from pitchfit.platforms.simspark.ground import SimsparkGround

        return on_arena(kit.walk.robot, lambda arena: trial(SimsparkGround(arena)))

    def roll_out(self, walk: WalkConfig, episode: Episode) -> Trace:
        from pitchfit.platforms.simspark.walking import roll_out

        return roll_out(walk, episode)

    def objectives(self, walk: WalkConfig, skills: Skills, ball: BallConfig) -> dict[str, Any]:
        from pitchfit.tuning.simspark.get_up import NaoGetUpObjective
        from pitchfit.tuning.simspark.kick import NaoKickObjective

        return {name: NaoKickObjective(walk, skills, name, ball) for name in skills.kicks} | {
            "get_up_front": NaoGetUpObjective(walk, skills, "front"),
            "get_up_back": NaoGetUpObjective(walk, skills, "back"),
        }

    def untuned_walk(self, robot: str) -> WalkConfig:
        from pitchfit.platforms.simspark.untuned import untuned_walk

        return untuned_walk(robot)

    def untuned_skills(self, walk: WalkConfig) -> Skills:
        from pitchfit.platforms.simspark.sketches import untuned_skills

        return untuned_skills(walk.robot.name)

    def bounds(self) -> Mapping[str, tuple[float, float]]:
        from pitchfit.platforms.simspark.untuned import BOUNDS

        return BOUNDS

    def tactics(self) -> type[Tactics]:
        from pitchfit.platforms.simspark.untuned import NaoTactics

        return NaoTactics


def _check_private(where: Where) -> None:
    if where != "private":
        raise PitchfitError(
            "SimSpark's trials run only on a private server, which gives every cycle's true poses"
        )
