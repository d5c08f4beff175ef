"""`pitchfit ingest`"""

import atexit
import gc
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli import console
from pitchfit.cli.reading import LogPaths, Reader, remark, with_reader


def register(app: typer.Typer) -> None:
    @app.command()
    @with_reader
    def ingest(
        paths: LogPaths,
        out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the tables.")],
        reader: Reader,
        csv: Annotated[bool, typer.Option("--csv", help="Write CSV instead of Parquet.")] = False,
    ) -> None:
        """Turn logs into `ball` and `robots` tables, a row a frame."""
        _spare_the_collector()
        from rich.table import Column, Table

        from pitchfit.logs.ingest import ingest

        with console.progress() as step:
            manifest = ingest(
                paths, out, reader.options, csv, scheduler=reader.scheduler, progress=step
            )
        remark(manifest.logs, manifest.failures, manifest.duplicates)
        counts = (Column(name, justify="right") for name in ("ball rows", "robot rows"))
        summary = Table(Column("log", overflow="fold"), "format", *counts, box=None, pad_edge=False)
        for log in manifest.logs:
            summary.add_row(log.name, log.format, str(log.rows["ball"]), str(log.rows["robots"]))
        console.out.print(summary)
        ending = manifest.storage
        console.out.print(f"wrote ball.{ending} and robots.{ending} in {out}", soft_wrap=True)


def _spare_the_collector() -> None:
    """Walking the libraries' objects, while importing and at exit, was a fifth of a large run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
