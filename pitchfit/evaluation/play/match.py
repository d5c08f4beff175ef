"""A match between two configs, on a server of its own."""

import socket
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from pitchfit.agent.soccer.config import Role
from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.team import Team, team_on, warm_up
from pitchfit.documents import Document, Estimate, Record
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.play.chasing import mean_interval
from pitchfit.platforms import platform_of
from pitchfit.platforms.rcsssmj.grounds import FULL_RULES
from pitchfit.platforms.rcsssmj.twin_server import twin_server
from pitchfit.platforms.record import Platform
from pitchfit.robot.twin import Twin
from pitchfit.servers.address import Server
from pitchfit.servers.process import LOOPBACK, guarded
from pitchfit.servers.rcsssmj.launch import STOCK_PROGRAM

LINE_UP_SECONDS = 1.5
TELL_SECONDS = 5.0
VISITOR_SECONDS = 180.0


class Appearance(Record):
    unum: int
    kicks: int
    falls: int
    roles: tuple[tuple[float, Role], ...]
    """Each that it took, with the server's time."""
    failed_get_ups: int = 0
    """They are among the falls."""
    restarts: int = 0
    clean_restarts: int = 0
    beams: int = 0
    beam_falls: int = 0
    """These four are the player's own `Tally`."""


class Side(Record):
    name: str
    goals: int
    players: tuple[Appearance, ...]
    """None are known of a `Visitor`."""

    @classmethod
    def of(cls, team: Team) -> "Side":
        players = tuple(
            Appearance(
                unum=member.player.unum,
                kicks=member.player.mover.kicks,
                falls=member.player.mover.falls,
                roles=tuple(member.roles),
                failed_get_ups=member.player.mover.failed_get_ups,
                restarts=member.player.tally.restarts,
                clean_restarts=member.player.tally.clean_restarts,
                beams=member.player.tally.beams,
                beam_falls=member.player.tally.beam_falls,
            )
            for member in team.members
        )
        return cls(name=team.name, goals=team.percept.score[0], players=players)

    def contested_seconds(self, end: float) -> float:
        """Up to the time `end`, for how long more than one player took itself for the attacker."""
        changes = sorted((t, each.unum, role) for each in self.players for t, role in each.roles)
        roles, total = {}, 0.0
        for (since, unum, role), (until, *_) in pairwise([*changes, (end, 0, "attacker")]):
            roles[unum] = role
            if list(roles.values()).count("attacker") > 1:
                total += max(min(until, end) - since, 0)
        return round(total, 3)


class MatchResult(Document):
    """Its provenance has each team's config: its path as a parameter, and its hash as an input."""

    kind: Literal["match"] = "match"
    field: str
    kick_off: float
    """By the server's clock."""
    seconds: float
    sides: tuple[Side, ...]
    """The left one first, which kicks off."""

    @property
    def score(self) -> str:
        return ", ".join(f"{side.name} {side.goals}" for side in self.sides)


def lead(scored: Sequence[int], conceded: Sequence[int]) -> Estimate:
    """Goals a match, with Student's 95 % interval.

    A few matches may all end alike by chance. So their variance is taken as no less than that of
    goals which fall at random, at the rate seen, with one goal more.
    """
    at_random = (sum(scored) + sum(conceded) + 1) / max(len(scored), 1)
    return mean_interval(np.subtract(scored, conceded), at_random)


@dataclass(frozen=True)
class Visitor:
    """Any team, by the command that starts its players."""

    command: Sequence[str]
    """`{host}`, `{port}` and `{team}` in its words are filled in."""
    folder: Path

    @contextmanager
    def joined(self, platform: Platform, server: Server, name: str, players: int) -> Iterator[None]:
        words = self.command
        for key, value in {"host": server.host, "port": server.agent_port, "team": name}.items():
            words = [word.replace(f"{{{key}}}", str(value)) for word in words]
        wanted, deadline = (
            platform.count_players(server) + players,
            time.monotonic() + VISITOR_SECONDS,
        )
        with guarded(words, cwd=self.folder) as process:
            while platform.count_players(server) < wanted:
                if process.exit_code is not None or time.monotonic() > deadline:
                    raise PitchfitError(
                        f"{name} did not bring {players} players: {process.last_words()}"
                    )
                time.sleep(0.25)
            yield
            if process.exit_code is not None:
                raise PitchfitError(f"{name} left during the match: {process.last_words()}")


def play_match(
    kits: Mapping[str, Kit | Visitor],
    numbers: Sequence[int],
    seconds: float,
    field: str,
    log: Path | None = None,
    say: Callable[[str], None] = lambda _: None,
    viewer_port: int | None = None,
    program: Sequence[str] = STOCK_PROGRAM,
) -> MatchResult:
    """`kits` has one team or two, by name, the left one first. At least one is a `Kit`.

    With a `viewer_port`, monitors can connect there, and the match is no faster than real time.
    That, `field` and `program` are for rcsssmj.
    """
    own = [kit for kit in kits.values() if isinstance(kit, Kit)]
    for each in own:
        warm_up(each)
    platform = platform_of(own[0].walk)
    if len(servers := sorted({each.walk.server for each in own})) > 1:
        raise PitchfitError(f"these configs are for different servers: {' and '.join(servers)}")
    twins = [each.walk.physics for each in own]
    with (
        ExitStack() as teams_stay,
        _modelled_server(twins, log, field, viewer_port, program)
        if platform.has_model
        else platform.serve(log=log) as server,
        ExitStack() as visits,
    ):
        teams = []
        for name, kit in kits.items():
            say(f"{name} is joining")
            if isinstance(kit, Visitor):
                visits.enter_context(kit.joined(platform, server, name, len(numbers)))
            else:
                joined = team_on(kit, server.host, server.agent_port, name, numbers)
                teams.append(teams_stay.enter_context(joined))
        first = teams[0]
        kick_off(first, platform, server)
        start = first.percept.time
        while (left := start + seconds - first.percept.time) > 0:
            goals = "-".join(map(str, first.percept.score))
            say(f"{first.percept.time - start:.0f} of {seconds:g} s played: {goals}")
            first.play(min(left, TELL_SECONDS))
            for team in teams:
                team.check()
            if first.percept.mode == "game_over":
                break
        known, conceded = {team.name: Side.of(team) for team in teams}, first.percept.score[1]
        sides = tuple(known.get(n) or Side(name=n, goals=conceded, players=()) for n in kits)
        return MatchResult(field=field, kick_off=start, seconds=seconds, sides=sides)


def kick_off(team: Team, platform: Platform, server: Server) -> None:
    """For the left side, once the players have lined up."""
    team.play(LINE_UP_SECONDS)
    with platform.trainer(server) as trainer:
        trainer.kick_off()
        # A monitor that leaves before its first frame may never be heard.
        trainer.receive()
        team.wait_until(lambda: team.percept.mode != "line_up")


@contextmanager
def _modelled_server(
    twins: Sequence[Twin],
    log: Path | None,
    field: str,
    viewer_port: int | None,
    program: Sequence[str],
) -> Iterator[Server]:
    options = [*FULL_RULES]
    if viewer_port:
        try:
            socket.create_server((LOOPBACK, viewer_port)).close()
        except OSError as error:
            raise PitchfitError(
                f"port {viewer_port} is taken or not allowed; choose another for the viewers"
            ) from error
        options += ["--sync", "--mport", str(viewer_port)]
    with twin_server(
        *twins, log=log, field=field, realtime=bool(viewer_port), options=options, program=program
    ) as server:
        yield replace(server, monitor_port=viewer_port or server.monitor_port)
