"""Joining a server, and playing there: one player, or a team with a thread for each."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pitchfit.agent import walking
from pitchfit.agent.soccer.aiming import best_pass
from pitchfit.agent.soccer.config import Role
from pitchfit.agent.soccer.percept import Percept, SoccerBody
from pitchfit.agent.soccer.player import Kit, Player
from pitchfit.ball.tracker import BallTracker
from pitchfit.errors import PitchfitError
from pitchfit.gait.skills import strike
from pitchfit.platforms import platform_of
from pitchfit.servers.framing import ConnectionLost

LINE_UP = (7, 1, 2, 8, 3, 9, 4, 10, 5, 11, 6)
"""A team of n takes the first n shirts, so that a small one has every role."""


class Refused(PitchfitError):
    """The server did not take a player."""


def warm_up(kit: Kit) -> None:
    """Compile what play needs, because a server drops a player that keeps it waiting."""
    strike.compile_now(walking.warm_up(kit.walk))
    tracker = BallTracker(kit.ball)
    for step in range(3):
        tracker.update(0.04 * step, (0.1 * step, 0.0, kit.ball.floor + kit.ball.rest_height))
    best_pass(kit.ball, kit.play.skills, 0j, 1 + 0j)


@contextmanager
def join(kit: Kit, host: str, port: int, team: str, unum: int) -> Iterator[SoccerBody]:
    platform = platform_of(kit.walk)
    with walking.connect(platform, host, port, lambda: warm_up(kit)) as connection:
        try:
            body = platform.soccer_body(connection, kit, team, unum)
        except PitchfitError as error:
            if isinstance(error.__cause__, ConnectionLost):
                raise Refused(str(error)) from error
            raise
        yield body


@dataclass
class Member:
    player: Player
    percept: Percept | None = None
    """The latest."""
    roles: list[tuple[float, Role]] = field(default_factory=list)
    """Each that it took, with the server's time."""


class Team:
    """Players share nothing but the process: each has its own connection and its own beliefs."""

    def __init__(self, kit: Kit, host: str, port: int, name: str) -> None:
        self._kit, self._address, self.name = kit, (host, port), name
        self.members: list[Member] = []
        self._threads: list[threading.Thread] = []
        self._errors: list[BaseException] = []
        self._leaving = False
        self._news = threading.Condition()

    def add(self, unum: int) -> None:
        """Return once that player is on the field."""
        member = Member(Player(self._kit, unum))
        self.members.append(member)
        self._threads.append(threading.Thread(target=self._run, args=(member,), daemon=True))
        self._threads[-1].start()
        try:
            self.wait_until(lambda: member.percept is not None)
        except Refused as refusal:
            self._errors.remove(refusal)
            self.members.remove(member)
            raise

    @property
    def percept(self) -> Percept:
        """The first player's latest."""
        assert self.members[0].percept is not None
        return self.members[0].percept

    def play(self, seconds: float) -> None:
        """Return after that long by the server's clock, or when the game is over."""
        end = self.percept.time + seconds
        self.wait_until(lambda: self.percept.time >= end or self.percept.mode == "game_over")

    def wait_until(self, condition: Callable[[], bool]) -> None:
        """Raises what ended any player."""
        with self._news:
            while not (self._errors or condition()):
                self._news.wait(0.5)
        self.check()

    def check(self) -> None:
        if self._errors:
            raise self._errors[0]

    def leave(self) -> None:
        self._leaving = True
        for thread in self._threads:
            thread.join(5)

    def _run(self, member: Member) -> None:
        player = member.player
        try:
            with join(self._kit, *self._address, self.name, player.unum) as body:
                while not self._leaving:
                    member.percept = player.run_cycle(body)
                    if not member.roles or member.roles[-1][1] != player.role:
                        member.roles.append((member.percept.time, player.role))
                    if member is self.members[0]:
                        self._announce()
        except Exception as error:
            self._errors.append(error)
            self._announce()

    def _announce(self) -> None:
        with self._news:
            self._news.notify_all()


@contextmanager
def team_on(kit: Kit, host: str, port: int, name: str, numbers: Sequence[int]) -> Iterator[Team]:
    """A team that plays until the block ends."""
    team = Team(kit, host, port, name)
    try:
        for unum in numbers:
            team.add(unum)
        yield team
    finally:
        team.leave()
