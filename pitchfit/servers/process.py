"""Starting a program so that neither it nor any that it starts outlives this process."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pitchfit.servers import guard

LOOPBACK = "127.0.0.1"
_GUARD = (sys.executable, "-I", "-S", guard.__file__)


class _Forked:
    """A guard from a nursery, with as much of `Popen` as a `Process` needs."""

    def __init__(self, nursery: socket.socket, request: object, output: IO[bytes]) -> None:
        self._nursery = nursery
        self._code: int | None = None
        theirs, ours = os.pipe()
        self.stdin = os.fdopen(ours, "wb", buffering=0)
        with os.fdopen(theirs, "rb"):
            socket.send_fds(nursery, [b"."], [theirs, output.fileno()])
        nursery.sendall(json.dumps(request).encode() + b"\n")

    def poll(self, seconds: float | None = 0) -> int | None:
        if self._code is None and select.select([self._nursery], [], [], seconds)[0]:
            # A nursery that has died says nothing.
            self._code = (self._nursery.recv(1) or b"\1")[0]
        return self._code

    def wait(self, seconds: float | None = None) -> int:
        if (code := self.poll(seconds)) is None:
            raise subprocess.TimeoutExpired("the guard", seconds or 0)
        return code

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        self.stdin.close()
        self.wait()


@dataclass(frozen=True)
class Process:
    _guard: subprocess.Popen[bytes] | _Forked
    folder: Path

    @property
    def exit_code(self) -> int | None:
        """None while the program, or any that it started, still runs."""
        return self._guard.poll()

    def wait(self, seconds: float | None = None) -> int:
        return self._guard.wait(seconds)

    def pause(self) -> None:
        """Take the processor from it until `resume`. On Windows it runs on."""
        self._order(guard.PAUSE)

    def resume(self) -> None:
        self._order(guard.RESUME)

    def output(self, last_bytes: int | None = None) -> str:
        """What it has written so far, to either stream."""
        with (self.folder / "output.txt").open("rb") as stream:
            if last_bytes:
                stream.seek(max(stream.seek(0, os.SEEK_END) - last_bytes, 0))
            return stream.read().decode(errors="replace")

    def last_words(self) -> str:
        return (self.output().strip().splitlines() or ["it gave no reason"])[-1]

    def _order(self, order: bytes) -> None:
        assert self._guard.stdin
        with suppress(BrokenPipeError):
            self._guard.stdin.write(order)


@contextmanager
def guarded(
    command: Sequence[str],
    *,
    cwd: Path | None = None,
    grace: float = guard.GRACE_SECONDS,
    variables: Mapping[str, str] | None = None,
    nursery: socket.socket | None = None,
) -> Iterator[Process]:
    """Run `command`, without a shell, for the length of the block.

    Args:
        command: With none, there is just the folder, which is removed even after a kill.
        cwd: Where it runs. By default a temporary folder, so give it absolute paths.
        grace: Seconds between the request to stop and the kill.
        variables: Added to its environment.
        nursery: From `guard_nursery`, for one command at a time.
    """
    environment = dict(os.environ)
    if path := environment.get("PYTHONPATH"):
        parts = (str(Path(part).absolute()) for part in path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(parts)
    environment |= variables or {}
    with tempfile.TemporaryDirectory(prefix="pitchfit-", ignore_cleanup_errors=True) as folder:
        arguments = [folder, str(cwd or folder), str(grace), *command]
        with Path(folder, "output.txt").open("wb") as output:
            started = (
                _Forked(nursery, [arguments, environment], output)
                if nursery
                else _start_guard(arguments, subprocess.PIPE, output, environment)
            )
        # Leaving this closes the pipe, and waits.
        with started:
            yield Process(started, Path(folder))


@contextmanager
def guard_nursery() -> Iterator[socket.socket]:
    """A process that forks guards, in a fifth of the time that a new interpreter takes."""
    ours, theirs = socket.socketpair()
    with theirs:
        started = _start_guard([], theirs.fileno(), subprocess.DEVNULL, None)
    with started, ours:
        yield ours


def _start_guard(
    arguments: list[str], orders: int, output: IO[bytes] | int, environment: dict[str, str] | None
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*_GUARD, *arguments],
        bufsize=0,
        stdin=orders,
        stdout=output,
        stderr=subprocess.STDOUT,
        env=environment,
        # Out of our process group, the guard survives a signal to all of it, and tidies up.
        start_new_session=True,
    )


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]
