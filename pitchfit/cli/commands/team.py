"""`pitchfit team` and `pitchfit match`: play soccer with exported configs."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.console import err, progress, stoppable
from pitchfit.cli.playing import check_seconds, load_kit, play_soccer, shirts
from pitchfit.errors import PitchfitError

LOG, UNFINISHED_LOG = "match.log.gz", "unfinished.log.gz"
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
    out: Annotated[Path, typer.Option(help="The folder for the log and the report.")] = Path(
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
    names: Annotated[
        tuple[str, str], typer.Option(metavar="LEFT RIGHT", help="The teams' names in the log.")
    ] = ("Left", "Right"),
    viewer_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Let viewers watch on this port, in real time."),
    ] = None,
) -> None:
    """Play a short match on a local rcssservermj; save its log, the result and a report."""
    from pitchfit import files
    from pitchfit.agent.soccer.rcsssmj import PITCHES
    from pitchfit.servers.rcsssmj.protocol import check_team_name

    check_seconds(seconds)
    if field not in PITCHES:
        raise PitchfitError(f"--field is {field!r}; it must be {' or '.join(PITCHES)}")
    if len(configs := dict(zip(names, (left, right or left), strict=True))) < 2:
        raise PitchfitError("--names must be two different names")
    chosen, kits = shirts(players, numbers, 3), {}
    for name, path in configs.items():
        check_team_name(name)
        kits[name] = load_kit(path)
        if (server := kits[name].walk.server) != "rcsssmj":
            raise PitchfitError(f"{path}: this config is for {server}; matches run on rcsssmj")

    from pitchfit.cli.analysing import write_analysis
    from pitchfit.documents import Provenance
    from pitchfit.evaluation.matches.analysis import analyse
    from pitchfit.evaluation.play.match import play_match
    from pitchfit.logs import read_log
    from pitchfit.report.match import configs_section, match_picture

    played = Provenance(
        inputs={str(path): files.sha256(path) for path in configs.values()},
        parameters={"configs": {name: str(path) for name, path in configs.items()}},
    )
    files.check_folder(out)
    if viewer_port:
        err.print(f"viewers can connect to 127.0.0.1:{viewer_port} once the teams are joining")
    with stoppable(), _kept_log(out) as plain, progress() as say:
        result = play_match(kits, chosen, seconds, field, plain, say, viewer_port)
    result.model_copy(update={"provenance": played}).save(out / "match.json")
    print(result.score)
    log = read_log(out / LOG)
    files.write_bytes(out / "match.png", match_picture(log, result).content)
    with progress() as say:
        analysis = analyse([log], kits[names[0]].ball, say)
    write_analysis(analysis, out, [configs_section(played)])
    print(f"wrote {LOG}, match.json, match.png, events.csv, teams.json and report.html in {out}")


@contextmanager
def _kept_log(out: Path) -> Iterator[Path]:
    """A path for the server's log, which is packed into `out` however the match ends."""
    from pitchfit import files

    def pack(name: str) -> None:
        with (
            files.atomic_path(out / name) as packed,
            plain.open("rb") as source,
            gzip.open(packed, "wb", 3) as stream,
        ):
            shutil.copyfileobj(source, stream)

    with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder:
        plain = Path(folder, "log")
        try:
            yield plain
        except BaseException:
            # Under another name, so that an earlier match's files stay whole.
            if plain.exists() and plain.stat().st_size:
                pack(UNFINISHED_LOG)
                kept = out / UNFINISHED_LOG
                err.print(f"the match ended early; `pitchfit analyse` reads its log, {kept}")
            raise
        pack(LOG)
