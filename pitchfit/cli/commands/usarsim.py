"""`pitchfit usarsim`: the remote ball, its ini section, its calibration and a stand-in server."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit import files, gamebots
from pitchfit.cli.console import err, warn
from pitchfit.cli.reading import LogPaths, Reader, with_reader
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.servers.usarsim import Ball
    from pitchfit.usarsim.ini import BallSection

Ini = Annotated[
    Path | None, typer.Option(help="The server's USARBot.ini; without it, the manual's defaults.")
]
Scale = Annotated[float, typer.Option(help="Unreal units in a metre.")]
ZDown = Annotated[bool, typer.Option("--z-down/--z-up", help="Which way z points on the wire.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Control and calibrate USARSim's soccer ball.")
    for command in (ball, ini, calibrate, serve):
        group.command()(command)
    app.add_typer(group, name="usarsim")


def section_of(path: Path | None) -> "BallSection":
    """The settings that `--ini` names. The wrong file must not pass for the manual's defaults."""
    from pitchfit.usarsim.ini import BallSection, absent_keys, read_section

    if path is None:
        return BallSection()
    if len(absent_keys(path)) == len(BallSection.model_fields):
        warn(f"{path} sets nothing under [{gamebots.BALL_CLASS}], so the manual's defaults hold")
    return read_section(path)


def ball(
    host: Annotated[str, typer.Option(help="The server's address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="The server's port.")] = 3000,
    location: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Place it here: metres, usually Z=-0.04.")
    ] = None,
    kick: Annotated[
        str | None, typer.Option(metavar="Y|B", help="Kick it to the yellow or the blue goal.")
    ] = None,
    speed: Annotated[float | None, typer.Option(help="The kick's setting, from 1 to 3.")] = None,
    name: Annotated[str, typer.Option(help="The ball's name; '' sends none.")] = "SB",
    watch: Annotated[
        float,
        typer.Option(help="Keep the ball for this many seconds, or inf, and print its poses."),
    ] = 0,
    z_down: ZDown = True,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for the server.")] = 5,
) -> None:
    """Spawn the ball in the middle of the field, then place it and kick it."""
    from pitchfit.servers import usarsim

    commands = []
    if location is not None:
        commands.append(usarsim.place_command(_three_numbers(location, "--location")))
    if kick is not None:
        commands.append(usarsim.kick_command(kick, speed))
    elif speed is not None:
        raise PitchfitError("--speed needs a kick; add --kick Y or --kick B")
    if not watch >= 0:
        raise PitchfitError(f"--watch is {watch:g}; it must be 0 or more seconds")
    with usarsim.Client(host, port, timeout) as client:
        spawned = client.spawn_ball(name or None, gamebots.flip_z(usarsim.CENTRE, not z_down))
        for command in commands:
            spawned.connection.send(command)
        if watch:
            _print_poses(spawned, watch)
        else:
            err.print("Sent. The ball goes when this connection closes; --watch SECONDS keeps it.")


def _print_poses(spawned: "Ball", seconds: float) -> None:
    from pitchfit.servers.usarsim import NoReplyError

    print("t,x,y,z")
    end, first = time.monotonic() + seconds, None
    with suppress(KeyboardInterrupt):
        while (left := end - time.monotonic()) > 0:
            spawned.connection.timeout = min(left, 1.0)
            # A ball need not report its pose, and is kept all the same.
            with suppress(NoReplyError):
                pose = spawned.next_pose()
                print("" if pose.time is None else pose.time, *pose.location, sep=",", flush=True)
                if pose.time is not None:
                    first = pose.time if first is None else first
                    if pose.time - first >= seconds:
                        return


def ini(
    path: Annotated[Path, typer.Argument(metavar="USARBot.ini")],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change this value in the file."),
    ] = None,
    units_per_metre: Scale = 250,
) -> None:
    """Print the ball's auto-reposition settings, or change some and leave every other byte."""
    from pitchfit.usarsim.ini import (
        BallSection,
        absent_keys,
        parse_assignment,
        read_section,
        write_section,
    )

    BallSection().rule(units_per_metre)  # A bad scale must stop us before the file changes.
    if assignments:
        write_section(path, dict(map(parse_assignment, assignments)))
    section = read_section(path)
    if absent := absent_keys(path):
        err.print(f"{path} does not set {', '.join(absent)}, so the manual's defaults are shown")
    still_speed = section.rule(units_per_metre).still_speed
    print(section.text(), end="")
    print(f"; still below Vt = {still_speed * units_per_metre:.4g} uu/s = {still_speed:.4g} m/s")


@with_reader
def calibrate(
    paths: LogPaths,
    reader: Reader,
    out: Annotated[Path, typer.Option(help="For usarsim.json, USARBot.ini and report.html.")],
    ini: Ini = None,
    units_per_metre: Scale = 250,
    rest_distance: Annotated[
        float, typer.Option(help="A ball with more metres than this to go is still rolling.")
    ] = 0.01,
    shortest_wait: Annotated[
        float, typer.Option(help="Seconds that a placed ball must stay, to be kicked.")
    ] = 0.5,
    whole_numbers: Annotated[
        bool, typer.Option("--whole-numbers", help="Write no decimals into the ini file.")
    ] = False,
) -> None:
    """Measure the drag and each Speed's launch speed, and set the reposition timers to suit."""
    from pitchfit.documents import parse
    from pitchfit.report.page import render
    from pitchfit.report.usarsim import describe, usarsim_section
    from pitchfit.usarsim import calibration
    from pitchfit.usarsim.timers import TimerSettings

    options = {
        "rest_distance": rest_distance,
        "shortest_wait": shortest_wait,
        "whole_numbers": whole_numbers,
    }
    settings = parse(TimerSettings, options, "the options")
    exported = out / "USARBot.ini"
    base = ini or (exported if exported.exists() else None)
    before = section_of(base)
    logs = reader.read(paths)
    found = calibration.calibrate(logs, before, units_per_metre, settings)
    found.save(out / "usarsim.json")
    found.export_ini(exported, base)
    page = render("USARSim calibration", [usarsim_section(found, logs)])
    files.write_text(out / "report.html", page)
    if not before.enableReposition:
        warn(f"{exported} has enableReposition=False, so its timers do nothing")
    if found.final_drag.value is None:
        warn(f"the tolerance is unchecked on a slow ball: {found.final_drag.reason}")
    if found.stand_in:
        print("; measured on pitchfit's stand-in, not on USARSim")
    for name, estimate in found.measurements().items():
        print(f"; {name}: {describe(estimate)}")
    print(found.section.text(), end="")


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 3000,
    drag: Annotated[float, typer.Option(help="The share of its speed lost, per second.")] = 0.7,
    kick_speeds: Annotated[
        str, typer.Option(metavar="V1,V2,V3", help="In m/s, at Speed 1, 2 and 3.")
    ] = "0.7,1.3,2.1",
    ini: Ini = None,
    units_per_metre: Scale = 250,
    z_down: ZDown = True,
    lockstep: Annotated[
        bool, typer.Option("--lockstep", help="Run as fast as pitchfit's client asks for poses.")
    ] = False,
) -> None:
    """Run a stand-in for USARSim on loopback: the ball's protocol over MuJoCo physics."""
    from pitchfit.documents import parse
    from pitchfit.usarsim.stand_in import HOST, StandInServer
    from pitchfit.usarsim.stand_in_ball import StandInSettings

    options = {
        "drag": drag,
        "kick_speeds": _three_numbers(kick_speeds, "--kick-speeds"),
        "units_per_metre": units_per_metre,
        "z_down": z_down,
    }
    settings = parse(StandInSettings, options, "the stand-in's options")
    with StandInServer(settings, section_of(ini), port, lockstep, warn) as server:
        print(f"USARSim stand-in listening on {HOST}:{server.port}", flush=True)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _three_numbers(text: str, option: str) -> gamebots.Vector:
    if (numbers := gamebots.vector(text)) is None:
        raise PitchfitError(f"{option} is {text!r}; it must be three numbers between commas")
    return numbers
