"""`pitchfit predict`"""

import csv
import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.stored import ConfigPath, ModelName, load_ball
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(predict)


def predict(
    config: ConfigPath,
    tracks: Annotated[
        Path,
        typer.Argument(metavar="TRACKS.csv", help="episode,t,x,y,z[,qw,qx,qy,qz]", readable=False),
    ],
    at: Annotated[
        str, typer.Option(metavar="LIST", help="Seconds after an episode's last row, or rest.")
    ] = "1,2,rest",
    model: ModelName = None,
    radius: Annotated[
        bool, typer.Option("--radius", help="Add a column with each prediction's 95 % radius.")
    ] = False,
) -> None:
    """Continue each episode of a table, and print CSV: episode,at,x,y,z."""
    from pitchfit.ball.prediction import Ball
    from pitchfit.logs import read_tracks

    horizons = [(typed.strip(), _seconds(typed.strip())) for typed in at.split(",")]
    fitted = load_ball(config, model)
    rows = [["episode", "at", "x", "y", "z", "radius"]]
    for name, track in read_tracks(tracks).items():
        frames = track["t"], track[["x", "y", "z"]], track[["qw", "qx", "qy", "qz"]]
        try:
            ball = Ball.from_frames(fitted, *frames)
        except PitchfitError as error:
            raise PitchfitError(f"{tracks}, episode {name!r}: {error}") from error
        for typed, seconds in horizons:
            numbers = [*ball.at(seconds), ball.radius(seconds)]
            cells = ["" if n is None else f"{round(n, 6) + 0.0:.6f}" for n in numbers]
            rows.append([_as_text(name), typed, *cells])
    csv.writer(sys.stdout, lineterminator="\n").writerows(row[: 5 + radius] for row in rows)


def _seconds(typed: str) -> float:
    if typed.lower() == "rest":
        return math.inf
    if not (_is_number(typed) and float(typed) >= 0):
        raise PitchfitError(f"--at has {typed!r}; give seconds from 0, or rest, as in 1,2.5,rest")
    return float(typed)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    runs = name.startswith(("=", "+", "-", "@", "\t", "\r")) and not _is_number(name)
    return f"'{name}" if runs else name
