"""Reading many logs into memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pitchfit.logs.fingerprint import Fingerprint, once_each
from pitchfit.logs.log import Log, with_rows
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.inputs import Input, Progress, find_inputs, run_jobs


@dataclass(frozen=True)
class Batch:
    logs: list[Log]
    failures: list[str]
    """A message for each file that could not be read."""
    duplicates: list[str]
    """A note on each file that repeats another."""


def read_logs(
    paths: Iterable[Path | str] | Path | str,
    options: ReadOptions | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Batch:
    """Read many logs in parallel, as `read_log` reads one. A bad file does not stop the others.

    Args:
        paths: Files, archives and folders.
        options: The unit, up axis and the like, for tables of tracks that do not show them.
        scheduler: The address of a Dask scheduler, to read there.
        progress: Is told of each file that is done.

    Example:
        >>> batch = read_logs(["matches/"])
        >>> batch.logs, batch.failures
    """
    inputs, failures = find_inputs([paths] if isinstance(paths, Path | str) else paths)
    job = partial(_read, options=options or ReadOptions())
    results = [result for each in run_jobs(job, inputs, scheduler, progress) for result in each]
    logs, duplicates = once_each(result for result in results if not isinstance(result, str))
    return Batch(logs, failures + [r for r in results if isinstance(r, str)], duplicates)


def _read(file: Input, options: ReadOptions) -> list[tuple[str, Log] | str]:
    results: list[tuple[str, Log] | str] = []
    for reading in file.readings(options):
        if isinstance(reading, str):
            results.append(reading)
            continue
        parts, fingerprint = list(reading.parts), Fingerprint()
        for kind, part in parts:
            fingerprint.add(kind, part)
        results.append((fingerprint.text(), with_rows(reading.log, parts)))
    return results
