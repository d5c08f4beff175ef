"""`pitchfit adapt`"""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli import console, robots
from pitchfit.cli.reading import LogPaths
from pitchfit.cli.stored import ConfigPath
from pitchfit.cli.tables import print_table
from pitchfit.cli.tuning import Scheduler, WorkerCount, check_tuning, resumable
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(adapt)


def adapt(
    config: ConfigPath,
    paths: LogPaths,
    out: Annotated[Path, typer.Option(metavar="NEW.json", help="The new config.")],
    minutes: Annotated[float, typer.Option(help="About how long all of it may take.")] = 15.0,
    host: Annotated[str | None, typer.Option(help="With --port; loopback if not given.")] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65534, help="Confirm on the server that has this port for agents."),
    ] = None,
    monitor_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the next after --port.")
    ] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Identify the robot in agents' logs, and retune a config's walk and skills for it.

    Run it again after an interruption to resume."""
    from pitchfit.agent.config import AgentConfig
    from pitchfit.servers.address import Address
    from pitchfit.servers.framing import Connection
    from pitchfit.workflow.adaptation import adapt as adapted

    check_tuning(out, workers, scheduler)
    if not 0 < minutes <= 1e5:
        raise PitchfitError(f"--minutes is {minutes:g}; it must be above 0 and at most 100000")
    if not port and (host or monitor_port):
        raise PitchfitError("--host and --monitor-port need --port, which is usually 60000")
    start = AgentConfig.load(config)
    address = Address(host or "127.0.0.1", port, monitor_port or port + 1) if port else None
    if address:
        # Before the long work, so that a wrong address is reported at once. Not the monitor's
        # port: the server writes there, and can die if a client leaves meanwhile.
        Connection.open(address.host, address.agent_port).close()
    with resumable(out, workers, scheduler) as (run, say, _):
        result = adapted(
            start, paths, out, minutes, run, address or "private", say, robots.print_robot
        )
    for warning in result.warnings:
        console.warn(warning)
    if result.config is start:
        console.out.print(f"The physics is unchanged, so {out} is the same config.", soft_wrap=True)
        return
    assert start.walk and result.config.walk
    old, new = start.walk.limits, result.config.walk.limits
    units = {"forward": "m/s", "backward": "m/s", "sideways": "m/s", "turn": "rad/s"}
    rows = [
        [f"{name}, {unit}", *(f"{getattr(each, name):.2f}" for each in (old, new))]
        for name, unit in units.items()
    ]
    print_table(["limit", "before", "now"], rows)
    for section in result.sections[2:]:
        console.out.print(section.lead[0], soft_wrap=True)
    if not address:
        console.out.print("That was on the twin. Give --port to confirm on the real server.")
    console.out.print(f"wrote {out} and {out.with_suffix('.report.html')}", soft_wrap=True)
