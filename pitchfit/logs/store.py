"""A folder of tables: `ball`, `robots` and perhaps `sightings`, and a manifest."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.logs.fingerprint import Fingerprint
from pitchfit.logs.log import SCHEMAS, Description, Log, Part, Reading, described, with_rows
from pitchfit.logs.manifest import MANIFEST, Entry, Manifest, manifest_of

_MEND = "run `pitchfit ingest` again"


def save_tables(logs: Iterable[Log], folder: Path | str, csv: bool = False) -> None:
    """Write the rows of all `logs`, told apart by the `log` column."""
    with tempfile.TemporaryDirectory() as scratch:
        saved = [(Path(scratch, str(index)), Reading.of(log)) for index, log in enumerate(logs)]
        entries = [write_parts(reading, stem) for stem, reading in saved]
        manifest = Manifest(storage="csv" if csv else "parquet", logs=tuple(entries))
        assemble(manifest, [stem for stem, _ in saved], Path(folder))


def load_tables(folder: Path | str) -> list[Log]:
    """The logs that `pitchfit ingest` wrote as Parquet, in metres, seconds and radians.

    Args:
        folder: That command's `--out`.

    Example:
        >>> [log.name for log in load_tables("tables")]
    """
    return list(each_log(Path(folder)))


def each_log(folder: Path) -> Iterator[Log]:
    """As `load_tables`, with one log in memory at a time."""
    if not (folder / MANIFEST).is_file():
        raise PitchfitError(f"{folder}: it holds no tables; `pitchfit ingest` writes them")
    manifest = Manifest.load(folder / MANIFEST)
    if manifest.storage == "csv":
        raise PitchfitError(f"{folder}: its tables are CSV; {_MEND}, without --csv")
    tables = [
        _by_log(folder, kind, [entry.rows.get(kind, 0) for entry in manifest.logs])
        for kind in SCHEMAS
    ]
    for entry, *parts in zip(manifest.logs, *tables, strict=True):
        yield with_rows(Description(**described(entry)), parts)


def _by_log(folder: Path, kind: str, counts: Sequence[int]) -> Iterator[Part]:
    path, waiting = folder / f"{kind}.parquet", SCHEMAS[kind].empty_table()
    try:
        if any(counts):
            with pq.ParquetFile(path) as stored:
                shape = stored.metadata.num_rows, stored.schema_arrow.names
            if shape != (sum(counts), waiting.column_names):
                raise PitchfitError(f"{path}: it does not match {MANIFEST}; {_MEND}")
        groups = _row_groups([path])
        for count in counts:
            while len(waiting) < count:
                waiting = pa.concat_tables([waiting, next(groups).cast(waiting.schema)])
            yield kind, waiting.slice(0, count)
            waiting = waiting.slice(count)
    except (OSError, pa.ArrowException) as error:
        raise PitchfitError(f"{path}: it is missing or damaged; {_MEND}") from error


def part_path(stem: Path, kind: str) -> Path:
    return stem.with_name(f"{stem.name}.{kind}")


def write_parts(reading: Reading, stem: Path) -> Entry:
    """Stream one log's rows into a Parquet file a table, named after `stem`."""
    fingerprint = Fingerprint()
    with ExitStack() as stack:
        writers = {}
        for kind in SCHEMAS:
            path = stack.enter_context(files.atomic_path(part_path(stem, kind)))
            writers[kind] = stack.enter_context(_parquet_writer(path, kind))
        for kind, part in reading.parts:
            if len(part):
                fingerprint.add(kind, part)
                writers[kind].write_table(part)
    return Entry(**described(reading.log), rows=fingerprint.rows, fingerprint=fingerprint.text())


def check_destination(folder: Path) -> None:
    if (folder / MANIFEST).exists() and manifest_of(folder) is None:
        raise PitchfitError(
            f"{folder / MANIFEST} is not one that this pitchfit wrote; choose another folder"
        )


def assemble(manifest: Manifest, stems: Sequence[Path], folder: Path) -> None:
    """Join each log's parts. No file is replaced until all are written."""
    check_destination(folder)
    earlier = manifest_of(folder)
    kinds = _kinds(manifest)
    with ExitStack() as stack:
        written = stack.enter_context(files.atomic_path(folder / MANIFEST))
        manifest.save(written)
        for kind in kinds:
            path = stack.enter_context(files.atomic_path(folder / f"{kind}.{manifest.storage}"))
            parts = [part_path(stem, kind) for stem in stems]
            (_join_as_csv if manifest.storage == "csv" else _join)(parts, kind, path)
    if earlier and earlier.storage == manifest.storage:
        for kind in set(_kinds(earlier)) - set(kinds):
            (folder / f"{kind}.{earlier.storage}").unlink(missing_ok=True)


def _kinds(manifest: Manifest) -> list[str]:
    seen = any(entry.rows.get("sightings") for entry in manifest.logs)
    return [kind for kind in SCHEMAS if seen or kind != "sightings"]


def _parquet_writer(path: Path, kind: str) -> pq.ParquetWriter:
    repeating = [column.name for column in SCHEMAS[kind] if column.type != pa.float64()]
    return pq.ParquetWriter(path, SCHEMAS[kind], use_dictionary=repeating, write_statistics=False)


def _row_groups(parts: Sequence[Path]) -> Iterator[pa.Table]:
    for part in parts:
        with pq.ParquetFile(part) as stored:
            yield from map(stored.read_row_group, range(stored.num_row_groups))


def _join(parts: Sequence[Path], kind: str, path: Path) -> None:
    if len(parts) == 1:
        shutil.copyfile(parts[0], path)
        return
    with _parquet_writer(path, kind) as writer:
        for rows in _row_groups(parts):
            writer.write_table(rows)


def _join_as_csv(parts: Sequence[Path], kind: str, path: Path) -> None:
    write_csv(SCHEMAS[kind].names, _row_groups(parts), path)


def write_csv(names: Sequence[str], parts: Iterable[pa.Table], path: Path) -> None:
    from pyarrow import csv

    with path.open("wb") as stream:
        stream.write(",".join(names).encode() + b"\n")
        for rows in parts:
            csv.write_csv(_for_spreadsheets(rows), stream, csv.WriteOptions(include_header=False))


def _for_spreadsheets(rows: pa.Table) -> pa.Table:
    """NaN becomes an empty cell, and text that would run as a formula gets a leading quote."""
    from pyarrow import compute

    columns: dict[str, pa.ChunkedArray] = {}
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        if values.type == pa.string():
            values = compute.replace_substring_regex(values, r"^(\s*[=+\-@]|[\t\r])", r"'\1")
        elif values.type == pa.float64():
            values = compute.if_else(compute.is_nan(values), None, values)
        columns[name] = values
    return pa.table(columns)
