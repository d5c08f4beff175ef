"""From logs to a folder of tables, streamed, and reading only the files that are new."""

import hashlib
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from filelock import FileLock

from pitchfit import files
from pitchfit.documents import Document, Provenance
from pitchfit.errors import PitchfitError
from pitchfit.logs.fingerprint import once_each
from pitchfit.logs.log import SCHEMAS
from pitchfit.logs.manifest import Entry, Manifest
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.inputs import Input, Progress, find_inputs, nothing_readable, run_jobs
from pitchfit.logs.store import assemble, check_destination, part_path, write_parts

CACHE = ".pitchfit-cache"


class Cached(Document):
    """What one file gave."""

    kind: str = "cached-log"
    entries: tuple[Entry, ...] = ()
    failures: tuple[str, ...] = ()
    sizes: dict[str, int] = {}
    """Of its parts, by file name."""


def ingest(
    paths: Iterable[Path | str],
    folder: Path,
    options: ReadOptions,
    csv: bool = False,
    cache_folder: Path | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Manifest:
    """Make `folder` hold the tables of just these logs. It fails only if none can be read."""
    inputs, failures = find_inputs(paths, skip=folder)
    storage = "csv" if csv else "parquet"
    check_destination(folder)
    outputs = {(folder / f"{kind}.{storage}").resolve() for kind in SCHEMAS}
    if clash := next((file.path for file in inputs if file.path.resolve() in outputs), None):
        raise PitchfitError(f"{clash}: the tables would overwrite it; choose another --out")
    store = (cache_folder or folder / CACHE).absolute()
    made = [place for place in (store, *store.parents) if not place.exists()]
    files.write_text(store / ".gitignore", "*\n")
    with FileLock(store / ".lock"):
        stems = {file.name: store / _key(file, options) for file in inputs}
        results = {file.name: _recall(stems[file.name]) for file in inputs}
        new = [file for file in inputs if results[file.name] is None]
        read = run_jobs(partial(_read, stems=stems, options=options), new, scheduler, progress)
        results.update(zip((file.name for file in new), read, strict=True))

        found = []
        for name, cached in results.items():
            assert cached is not None
            failures += cached.failures
            found += [(entry, _stem(stems[name], i)) for i, entry in enumerate(cached.entries)]
        entries, duplicates = once_each((entry.fingerprint, entry) for entry, _ in found)
        manifest = Manifest(
            storage="csv" if csv else "parquet",
            logs=tuple(entries),
            failures=tuple(failures),
            duplicates=tuple(duplicates),
            provenance=Provenance(
                inputs={entry.name: entry.sha256 for entry in entries},
                parameters=options.model_dump(exclude_none=True),
            ),
        )
        if entries:
            parts = {id(entry): stem for entry, stem in found}
            assemble(manifest, [parts[id(entry)] for entry in entries], folder)
            _prune(store, {stem.name for stem in stems.values()})
    if not entries:
        _remove_unused(store, made)
        raise nothing_readable(failures)
    return manifest


def _stem(file_stem: Path, index: int) -> Path:
    return file_stem.with_name(f"{file_stem.name}.{index}")


def _key(file: Input, options: ReadOptions) -> str:
    """Changes with the file, its name, the options or the readers, and reads none of the file."""
    states = []
    for path in sorted(file.path.iterdir()) if file.path.is_dir() else [file.path]:
        if path.exists():
            status = path.stat()
            states.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    described = (file.name, states, options.model_dump_json(), _readers_digest())
    return hashlib.sha256(repr(described).encode()).hexdigest()[:32]


@cache
def _readers_digest() -> str:
    modules = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()


def _recall(stem: Path) -> Cached | None:
    try:
        cached = Cached.load(stem.with_suffix(".json"))
        intact = all(stem.with_name(n).stat().st_size == size for n, size in cached.sizes.items())
    except (PitchfitError, OSError):
        return None
    return cached if intact else None


def _read(file: Input, stems: dict[str, Path], options: ReadOptions) -> Cached:
    entries: list[Entry] = []
    failures, sizes = [], {}
    for reading in file.readings(options):
        if isinstance(reading, str):
            failures.append(reading)
            continue
        stem = _stem(stems[file.name], len(entries))
        entries.append(write_parts(reading, stem))
        for part in (part_path(stem, kind) for kind in SCHEMAS):
            sizes[part.name] = part.stat().st_size
    cached = Cached(entries=tuple(entries), failures=tuple(failures), sizes=sizes)
    # A failure can pass (a full disk, a locked file), so it is tried again.
    if entries and not any(failure.startswith("cannot ") for failure in failures):
        cached.save(stems[file.name].with_suffix(".json"))
    return cached


def _prune(store: Path, keys: set[str]) -> None:
    for path in store.iterdir():
        if path.name not in (".gitignore", ".lock") and path.name.split(".")[0] not in keys:
            path.unlink()


def _remove_unused(store: Path, made: list[Path]) -> None:
    """A run that read nothing leaves nothing."""
    if made:
        for name in (".gitignore", ".lock"):
            (store / name).unlink(missing_ok=True)
    for place in made:
        if not any(place.iterdir()):
            place.rmdir()
