"""An agent in a scene. Its messages pass through here, so the server never runs without it."""

import math
import socket
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from pitchfit.errors import PitchfitError
from pitchfit.platforms import Platform
from pitchfit.platforms.stagehand import CYCLE, Lying, Player
from pitchfit.recording.following import Sighting
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.address import Server
from pitchfit.servers.framing import Connection, readable
from pitchfit.tuning.agents.running import Failed, Running
from pitchfit.tuning.agents.scenes import Figures, Moment, Scene, watch

_POLL_SECONDS = 0.05
_LAST_WORDS_SECONDS = 1.0
_NEAR = 1.0
_IN_PLAY = ("PlayOn", "KickOff_Left")


@dataclass(frozen=True)
class Played:
    figures: Figures
    frames: list[bytes]
    """The monitor's, from a full one."""
    first: int
    """The frame at which the scene had been set."""

    @property
    def log(self) -> bytes:
        return b"\n".join([*self.frames, b""])


def play(
    scene: Scene,
    seed: int,
    platform: Platform,
    server: Server,
    door: socket.socket,
    agent: Running,
    to_the_end: bool = False,
) -> Played:
    """Wait for the agent at `door`, set the scene, and score it.

    With `to_the_end` the robot stays for all of the scene's seconds, whatever its task.
    """
    with ExitStack() as stack:
        try:
            return _Stage(platform, server, door, agent, stack).play(scene, seed, to_the_end)
        except Failed:
            raise
        except PitchfitError as error:
            ending = agent.ending(_LAST_WORDS_SECONDS)
            if server.process.exit_code is not None:
                ending = Failed("crash", f"the server ended: {server.process.last_words()}")
            raise ending or Failed("crash", str(error)) from error


class _Stage:
    def __init__(
        self,
        platform: Platform,
        server: Server,
        door: socket.socket,
        running: Running,
        stack: ExitStack,
    ) -> None:
        self._platform, self._address, self._running, self._stack = platform, server, running, stack
        self._stagehand, self._watcher = platform.stagehand(), BallWatcher(platform.name)
        self._agent = self._admit(door)
        server.process.resume()
        self._server = stack.enter_context(Connection.open(server.host, server.agent_port))
        self._open = [self._agent, self._server]
        self._cycles = 0
        self._to_lay: Lying | None = None
        self._frames: list[bytes] = []

    def _admit(self, door: socket.socket) -> Connection:
        door.settimeout(_POLL_SECONDS)
        while True:
            with suppress(TimeoutError, ConnectionError):
                accepted = self._stack.enter_context(door.accept()[0])
                accepted.settimeout(self._running.timeout)
                # A probe of the port says nothing, and is no agent.
                if accepted.recv(1, socket.MSG_PEEK):
                    return Connection(accepted, "the agent")
            try:
                self._running.check_time()
                ending = self._running.ending()
            except Failed as late:
                ending = late
            if ending:
                raise Failed(ending.kind, f"{ending}, and had not joined the server at {{port}}")

    def play(self, scene: Scene, seed: int, to_the_end: bool) -> Played:
        wait = self._stagehand.wait if scene.wait is None else scene.wait
        while self._cycles <= wait / CYCLE:
            self._pass_on()
        player, where = self._find_player(), scene.placement(seed)
        watcher, stagehand = self._watcher, self._stagehand
        for x, y in (scene.robot[:2], scene.ball):
            if abs(x) > watcher.field_length / 2 or abs(y) > watcher.field_width / 2:
                size = f"{watcher.field_length:g} x {watcher.field_width:g} m"
                raise Failed("crash", f"the scene's [{x:g}, {y:g}] is off the field of {size}")
        # In one message, so that they land in the same cycle.
        mode = stagehand.kick_off if scene.play_mode == "kick_off" else stagehand.play_on
        ball = (
            f"(ball (pos {scene.ball[0]:f} {scene.ball[1]:f} {watcher.ball_radius:f})(vel 0 0 0))"
        )
        self._trainer.send(mode + stagehand.place(player, where, watcher.torso[2]) + ball.encode())
        there = (where.x, where.y)
        while watcher.play_mode == "BeforeKickOff" or math.dist(watcher.torso[:2], there) > _NEAR:
            self._see()
        # The frame of a move can show the limbs where they were.
        seen = self._see()
        if where.lying:
            self._to_lay = where.lying
            while self._to_lay or readable([self._trainer], 0):
                seen = self._see()
        first = len(self._frames) - 1
        followed = scene.model_copy(update={"task": None}) if to_the_end else scene
        figures = watch(followed, self._moments(seen, player), self._dismiss)
        return Played(figures, self._frames, first)

    def _find_player(self) -> Player:
        self._trainer = self._stack.enter_context(self._platform.trainer(self._address))
        self._open.append(self._trainer)
        while True:
            self._see()
            if player := self._stagehand.player(self._frames[-1]):
                return player

    def _moments(self, seen: Sighting, player: Player) -> Iterator[Moment]:
        began, watcher = seen.time, self._watcher
        while True:
            x, y, z = watcher.torso
            yield Moment(
                seen.time - began,
                complex(*seen.position[:2]),
                complex(x, y),
                z / player.standing_height,
                watcher.uprightness,
                watcher.play_mode in _IN_PLAY,
            )
            seen = self._see()

    def _see(self) -> Sighting:
        while True:
            if (frame := self._pass_on()) and (seen := self._watcher.read(frame)):
                self._frames.append(frame)
                return seen

    def _pass_on(self) -> bytes | None:
        """Pass on what the agent and the server have said, and return any frame that has come."""
        self._running.check_time()
        frame = None
        for source in readable(self._open, _POLL_SECONDS):
            message = source.receive()
            if source is self._agent:
                self._server.send(self._stagehand.passed_on(message))
            elif source is self._server:
                if self._to_lay:
                    message = self._stagehand.lay_down(self._server, message, self._to_lay)
                    self._to_lay = None
                self._cycles += 1
                self._agent.send(message)
            else:
                frame = message
        return frame

    def _dismiss(self) -> None:
        self._running.process.pause()
        self._open = [self._trainer]
        self._server.close()
