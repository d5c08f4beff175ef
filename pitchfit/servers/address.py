"""Where a 3D server listens."""

from dataclasses import dataclass

from pitchfit.servers.process import Process


@dataclass(frozen=True)
class Address:
    host: str
    agent_port: int
    monitor_port: int
    """Also the trainer's."""


@dataclass(frozen=True)
class Server(Address):
    """One that this process started."""

    process: Process
