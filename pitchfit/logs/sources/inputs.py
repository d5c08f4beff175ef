"""From the paths that a user gives to named files, and running a job on each."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.recognition import read_source
from pitchfit.logs.log import SCHEMAS, Reading
from pitchfit.logs.manifest import MANIFEST, manifest_of
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources import limits
from pitchfit.logs.sources.archives import is_clutter, printable, sources
from pitchfit.logs.store import load_tables
from pitchfit.workers import workers

Progress = Callable[[str], None]
Result = TypeVar("Result")
_COMPANIONS = (".dvc", ".launches.csv")
"""What DVC and `pitchfit record` keep beside a log."""
_THREADS, _MOST_LISTED, _MOST_STEPS = 8, 20, 100


@dataclass(frozen=True)
class Input:
    """A file, or a folder of tables."""

    path: Path
    name: str

    def readings(self, options: ReadOptions) -> Iterator[Reading | str]:
        """Each log in it, or the message that says why one cannot be read."""
        if self.path.is_dir():
            try:
                yield from map(Reading.of, load_tables(self.path))
            except PitchfitError as error:
                yield str(error)
            return
        with closing(sources(self.path, self.name)) as found:
            failures = 0
            for source in found:
                try:
                    if isinstance(source, PitchfitError):
                        raise source
                    yield read_source(source, options)
                except PitchfitError as error:
                    if (failures := failures + 1) > limits.FAILURES:
                        yield (
                            f"{self.name}: over {limits.FAILURES} of its files cannot be read, so "
                            "the rest are not tried; pack the logs by themselves"
                        )
                        return
                    yield str(error)


def find_inputs(
    paths: Iterable[Path | str], skip: Path | None = None
) -> tuple[list[Input], list[str]]:
    """The files at or under `paths`, each once and with a name of its own; and what is amiss."""
    found: dict[str, tuple[Path, int]] = {}
    failures: list[str] = []
    for given in map(Path, paths):
        inside = list(_walk(given, skip, failures, set())) if given.is_dir() else [given]
        if not inside:
            failures.append(f"{given}: the folder holds no files")
        for path in inside:
            depth = max(len(path.parts) - len(given.parts), 1)
            found.setdefault(os.path.realpath(path), (path, depth))
    places = [path for path, _ in found.values()]
    names = _names([Path(os.path.abspath(p)) for p in places], [d for _, d in found.values()])  # noqa: PTH100
    return [Input(*named) for named in zip(places, names, strict=True)], failures


def _walk(folder: Path, skip: Path | None, failures: list[str], seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:
        return
    is_output = skip is not None and folder.resolve() == skip.resolve()
    seen.add(folder.resolve())
    written: tuple[str, ...] = ()
    if manifest := manifest_of(folder):
        written = (MANIFEST, *(f"{kind}.{manifest.storage}" for kind in SCHEMAS))
        if not is_output:
            yield folder if manifest.storage == "parquet" else folder / "ball.csv"
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        failures.append(f"cannot read {folder}: {error.strerror}")
        return
    for path in paths:
        if not (path.name in written or is_clutter(path.name) or path.name.endswith(_COMPANIONS)):
            yield from _walk(path, skip, failures, seen) if path.is_dir() else [path]


def _names(paths: list[Path], depths: list[int]) -> list[str]:
    """The last parts of each path, with as many more as tell it from the others."""
    while True:
        names = [
            printable("/".join(path.parts[1:][-depth:]))
            for path, depth in zip(paths, depths, strict=True)
        ]
        counts = Counter(names)
        clashes = [i for i, n in enumerate(names) if counts[n] > 1]
        growing = [i for i in clashes if depths[i] < len(paths[i].parts)]
        if not growing:
            return [f"{n} ({i + 1})" if counts[n] > 1 else n for i, n in enumerate(names)]
        for index in growing:
            depths[index] += 1


def run_jobs(
    job: Callable[[Input], Result],
    inputs: Sequence[Input],
    scheduler: str | None,
    progress: Progress | None,
) -> list[Result]:
    """Results in order: from threads, as the hot loops hold no lock, or from Dask's workers."""
    say = progress or (lambda step: None)
    if scheduler and inputs:
        say(f"reading on the Dask cluster at {scheduler}")
        with workers(scheduler=scheduler) as run:
            return run(job, [(Input(each.path.absolute(), each.name),) for each in inputs])
    pool = ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1))
    # One file is read in this thread, where Ctrl-C can stop it.
    results, done = (pool.map if len(inputs) > 1 else map)(job, inputs), []
    try:
        for number, current in enumerate(inputs, 1):
            if (number - 1) % (len(inputs) // _MOST_STEPS + 1) == 0:
                say(f"reading {current.name} ({number} of {len(inputs)})")
            done.append(next(results))
        return done
    finally:
        pool.shutdown(cancel_futures=True)


def nothing_readable(failures: Sequence[str]) -> PitchfitError:
    if len(failures) == 1:
        return PitchfitError(failures[0])
    return PitchfitError("\n  ".join(["no log can be read:", *abridged(failures)]))


def abridged(messages: Sequence[str]) -> list[str]:
    """The first few and the last, which may say why reading ended, and a count of the others."""
    if (more := len(messages) - _MOST_LISTED) < 2:
        return list(messages)
    return [*messages[: _MOST_LISTED - 1], f"{more} more like these", messages[-1]]
