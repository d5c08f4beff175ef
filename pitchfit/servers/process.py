"""Starting a program, in a temporary folder, so that it never outlives this process."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Process:
    _guard: subprocess.Popen[bytes]
    folder: Path

    @property
    def exit_code(self) -> int | None:
        return self._guard.poll()

    def wait(self, seconds: float | None = None) -> int:
        return self._guard.wait(seconds)

    def output(self) -> str:
        """What it has written so far, to either stream."""
        return (self.folder / "output.txt").read_text(errors="replace")

    def last_words(self) -> str:
        return (self.output().strip().splitlines() or ["it gave no reason"])[-1]


@contextmanager
def guarded(command: Sequence[str]) -> Iterator[Process]:
    """Run `command` for the length of the block. Give it absolute paths."""
    environment = dict(os.environ)
    if path := environment.get("PYTHONPATH"):
        parts = (str(Path(part).absolute()) for part in path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(parts)
    with tempfile.TemporaryDirectory(prefix="pitchfit-", ignore_cleanup_errors=True) as folder:
        script = Path(__file__).with_name("guard.py")
        with Path(folder, "output.txt").open("wb") as output:
            guard = subprocess.Popen(
                [sys.executable, "-I", "-S", str(script), folder, *command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=environment,
                # Out of our process group, the guard survives a signal to all of it, and tidies up.
                start_new_session=True,
            )
        # Leaving this closes the pipe, and waits.
        with guard:
            yield Process(guard, Path(folder))


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]
