"""A private `rcssservermj` on loopback."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.servers.address import Server
from pitchfit.servers.process import LOOPBACK, Process, free_ports, guarded

START_SECONDS = 90
ATTEMPTS = 3
STOCK_PROGRAM: tuple[str, ...] = (sys.executable, "-m", "rcsssmj")


@contextmanager
def local_server(
    *,
    log: Path | None = None,
    field: str = "fifa",
    realtime: bool = False,
    options: Sequence[str] = (),
    program: Sequence[str] = STOCK_PROGRAM,
) -> Iterator[Server]:
    """The server, on free ports, until the block or this process ends.

    Unless `realtime`, it waits for every agent each cycle and otherwise runs as fast as it can.
    It appends to `log`, which is complete once the block has ended.
    """
    arguments = ["--no-render", "--field", field, "--realtime" if realtime else "--no-realtime"]
    arguments += ["--logfile", str(log.absolute())] if log else []
    for attempt in range(1, ATTEMPTS + 1):
        agent_port, monitor_port = free_ports(2)
        address = ["--host", LOOPBACK, "--aport", str(agent_port), "--mport", str(monitor_port)]
        with guarded([*program, *address, *arguments, *options]) as process:
            if _has_started(process):
                yield Server(LOOPBACK, agent_port, monitor_port, process)
                return
            # Another program can take a port between our finding it and the server's binding it.
            if attempt == ATTEMPTS or "in use" not in process.output():
                raise PitchfitError(f"rcssservermj did not start: {process.last_words()}")


def _has_started(process: Process) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while process.exit_code is None and time.monotonic() < deadline:
        if "simulation update loop" in process.output():
            # The server fails on an agent that joins before its first step.
            time.sleep(0.1)
            return True
        time.sleep(0.02)
    return False
