"""A private `rcssserver3d`, which the user has built."""

import json
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.servers import address
from pitchfit.servers.process import LOOPBACK, Process, free_ports, guarded
from pitchfit.servers.simspark.monitor import Monitor

PROGRAM, SETTING = "rcssserver3d", "PITCHFIT_RCSSSERVER3D"
START_SECONDS = 60
ATTEMPTS = 3

# In place of the stock start-up script, which needs a display and runs in real time. The physics
# and the rules stay those of the user's installation. The threaded loop crashes under Ruby 3.
_SCRIPT = """\
$agentSyncMode = true
$threadedAgentControl = false
$serverMultiThreadedMode = false
$enableInternalMonitor = false
$recordLogfile = {log}
$monitorStep = {monitor_step}
sparkSetupServer()
run "scripts/materials.rb"
sparkResetLogging()
sparkLogErrorToCerr()
run "naosoccersim.rb"
{variables}"""
_HEAD = "rsg/agent/nao/naoneckhead.rsg"
_TRUTHS = re.compile(rb"\((setSense(?:MyPos|MyOrien|BallPos)) false\)")


@dataclass(frozen=True)
class Server(address.Server):
    monitor: Monitor
    """Frames come in, and the trainer's commands go out."""


def find_program() -> Path | None:
    """The program that the setting names, or else the one on PATH, if there is one."""
    named = os.environ.get(SETTING)
    found = shutil.which(Path(named).expanduser() if named else PROGRAM)
    if named and not found:
        raise PitchfitError(
            f"{SETTING} is {named}, which is not a program; give the path of {PROGRAM}, or unset it"
        )
    return Path(found).absolute() if found else None


def require_program() -> Path:
    if program := find_program():
        return program
    raise PitchfitError(
        f"this needs SimSpark, and {PROGRAM} is not on PATH; build it, and put it there or give "
        f"its path in {SETTING}"
    )


@contextmanager
def local_server(
    monitor_step: float = 0.04,
    log: Path | None = None,
    *,
    variables: Mapping[str, bool | int | float] | None = None,
    ground_truth: bool = False,
) -> Iterator[Server]:
    """The server on free ports, until the block or this process ends.

    It waits for every agent each cycle, and with none it runs as fast as it can. It sends a frame,
    and reads the trainer's commands, every `monitor_step` seconds. Its own log is in `log` once
    the block has ended. `variables` replace those of `naosoccersim.rb`, and with `ground_truth`
    each agent is told where it and the ball are. The installation itself is not changed.
    """
    program = require_program()
    with guarded([]) as scratch:
        script = scratch.folder / "start.rb"
        lines = (f"addSoccerVar('{k}', {json.dumps(v)})\n" for k, v in (variables or {}).items())
        script.write_text(
            _SCRIPT.format(
                monitor_step=float(monitor_step),
                log=str(bool(log)).lower(),
                variables="".join(lines),
            )
        )
        if ground_truth:
            # The server looks in its working directory first.
            head = files.read_bytes(program.resolve().parents[1] / "share" / PROGRAM / _HEAD)
            files.write_bytes(scratch.folder / _HEAD, _TRUTHS.sub(rb"(\1 true)", head))
        for attempt in range(1, ATTEMPTS + 1):
            agent_port, monitor_port = free_ports(2)
            command = [str(program), "--script-path", str(script)]
            command += ["--agent-port", str(agent_port), "--server-port", str(monitor_port)]
            with guarded(command, cwd=scratch.folder) as process:
                if monitor := _connect(process, monitor_port):
                    with monitor:
                        yield Server(LOOPBACK, agent_port, monitor_port, process, monitor)
                    if log:
                        shutil.copyfile(scratch.folder / "sparkmonitor.log", log)
                    return
                # Another program can take a port before the server has bound it.
                if attempt == ATTEMPTS or not _lost_port(process):
                    raise PitchfitError(f"{program} did not start: {process.last_words()}")


def _lost_port(process: Process) -> bool:
    return "failed to bind" in process.output()


def _connect(process: Process, port: int) -> Monitor | None:
    deadline = time.monotonic() + START_SECONDS
    while process.exit_code is None and time.monotonic() < deadline and not _lost_port(process):
        try:
            monitor = Monitor.open(LOOPBACK, port)
        except PitchfitError:
            time.sleep(0.02)
            continue
        if not _lost_port(process):
            return monitor
        monitor.close()
    return None
