"""Starting a program so that neither it nor any that it starts outlives this process."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pitchfit.servers import guard

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Process:
    _guard: subprocess.Popen[bytes]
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
) -> Iterator[Process]:
    """Run `command`, without a shell, for the length of the block.

    Args:
        command: With none, there is just the folder, which is removed even after a kill.
        cwd: Where it runs. By default a temporary folder, so give it absolute paths.
        grace: Seconds between the request to stop and the kill.
        variables: Added to its environment.
    """
    environment = dict(os.environ)
    if path := environment.get("PYTHONPATH"):
        parts = (str(Path(part).absolute()) for part in path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(parts)
    with tempfile.TemporaryDirectory(prefix="pitchfit-", ignore_cleanup_errors=True) as folder:
        settings = [folder, str(cwd or folder), str(grace)]
        with Path(folder, "output.txt").open("wb") as output:
            started = subprocess.Popen(
                [sys.executable, "-I", "-S", guard.__file__, *settings, *command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=environment | dict(variables or {}),
                # Out of our process group, the guard survives a signal to all of it, and tidies up.
                start_new_session=True,
            )
        # Leaving this closes the pipe, and waits.
        with started:
            yield Process(started, Path(folder))


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]
