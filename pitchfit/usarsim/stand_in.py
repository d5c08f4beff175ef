"""A stand-in for USARSim on loopback: the ball's protocol, over MuJoCo physics."""

import math
import os
import select
import socket
import socketserver
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pitchfit import gamebots
from pitchfit.errors import PitchfitError
from pitchfit.gamebots import BALL_FIRST, POSE_INTERVAL, STAND_IN, Message, Vector, flip_z
from pitchfit.servers.usarsim import GOALS, LONGEST_LINE
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.stand_in_ball import RADIUS, TICK, StandInBall, StandInSettings

HOST = "127.0.0.1"
DEFAULT_SPEED = 2.0
FARTHEST = 1e4


class StandInServer(socketserver.ThreadingTCPServer):
    """Each connection has a ball of its own, which goes when the connection closes.

    In `lockstep` the clock waits, and each `STEP` line advances it by one pose. That is as fast as
    the client, and gives the same poses every time.
    """

    daemon_threads = True
    allow_reuse_address = os.name != "nt"

    def __init__(
        self,
        settings: StandInSettings,
        section: BallSection,
        port: int = 0,
        lockstep: bool = False,
        warn: Callable[[str], object] = lambda message: None,
    ) -> None:
        self.settings, self.section, self.lockstep, self.warn = settings, section, lockstep, warn
        self.balls: set[StandInBall] = set()
        try:
            super().__init__((HOST, port), _Session)
        except OSError as error:
            raise PitchfitError(
                f"the stand-in cannot listen on {HOST}:{port}: {error.strerror}; use another port"
            ) from error

    @property
    def port(self) -> int:
        return int(self.server_address[1])

    @contextmanager
    def running(self) -> Iterator[int]:
        """Serve from a thread for the length of the block, and yield the port."""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield self.port
        finally:
            self.shutdown()
            self.server_close()


class _Session(socketserver.BaseRequestHandler):
    server: StandInServer
    request: socket.socket

    def setup(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.ball: StandInBall | None = None
        self.name = "SoccerBall"
        self.spawned_at = 0.0

    def handle(self) -> None:
        lockstep = " {Lockstep True}" if self.server.lockstep else ""
        with suppress(OSError):
            self._say(f"NFO {{Gametype {STAND_IN}}} {{Level Soccer}} {{TimeLimit 0}}{lockstep}")
            unread = b""
            while len(unread) < LONGEST_LINE:
                if select.select([self.request], [], [], self._until_next_tick())[0]:
                    if not (received := self.request.recv(65536)):
                        return
                    *lines, unread = (unread + received).split(b"\n")
                    for line in lines:
                        self._hear(line.decode("latin-1").strip())
                if self._until_next_tick() == 0:
                    self._tick()

    def finish(self) -> None:
        if self.ball:
            self.server.balls.discard(self.ball)

    def _until_next_tick(self) -> float | None:
        if self.ball is None or self.server.lockstep:
            return None
        return max(0.0, self.spawned_at + self.ball.time + TICK - time.monotonic())

    def _tick(self) -> bool:
        """Advance the ball; true once a pose has been sent, or if there is no ball."""
        if self.ball is None:
            return True
        self.ball.tick()
        if round(self.ball.time / TICK) % round(POSE_INTERVAL / TICK):
            return False
        z_down = self.server.settings.z_down
        roll, pitch, yaw = self.ball.orientation
        # Mirroring z turns roll and pitch round.
        angles = (-roll, -pitch, yaw) if z_down else (roll, pitch, yaw)
        location = ",".join(
            f"{round(value, 2) + 0.0:.2f}" for value in flip_z(self.ball.position, z_down)
        )
        orientation = ",".join(f"{angle % math.tau:.2f}" for angle in angles)
        self._say(
            f"SEN {{Time {self.ball.time:.4f}}} {{Type GroundTruth}} {{Name {self.name}}} "
            f"{{Location {location}}} {{Orientation {orientation}}}"
        )
        return True

    def _hear(self, line: str) -> None:
        if line == "STEP" and self.server.lockstep:
            while not self._tick():
                pass
        elif line:
            messages = gamebots.parse(line)
            if not (messages and all(self._obey(message) for message in messages)):
                self.server.warn(f"the stand-in ignored {line[:80]!r}")

    def _obey(self, message: Message) -> bool:
        if message.spawns_ball and self.ball is None:
            position = self._position(message) if message.get("Location") else (0, 0, RADIUS)
            if position is None:
                return False
            self.ball = StandInBall(self.server.settings, self.server.section, position)
            self.name, self.spawned_at = message.get("Name") or self.name, time.monotonic()
            self.server.balls.add(self.ball)
            return True
        if message.word == "INIT" and not message.spawns_ball and not self.server.balls:
            self.server.warn(BALL_FIRST)
        if message.word != "SETBALL" or self.ball is None:
            return False
        if position := self._position(message):
            self.ball.place(position)
        if (goal := message.get("Kick")) is None:
            return position is not None
        speed = gamebots.number(message.get("Speed") or str(DEFAULT_SPEED))
        if goal not in GOALS or speed is None or not 1 <= speed <= 3:
            return False
        self.ball.kick(goal, speed)
        return True

    def _position(self, message: Message) -> Vector | None:
        location = gamebots.vector(message.get("Location"))
        if location is None or max(map(abs, location)) > FARTHEST:
            return None
        return flip_z(location, self.server.settings.z_down)

    def _say(self, line: str) -> None:
        self.request.sendall(line.encode("latin-1") + b"\r\n")
