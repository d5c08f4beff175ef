"""What the commands that tune share: their workers, and what an interruption leaves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit import files
from pitchfit.cli.console import err, progress
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.gait.config import TuningRound
    from pitchfit.workers import Workers

WorkerCount = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Local processes. By default, one a core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", envvar="PITCHFIT_SCHEDULER", help="Use this Dask scheduler's workers."
    ),
]


def check_tuning(out: Path, workers: int | None, scheduler: str | None) -> None:
    if workers and scheduler:
        raise PitchfitError("give --workers or --scheduler (PITCHFIT_SCHEDULER), not both")
    if out.is_dir():
        raise PitchfitError(f"--out {out} is a folder; name a file, such as {out / 'tuned.json'}")
    files.check_folder(out.parent)


@contextmanager
def resumable(
    out: Path, workers: int | None, scheduler: str | None
) -> Iterator[tuple["Workers", Callable[[str], None], Path]]:
    """The workers, a function that shows progress, and the folder for the checkpoints of `out`."""
    from pitchfit.workers import workers as start_workers

    checkpoints = out.with_name(f"{out.name}.checkpoints")
    try:
        with start_workers(workers, scheduler) as run, progress() as say:
            yield run, say, checkpoints
    except KeyboardInterrupt:
        err.print(f"stopped; the same command resumes from {checkpoints}")
        raise typer.Exit(130) from None


def print_rounds(rounds: Sequence["TuningRound"]) -> None:
    for each in rounds:
        before, after = each.start_score, each.winner_score
        kept = "the winner is kept" if each.improved else "not clearly better, so the start is kept"
        print(
            f"{each.name}: on unseen seeds, cost {before['cost']:.3f} -> {after['cost']:.3f}, "
            f"falls {before['falls']:.0%} -> {after['falls']:.0%}: {kept}"
        )
