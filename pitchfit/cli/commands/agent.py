"""`pitchfit agent`: join a server with an exported config."""

import math
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.cli.console import err, warn
from pitchfit.cli.playing import play_soccer
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.gait.config import WalkConfig


def register(app: typer.Typer) -> None:
    app.command()(agent)


def agent(
    config: Annotated[Path, typer.Argument(help="An exported agent.json, or a tuned walk's file.")],
    host: Annotated[str, typer.Option(help="The server's address.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Its port for agents: 60000, or 3100 for SimSpark."),
    ] = None,
    team: Annotated[str, typer.Option(help="The team's name.")] = "pitchfit",
    unum: Annotated[int, typer.Option(min=1, max=99, help="The shirt's number.")] = 1,
    walk: Annotated[
        str | None,
        typer.Option(
            metavar="VX,VY,WZ",
            help="Only walk: forward and left in m/s, and turning left in rad/s.",
        ),
    ] = None,
    beam: Annotated[
        str | None,
        typer.Option(metavar="X,Y,HEADING", help="Start there (m, m, rad), if before kick-off."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="Leave after this long, by the server's clock.")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Walk the episodes of this file instead, and leave.")
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(help="Write the torso's pose, a row a cycle, to this CSV file.")
    ] = None,
) -> None:
    """Join an rcssservermj or a SimSpark, and walk."""
    import numpy as np

    from pitchfit.agent import walking
    from pitchfit.gait.episodes import FALLEN_HEIGHT, Plan, Trace, save_traces
    from pitchfit.platforms import platform_of
    from pitchfit.servers.rcsssmj.protocol import check_team_name

    if plan and (walk, beam, seconds) != (None, None, None):
        raise PitchfitError("a plan says it all; leave out --walk, --beam and --seconds")
    if seconds is not None and not 0 < seconds < 1e9:
        raise PitchfitError(f"--seconds is {seconds:g}; it must be above 0 and below 1e9")
    wanted = _three_numbers("0,0,0" if walk is None else walk, "--walk", "1.0,0,0.5")
    start = None if beam is None else _three_numbers(beam, "--beam", "-10,5,0")
    check_team_name(team)
    if walk is None and plan is None:
        if beam or trace:
            raise PitchfitError("--beam and --trace go with --walk; a player takes its own place")
        play_soccer(config, host, port, team, [unum], seconds)
        return
    gait = _load_walk(config)
    port = port or platform_of(gait).agent_port
    episodes = Plan.load(plan).episodes if plan else ()
    if any(episode.pushes for episode in episodes):
        raise PitchfitError(f"{plan}: a real server cannot push a robot; remove `pushes`")
    if (possible := gait.limits.clamp(wanted)) != wanted:
        warn(f"{walk} is more than this gait can do; walking at {_text(possible)}")

    poses: list[np.ndarray] = []
    traces, started = [], 0.0
    try:
        with walking.join(gait, host, port, team, unum) as body:
            err.print(f"{gait.robot.name} number {unum} of {team} has joined {host}:{port}")
            for number, episode in enumerate(episodes):
                traces.append(walking.walk_episode(body, gait, episode))
                if traces[-1].fell:
                    warn(f"the robot fell {traces[-1].seconds:.1f} s into episode {number}")
            if not plan:
                if start:
                    walking.beam(body, *start)
                cycles = None if seconds is None else math.ceil(seconds / gait.cycle)
                for pose in islice(walking.walk(body, gait, wanted, warn), cycles):
                    if trace:
                        started = started if poses else body.time
                        poses.append(pose)
    finally:
        if poses:
            fell = poses[-1][2] <= FALLEN_HEIGHT * gait.robot.standing_height
            traces.append(Trace(gait.cycle, np.array(poses), fell, started))
        if trace and traces:
            save_traces(traces, trace)


def _load_walk(path: Path) -> "WalkConfig":
    from pitchfit.agent.config import AgentConfig
    from pitchfit.documents import read_json_object
    from pitchfit.gait.config import WalkFile

    if read_json_object(path).get("kind") == "walk":
        return WalkFile.load(path).walk
    config = AgentConfig.load(path)
    if config.walk is None:
        raise PitchfitError(
            f"{path}: this config, of {config.profile}, has no walk for a robot of rcssservermj; "
            "use one such as models/rcsssmj-t1/agent.json"
        )
    return config.walk


def _three_numbers(text: str, option: str, example: str) -> tuple[float, float, float]:
    try:
        first, second, third = map(float, text.split(","))
        if all(map(math.isfinite, (first, second, third))):
            return first, second, third
    except ValueError:
        pass
    raise PitchfitError(f"{option} is {text!r}; it must be three numbers, such as {example}")


def _text(velocity: tuple[float, float, float]) -> str:
    return ",".join(f"{value:.3g}" for value in velocity)
