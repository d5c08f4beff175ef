"""`pitchfit predict`"""

import csv
import math
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli import console
from pitchfit.cli.stored import ConfigPath, ModelName, load_ball
from pitchfit.errors import PitchfitError

_BATCH = 500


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
    import numpy as np

    from pitchfit.ball.continuing import continue_tracks
    from pitchfit.logs.formats.tracks.episodes import read_arrays
    from pitchfit.workers import usable_cores

    typed = [each.strip() for each in at.split(",")]
    horizons = np.array([_seconds(each) for each in typed])
    fitted, episodes = load_ball(config, model), read_arrays(tracks)
    for name in (name for name, rows in episodes.items() if len(rows) < 2):
        raise PitchfitError(
            f"{tracks}, episode {name!r}: a velocity takes two frames or more, and three are better"
        )
    names, arrays = iter(episodes), list(episodes.values())
    batches = [arrays[first : first + _BATCH] for first in range(0, len(arrays), _BATCH)]
    rows, remarks = [["episode", "at", "x", "y", "z", "radius"]], defaultdict(list)
    with ThreadPoolExecutor(usable_cores()) as pool, console.progress() as say:
        for done in pool.map(lambda batch: continue_tracks(fitted, batch, horizons), batches):
            table = (np.dstack([done.places, done.radii]).round(6) + 0.0).tolist()
            for lines, remark, name in zip(table, done.remarks, names, strict=False):
                remarks[remark].append(name)
                for horizon, line in zip(typed, lines, strict=True):
                    rows.append(
                        [
                            _as_text(name),
                            horizon,
                            *("" if math.isnan(n) else f"{n:.6f}" for n in line),
                        ]
                    )
            if len(batches) > 1:
                say(f"predicted {(len(rows) - 1) // len(typed)} of {len(arrays)} episodes")
    for remark, (first, *others) in remarks.items():
        if remark:
            console.warn(f"episode {first!r}{f' and {len(others)} more' * bool(others)}: {remark}")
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
