"""A recording's two files: the log, and the CSV of its launches."""

import csv
import io
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.recording.following import Outcome


@dataclass
class Recording:
    log: IO[bytes]
    outcomes: list[Outcome]


def launches_path(log: Path) -> Path:
    """`ball.launches.csv` for `ball.log.xz`."""
    return with_ending(log, ".launches.csv")


@contextmanager
def recording_to(path: Path) -> Iterator[Recording]:
    """Write `path` (compressed if it ends in .xz) when the block ends.

    If the block fails, `path` is left alone and the launches so far go to a `.partial` log.
    """
    outcomes: list[Outcome] = []
    with files.atomic_path(path) as temporary:
        try:
            with _open(temporary) as log:
                yield Recording(log, outcomes)
        except (PitchfitError, KeyboardInterrupt) as error:
            if not outcomes:
                raise
            partial = with_ending(
                path, ".partial.log.xz" if path.suffix == ".xz" else ".partial.log"
            )
            temporary.replace(partial)
            _write_launches(launches_path(partial), outcomes)
            raise PitchfitError(
                f"{str(error) or 'interrupted'}. "
                f"The {len(outcomes)} launches so far are in {partial}"
            ) from error
    _write_launches(launches_path(path), outcomes)


@contextmanager
def log_to(path: Path) -> Iterator[IO[bytes]]:
    """Write `path` (compressed if it ends in .xz), if the block ends without an error."""
    with files.atomic_path(path) as temporary, _open(temporary) as log:
        yield log


def _open(path: Path) -> IO[bytes]:
    return lzma.open(path, "wb", preset=2) if path.suffix == ".xz" else path.open("wb")


def with_ending(log: Path, ending: str) -> Path:
    return log.with_name(log.name.removesuffix(".xz").removesuffix(".log") + ending)


def _write_launches(path: Path, outcomes: list[Outcome]) -> None:
    rows = [{"id": index, **outcome.row()} for index, outcome in enumerate(outcomes)]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0] if rows else ["id"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    files.write_text(path, text.getvalue())
