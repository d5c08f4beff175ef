"""A client for USARSim's remote ball. Locations are the server's own: metres, z as it has it."""

import math
import re
import socket
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import Self

from pitchfit import gamebots
from pitchfit.errors import PitchfitError
from pitchfit.gamebots import BALL_CLASS, BALL_FIRST, Pose, Vector, spell

PORT = 3000
CENTRE: Vector = (0.0, 0.0, -0.04)
GOALS = ("Y", "B")
LONGEST_LINE = 1 << 20


class SpawnOrderWarning(UserWarning):
    """A robot was spawned before the ball."""


class NoReplyError(PitchfitError):
    """The server was silent for longer than the time-out."""


def init_command(class_name: str, name: str | None, location: Vector) -> str:
    named = "" if name is None else f"{{Name {_word(name, 'name')}}}"
    return f"INIT {{ClassName {_word(class_name, 'class')}}}{named}{_location(location)}"


def place_command(location: Vector) -> str:
    return f"SETBALL {_location(location)}"


def kick_command(goal: str, speed: float | None = None) -> str:
    if goal not in GOALS:
        raise PitchfitError(f"the goal is {goal!r}; it must be Y (yellow) or B (blue)")
    if speed is None:
        return f"SETBALL {{Kick {goal}}}"
    if not 1 <= speed <= 3:
        raise PitchfitError(f"the speed is {speed:g}; it must be from 1 to 3")
    return f"SETBALL {{Kick {goal}}}{{Speed {spell(speed)}}}"


def _word(text: str, what: str) -> str:
    if not re.fullmatch(r"[!-z|~]+", text):
        raise PitchfitError(
            f"the {what} is {text!r}; it must be one word of ASCII, without braces or line ends"
        )
    return text


def _location(location: Vector) -> str:
    if len(location) != 3 or not all(map(math.isfinite, location)):
        raise PitchfitError(f"the location is {location}; it must be three finite numbers")
    return f"{{Location {','.join(map(spell, location))}}}"


class Connection:
    """One socket, which USARSim ties to one ball or robot. `capture` is given every line."""

    def __init__(
        self,
        connected: socket.socket,
        address: str,
        timeout: float = 5.0,
        capture: Callable[[bytes], object] = lambda line: None,
    ) -> None:
        self.address, self.timeout = address, timeout
        self._socket, self._capture = connected, capture
        self._unread = b""
        self._poses: list[Pose] = []
        self._step_asked = False
        try:
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line = self._line(time.monotonic() + timeout, "NFO greeting")
            greeting = next(iter(gamebots.parse(line)), None)
            if greeting is None or greeting.word != "NFO":
                raise PitchfitError(f"{address} is not a USARSim server: it said {line[:40]!r}")
        except BaseException:
            connected.close()
            raise
        self.greeting = greeting
        self.lockstep = greeting.has("Lockstep", "True")
        """True only on a stand-in that waits to be asked for each pose."""

    def send(self, command: str) -> None:
        line = command.encode("ascii") + b"\r\n"
        self._write(line)
        self._capture(line)

    def next_pose(self) -> Pose:
        """The next ground-truth pose, passing over all other messages."""
        deadline = time.monotonic() + self.timeout
        if self.lockstep and not self._poses and not self._step_asked:
            self._write(b"STEP\r\n")
            self._step_asked = True
        while not self._poses:
            for message in gamebots.parse(self._line(deadline, "GroundTruth pose")):
                self._poses += message.poses()
        self._step_asked = False
        return self._poses.pop(0)

    def close(self) -> None:
        # Closing over unread replies resets the connection, which can discard our last commands.
        with suppress(OSError), self._socket:
            self._socket.shutdown(socket.SHUT_WR)
            deadline = time.monotonic() + 0.5
            self._socket.settimeout(0.5)
            while self._socket.recv(65536) and time.monotonic() < deadline:
                pass

    def _write(self, data: bytes) -> None:
        try:
            self._socket.settimeout(self.timeout)
            self._socket.sendall(data)
        except OSError as error:
            raise self._lost(error) from error

    def _line(self, deadline: float, awaited: str) -> str:
        while b"\n" not in self._unread:
            if len(self._unread) > LONGEST_LINE:
                raise PitchfitError(f"{self.address} is not a USARSim server: it ends no lines")
            try:
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                self._socket.settimeout(left)
                received = self._socket.recv(65536)
            except TimeoutError as error:
                raise NoReplyError(
                    f"{self.address} sent no {awaited} within {self.timeout:g} s"
                ) from error
            except OSError as error:
                raise self._lost(error) from error
            if not received:
                raise PitchfitError(f"{self.address} closed the connection")
            self._unread += received
        line, _, self._unread = self._unread.partition(b"\n")
        self._capture(line + b"\n")
        return line.decode("latin-1").rstrip()

    def _lost(self, error: OSError) -> PitchfitError:
        return PitchfitError(f"lost the connection to {self.address}: {error.strerror or error}")


class Ball:
    """A spawned ball. It exists for as long as its connection is open."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def place(self, location: Vector) -> None:
        self.connection.send(place_command(location))

    def kick(self, goal: str, speed: float | None = None) -> None:
        """Kick towards the yellow (`Y`) or blue (`B`) goal, at a setting from 1 to 3."""
        self.connection.send(kick_command(goal, speed))

    def next_pose(self) -> Pose:
        return self.connection.next_pose()


class Client:
    """Spawns a ball and robots, each on its own connection, and closes them all at the end."""

    def __init__(self, host: str = "127.0.0.1", port: int = PORT, timeout: float = 5.0) -> None:
        if not 0 < port < 65536:
            raise PitchfitError(f"the port is {port}; it must be from 1 to 65535")
        check_timeout(timeout)
        self.host, self.port, self.timeout = host, port, timeout
        self._connections = ExitStack()
        self._has_ball = False

    def spawn_ball(self, name: str | None = "SB", location: Vector = CENTRE) -> Ball:
        ball = Ball(self._spawn(init_command(BALL_CLASS, name, location)))
        self._has_ball = True
        return ball

    def spawn_robot(self, class_name: str, name: str | None, location: Vector) -> Connection:
        command = init_command(class_name, name, location)
        if not self._has_ball:
            warnings.warn(BALL_FIRST, SpawnOrderWarning, stacklevel=2)
        return self._spawn(command)

    def close(self) -> None:
        self._connections.close()
        self._has_ball = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def _spawn(self, command: str) -> Connection:
        connected = dial(self.host, self.port, self.timeout)
        connection = Connection(connected, f"{self.host}:{self.port}", self.timeout)
        self._connections.callback(connection.close)
        connection.send(command)
        return connection


def dial(host: str, port: int, timeout: float) -> socket.socket:
    try:
        return socket.create_connection((host, port), timeout)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PitchfitError(
            f"cannot connect to {host}:{port}: {cause}; check that the server is running there"
        ) from error


def check_timeout(seconds: float) -> None:
    if not 0 < seconds <= 86400:
        raise PitchfitError(f"the time-out is {seconds:g} s; it must be above 0, up to a day")
