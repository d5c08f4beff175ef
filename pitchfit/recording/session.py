"""Recording a plan's launches on whichever kind of server answers at an address."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.recording.following import Outcome
from pitchfit.recording.kicker import Kicker
from pitchfit.recording.launcher import Launcher
from pitchfit.recording.output import recording_to
from pitchfit.recording.reposition import RepositionRule
from pitchfit.servers import usarsim
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.servers.rcsssmj.trainer import Trainer

Say = Callable[[str], object]
USUAL_PORTS = "usually 60001 for rcsssmj, 3200 for SimSpark and 3000 for USARSim"


@dataclass(frozen=True)
class Plan:
    launches: int = 48
    seed: int = 0
    top_speed: float | None = None
    """In m/s; None suits it to the field. USARSim has only its Speed settings."""
    usarsim_rule: RepositionRule = field(default_factory=RepositionRule)
    """A USARSim server does not state its field, so this says where the frontiers are."""
    z_down: bool = True
    timeout: float = 20.0

    def __post_init__(self) -> None:
        if self.top_speed is not None and not 0.5 <= self.top_speed <= 50:
            raise PitchfitError(f"the top speed is {self.top_speed:g}; it must be 0.5 to 50 m/s")
        usarsim.check_timeout(self.timeout)


def record_launches(
    path: Path,
    plan: Plan,
    address: tuple[str, int] | None = None,
    say: Say = lambda step: None,
    warn: Say = lambda message: None,
) -> list[Outcome]:
    """Record into the log `path`. Without an address, on an rcsssmj server started for this."""
    with recording_to(path) as recording, ExitStack() as stack:
        if address is None:
            say("starting rcsssmj")
            server = stack.enter_context(local_server())
            address = server.host, server.monitor_port
        connected = stack.enter_context(usarsim.dial(*address, plan.timeout))
        name = "the server at {}:{}".format(*address)
        launch = _kick if _is_usarsim(connected, name) else _launch
        for outcome in launch(connected, name, plan, recording.log.write, warn):
            recording.outcomes.append(outcome)
            # A launch that is made again has a row of its own.
            done = min(len(recording.outcomes), plan.launches)
            say(f"launch {done} of {plan.launches}: {outcome.asked['kind']}, {outcome.ending}")
    return recording.outcomes


def _is_usarsim(connected: socket.socket, name: str) -> bool:
    """Every server speaks first: USARSim with `NFO`, and the others with a length."""
    try:
        return connected.recv(1, socket.MSG_PEEK) == b"N"
    except TimeoutError as error:
        raise PitchfitError(
            f"{name} sent nothing; give its monitor port rather than the agents', {USUAL_PORTS}"
        ) from error
    except OSError as error:
        raise PitchfitError(f"lost the connection to {name}") from error


def _launch(
    connected: socket.socket, name: str, plan: Plan, capture: Callable[[bytes], object], warn: Say
) -> Iterator[Outcome]:
    launcher = Launcher(Trainer(connected, name, plan.timeout), capture, plan.timeout)
    if launcher.watcher.has_robots:
        warn("there are robots on the field; the fit leaves out the stretches that pass near one")
    return launcher.record(plan.launches, plan.seed, plan.top_speed)


def _kick(
    connected: socket.socket, name: str, plan: Plan, capture: Callable[[bytes], object], warn: Say
) -> Iterator[Outcome]:
    if plan.top_speed is not None:
        warn("USARSim kicks only at its own Speed settings, so the top speed is not used")
    connection = usarsim.Connection(connected, name, plan.timeout, capture)
    return Kicker(connection, plan.usarsim_rule, plan.z_down).record(plan.launches, plan.seed)
