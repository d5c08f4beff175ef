"""Messages on TCP, each after its length in four big-endian bytes, as both 3D servers send them."""

import select
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from pitchfit.errors import PitchfitError

LARGEST_MESSAGE = 64 * 2**20
LEAVING_SECONDS = 0.5


class ConnectionLost(PitchfitError):
    """The other side closed the connection."""


class NoAnswer(PitchfitError):
    """Nothing came in time. The connection is still good, and no byte has been lost."""


class Connection:
    def __init__(self, connected: socket.socket, name: str, timeout: float | None = 10.0) -> None:
        """`name` is how messages speak of the other side, such as `the server at HOST:PORT`."""
        self.name = name
        self._socket = connected
        self._buffer = bytearray()
        self.set_timeout(timeout)
        if connected.family in (socket.AF_INET, socket.AF_INET6):
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    @classmethod
    def open(cls, host: str, port: int, timeout: float | None = 10.0) -> Self:
        try:
            connected = socket.create_connection((host, port), timeout)
        except (OSError, OverflowError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise PitchfitError(
                f"no server answers at {host}:{port} ({cause}); start one, or check the address"
            ) from error
        return cls(connected, f"the server at {host}:{port}", timeout)

    def set_timeout(self, seconds: float | None) -> None:
        self._socket.settimeout(seconds)

    def send(self, message: bytes) -> None:
        try:
            self._socket.sendall(len(message).to_bytes(4, "big") + message)
        except OSError as error:
            raise ConnectionLost(f"lost the connection to {self.name}") from error

    def receive(self) -> bytes:
        self._fill(4)
        length = int.from_bytes(self._buffer[:4], "big")
        if length > LARGEST_MESSAGE:
            raise PitchfitError(f"{self.name} does not speak this protocol; check the port")
        self._fill(4 + length)
        message = bytes(self._buffer[4 : 4 + length])
        del self._buffer[: 4 + length]
        return message

    def waiting(self) -> list[bytes]:
        """The messages that have come, without waiting for another."""
        messages = []
        while readable([self], 0):
            messages.append(self.receive())
        return messages

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            try:
                chunk = self._socket.recv(1 << 16)
            except TimeoutError as error:
                seconds = self._socket.gettimeout()
                raise NoAnswer(f"{self.name} sent nothing for {seconds:g} s") from error
            except OSError:
                chunk = b""
            if not chunk:
                raise ConnectionLost(f"lost the connection to {self.name}")
            self._buffer += chunk

    def hang_up(self) -> None:
        """Wake any thread that waits on it, which closing does not."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def take_leave(self) -> None:
        """Let the other side close first. A close with bytes unread resets the connection, and
        rcsssmj dies of that if it is writing."""
        deadline = time.monotonic() + LEAVING_SECONDS
        with suppress(OSError, ValueError):
            self._socket.shutdown(socket.SHUT_WR)
            while (left := deadline - time.monotonic()) > 0:
                if select.select([self._socket], [], [], left)[0] and not self._socket.recv(
                    1 << 16
                ):
                    break

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def readable(connections: Sequence[Connection], seconds: float | None) -> list[Connection]:
    """Those on which a message has begun to come, or that have closed, within `seconds`."""
    if buffered := [each for each in connections if each._buffer]:
        return buffered
    ready = select.select([each._socket for each in connections], [], [], seconds)[0]
    return [each for each in connections if each._socket in ready]
