"""`pitchfit record` and `pitchfit record-agent`: make the logs that fitting needs."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.cli.commands.usarsim import Ini, Scale, ZDown, section_of
from pitchfit.cli.console import err, progress, stoppable, warn
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.recording.following import Outcome

_EARLY_ENDINGS = {
    "out": "neared the field's edge",
    "interrupted": "were interrupted by the server",
    "unfinished": "never came to rest",
}


def register(app: typer.Typer) -> None:
    app.command()(record)
    app.command()(record_agent)


def record(
    out: Annotated[
        Path, typer.Option(help="The log to write (.xz compresses it), or a folder for it.")
    ] = Path(),
    launches: Annotated[int, typer.Option(min=1, max=10_000, help="How many to record.")] = 48,
    seed: Annotated[int, typer.Option(min=0, help="Each seed is another set of launches.")] = 0,
    host: Annotated[str | None, typer.Option(help="With --port; loopback if not given.")] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=65535,
            help="Join the server at this monitor or USARSim port. Without it, rcsssmj is started.",
        ),
    ] = None,
    top_speed: Annotated[
        float | None, typer.Option(help="Of the fastest roll, in m/s; else it suits the field.")
    ] = None,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for the server.")] = 20,
    ini: Ini = None,
    units_per_metre: Scale = 250,
    z_down: ZDown = True,
) -> None:
    """Record rolls, chips, lobs and drops in all directions, or USARSim's kicks, to fit a ball."""
    from pitchfit.recording.output import launches_path
    from pitchfit.recording.session import USUAL_PORTS, Plan, record_launches

    if host is not None and port is None:
        raise PitchfitError(f"--host needs --port: {USUAL_PORTS}")
    plan = Plan(launches, seed, top_speed, section_of(ini).rule(units_per_metre), z_down, timeout)
    path = out / f"ball_{seed}.log.xz" if out.is_dir() or not out.suffix else out
    address = None if port is None else (host or "127.0.0.1", port)
    with stoppable(), progress() as say:
        outcomes = record_launches(path, plan, address, say, warn)
    _summarise(outcomes)
    print(path, launches_path(path), sep="\n")


def _summarise(outcomes: list["Outcome"]) -> None:
    endings: Counter[str] = Counter(outcome.ending for outcome in outcomes)
    for ending, what in _EARLY_ENDINGS.items():
        if count := endings[ending]:
            slower = ending == "out" and outcomes[0].asked["kind"] != "kick"
            warn(
                f"{count} of {len(outcomes)} launches {what}, and show no resting point"
                + ("; a lower --top-speed keeps them in" if slower else "")
            )


def record_agent(
    out: Annotated[
        Path, typer.Option(help="The log to write (.xz compresses it), or a folder for it.")
    ] = Path(),
    listen: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="PORT",
            help="Record your own agent, which joins this loopback port as if it were the server.",
        ),
    ] = None,
    host: Annotated[str | None, typer.Option(help="With --port; loopback if not given.")] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help="The server's port for agents. Without it, one is started."
        ),
    ] = None,
    robot: Annotated[str, typer.Option(metavar="T1|K1", help="For the routine.")] = "T1",
    seconds: Annotated[
        float | None, typer.Option(help="20 for the routine; your agent, until it leaves.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Each seed is another routine.")] = 0,
) -> None:
    """Record an rcsssmj agent's senses and commands, to identify the robot."""
    from pitchfit import files
    from pitchfit.cli.playing import check_seconds
    from pitchfit.recording.agents import record_routine, record_through_proxy
    from pitchfit.servers.rcsssmj.launch import local_server

    check_seconds(seconds)
    if host is not None and port is None:
        raise PitchfitError("--host needs --port, which is usually 60000")
    if port and listen == port and host in (None, "127.0.0.1", "localhost"):
        raise PitchfitError("--listen and --port are the same; the proxy needs a port of its own")
    path = out / f"robot_{seed}.agent.log.xz" if out.is_dir() or not out.suffix else out
    files.check_folder(path.parent)
    with stoppable(), ExitStack() as stack:
        address = host or "127.0.0.1", port or stack.enter_context(local_server()).agent_port
        if listen is None:
            say = stack.enter_context(progress())
            logs = {path: record_routine(path, address, robot, seconds or 20, seed, say)}
        else:
            logs = record_through_proxy(path, address, listen, seconds, err.print)
    if not logs:
        raise PitchfitError("no agent joined, so nothing was recorded")
    for each, length in logs.items():
        if length < 10:
            warn(f"{each} holds only {length:.1f} s; ten or more let some be held out")
        print(each)
