"""Recording what an rcsssmj agent senses and commands: any agent's, or a routine's of our own."""

import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from pitchfit.agent.body import RcsssmjBody
from pitchfit.errors import PitchfitError
from pitchfit.recording.output import log_to, with_ending
from pitchfit.recording.routine import perform
from pitchfit.robot.from_model import describe_twin
from pitchfit.robot.twin import CYCLE, Twin
from pitchfit.servers.framing import Connection, ConnectionLost
from pitchfit.servers.process import LOOPBACK

Say = Callable[[str], object]
_POLL_SECONDS, _SILENCE_SECONDS = 0.05, 60


class _Tapped(Connection):
    """A connection to the server that writes down each message, in the order of its passing."""

    log: IO[bytes]
    cycles = 0

    def tap(self, log: IO[bytes]) -> "_Tapped":
        self.log, self._writing = log, threading.Lock()
        return self

    def send(self, message: bytes) -> None:
        self._note(b"> ", message)
        super().send(message)

    def receive(self) -> bytes:
        self._note(b"< ", message := super().receive())
        self.cycles += 1
        return message

    def _note(self, direction: bytes, message: bytes) -> None:
        with self._writing:
            self.log.write(direction + b" ".join(message.rstrip(b"\0").splitlines()) + b"\n")


def record_routine(
    path: Path, address: tuple[str, int], robot: str, seconds: float, seed: int, say: Say
) -> float:
    """Join with `robot`, and move every joint. Return the seconds that were recorded."""
    description = describe_twin(Twin(robot=robot))
    with log_to(path) as log, _Tapped.open(*address, _SILENCE_SECONDS).tap(log) as server:
        body = RcsssmjBody(server, description, "pitchfit", 1)
        # What there is when the user or the server stops is still a good log.
        with suppress(KeyboardInterrupt, ConnectionLost):
            perform(body, description, seconds, seed, say)
    return server.cycles * CYCLE


def record_through_proxy(
    path: Path, address: tuple[str, int], port: int, seconds: float | None, say: Say
) -> dict[Path, float]:
    """Pass agents on to the server until all have left. Return each one's log, and its seconds.

    Recording ends after `seconds` of the first agent's play, if they are given.
    """
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise PitchfitError(f"cannot listen on port {port}: {error.strerror}") from error
    servers: dict[Path, _Tapped] = {}
    relays: list[threading.Thread] = []
    with listener, ExitStack() as stack, suppress(KeyboardInterrupt):
        listener.settimeout(_POLL_SECONDS)
        say(f"waiting for your agent at {LOOPBACK}:{listener.getsockname()[1]}")
        while not relays or any(relay.is_alive() for relay in relays):
            if seconds and any(each.cycles * CYCLE >= seconds for each in servers.values()):
                break
            try:
                agent = stack.enter_context(Connection(listener.accept()[0], "the agent", None))
                # A probe of the port says nothing, and is no agent.
                first = agent.receive()
            except (TimeoutError, ConnectionLost):
                continue
            own = with_ending(path, f".{len(servers) + 1}{_ending(path)}") if servers else path
            server = stack.enter_context(_Tapped.open(*address, None))
            servers[own] = server.tap(stack.enter_context(log_to(own)))
            server.send(first)
            say(f"recording agent {len(servers)}; stop it, or press Ctrl-C, to finish")
            relays += [_relay(agent, server, stack), _relay(server, agent, stack)]
    return {own: server.cycles * CYCLE for own, server in servers.items()}


def _ending(path: Path) -> str:
    return ".log.xz" if path.suffix == ".xz" else ".log"


def _relay(source: Connection, sink: Connection, stack: ExitStack) -> threading.Thread:
    def pump() -> None:
        with suppress(PitchfitError):
            while True:
                sink.send(source.receive())
        sink.hang_up()

    (thread := threading.Thread(target=pump, daemon=True)).start()
    stack.callback(thread.join)
    stack.callback(source.hang_up)
    stack.callback(sink.hang_up)
    return thread
