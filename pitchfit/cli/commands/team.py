"""`pitchfit team` and `pitchfit match`: play soccer with exported configs."""

import gzip
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.console import progress
from pitchfit.cli.playing import check_seconds, load_kit, play_soccer, shirts
from pitchfit.errors import PitchfitError

Numbers = Annotated[
    str | None, typer.Option(metavar="1,2,7", help="The shirts, in place of --players.")
]


def register(app: typer.Typer) -> None:
    app.command()(team)
    app.command()(match)


def team(
    config: Annotated[Path, typer.Argument(help="An exported agent.json.")],
    host: Annotated[str, typer.Option(help="The server's address.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Its port for agents: 60000, or 3100 for SimSpark."),
    ] = None,
    team: Annotated[str, typer.Option(help="The team's name.")] = "pitchfit",
    players: Annotated[
        int | None,
        typer.Option(min=1, max=11, help="By default 11, or as many as the server's rules allow."),
    ] = None,
    numbers: Numbers = None,
    seconds: Annotated[
        float | None, typer.Option(help="Leave after this long, by the server's clock.")
    ] = None,
) -> None:
    """Join a server with a whole team, and play."""
    from pitchfit.servers.rcsssmj.protocol import check_team_name

    check_team_name(team)
    check_seconds(seconds)
    chosen = None if (players, numbers) == (None, None) else shirts(players, numbers, 11)
    play_soccer(config, host, port, team, chosen, seconds)


def match(
    left: Annotated[Path, typer.Argument(help="The agent.json of the team that kicks off.")],
    right: Annotated[
        Path | None, typer.Argument(help="The other team's. By default, the same.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for the log and the picture.")] = Path(
        "match"
    ),
    players: Annotated[
        int | None, typer.Option(min=1, max=11, help="A side; 3 by default.")
    ] = None,
    numbers: Numbers = None,
    seconds: Annotated[float, typer.Option(help="Of play, by the server's clock.")] = 60.0,
    field: Annotated[
        str, typer.Option(help="fifa7vs7 (55 x 36 m) or fifa (105 x 68).")
    ] = "fifa7vs7",
) -> None:
    """Play a short match on a local rcssservermj; save its log, a picture and the result."""
    from pitchfit import files
    from pitchfit.agent.soccer.rcsssmj import PITCHES

    check_seconds(seconds)
    if field not in PITCHES:
        raise PitchfitError(f"--field is {field!r}; it must be {' or '.join(PITCHES)}")
    chosen, kits = shirts(players, numbers, 3), {}
    for name, path in (("Left", left), ("Right", right or left)):
        kits[name] = load_kit(path)
        if (server := kits[name].walk.server) != "rcsssmj":
            raise PitchfitError(f"{path}: this config is for {server}; matches run on rcsssmj")

    from pitchfit.evaluation.play.match import play_match
    from pitchfit.logs import read_log
    from pitchfit.report.match import match_picture

    # Begun first, so that a folder that cannot be written is found before the match.
    with files.atomic_path(out / "match.log.gz") as packed, progress() as say:
        packed.touch()
        with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder:
            result = play_match(kits, chosen, seconds, field, Path(folder, "log"), say)
            with Path(folder, "log").open("rb") as plain, gzip.open(packed, "wb", 3) as stream:
                shutil.copyfileobj(plain, stream)
    result.save(out / "match.json")
    files.write_bytes(
        out / "match.png", match_picture(read_log(out / "match.log.gz"), result).content
    )
    print(result.score)
    print(f"wrote match.log.gz, match.png and match.json in {out}")
