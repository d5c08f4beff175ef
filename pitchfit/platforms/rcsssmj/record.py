"""The record of rcssservermj."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pitchfit.platforms.record import Platform, Where
from pitchfit.servers.rcsssmj.trainer import Trainer

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from contextlib import AbstractContextManager
    from pathlib import Path

    from pitchfit.agent.body import Body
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

FULL_RULES = ("--rules", "fifa")
"""The server's default rules allow seven players a side, and end after five minutes."""


class Rcsssmj(Platform):
    name, agent_port, monitor_port, has_model = "rcsssmj", 60000, 60001, True

    def robots(self) -> tuple[str, ...]:
        from pitchfit.servers.rcsssmj.model import BIPEDS

        return BIPEDS

    def body(self, connection: Connection, robot: Robot, team: str, unum: int) -> Body:
        from pitchfit.agent.body import RcsssmjBody

        return RcsssmjBody(connection, robot, team, unum)

    def soccer_body(self, connection: Connection, kit: Kit, team: str, unum: int) -> SoccerBody:
        from pitchfit.agent.soccer.rcsssmj import RcsssmjSoccerBody

        return RcsssmjSoccerBody(connection, kit, team, unum)

    def pitch(self, field: str) -> Pitch:
        from pitchfit.agent.soccer.rcsssmj import PITCHES

        return PITCHES[field]

    def serve(
        self, walk: WalkConfig | None = None, *, log: Path | None = None, field: str | None = None
    ) -> AbstractContextManager[Server]:
        from pitchfit.platforms.rcsssmj.twin_server import twin_server

        twins = [walk.physics] if walk else []
        return twin_server(*twins, log=log, field=field or "fifa", options=FULL_RULES)

    def trainer(self, address: Address) -> Trainer:
        return Trainer.open(address.host, address.monitor_port)

    def count_players(self, server: Server) -> int:
        return server.process.output().count("joined the game")

    def stagehand(self) -> Stagehand:
        from pitchfit.platforms.rcsssmj.stagehand import RcsssmjStagehand

        return RcsssmjStagehand()

    def walk(
        self, walk: WalkConfig, episodes: Sequence[Episode], where: Where, servers: int = 1
    ) -> list[Trace]:
        from pitchfit.platforms.rcsssmj.on_server import walk_through_agent
        from pitchfit.platforms.rcsssmj.rollout import roll_out

        if where == "in process":
            return [roll_out(walk, episode) for episode in episodes]
        return walk_through_agent(walk, episodes, where, servers)

    def ground(
        self, kit: Kit, where: Where = "private", field: str | None = None
    ) -> AbstractContextManager[Ground]:
        from pitchfit.platforms.rcsssmj.grounds import server_ground

        return server_ground(kit, field or "fifa", where)

    def practise(self, kit: Kit, trial: Callable[[Ground], Result]) -> Result:
        from pitchfit.platforms.rcsssmj.grounds import LocalGround

        return trial(LocalGround(kit))

    def roll_out(self, walk: WalkConfig, episode: Episode) -> Trace:
        from pitchfit.platforms.rcsssmj.quick import rollout

        return rollout.walk(walk, episode).trace

    def objectives(self, walk: WalkConfig, skills: Skills, ball: BallConfig) -> dict[str, Any]:
        from pitchfit.tuning.play.approach import ApproachObjective
        from pitchfit.tuning.play.get_up import GetUpObjective
        from pitchfit.tuning.play.kick import KickObjective

        return {name: KickObjective(walk, skills, ball, name) for name in skills.all_kicks} | {
            "steering": ApproachObjective(walk, skills),
            "get_up_front": GetUpObjective(walk, skills, "front"),
            "get_up_back": GetUpObjective(walk, skills, "back"),
            "roll": GetUpObjective(walk, skills, "side"),
        }

    def untuned_walk(self, robot: str) -> WalkConfig:
        from pitchfit.gait.config import WalkConfig
        from pitchfit.robot.from_model import describe
        from pitchfit.servers.rcsssmj.model import load_model

        return WalkConfig(robot=describe(robot, load_model(robot)))

    def untuned_skills(self, walk: WalkConfig) -> Skills:
        from pitchfit.platforms.rcsssmj.sketches import untuned

        return untuned(walk)
