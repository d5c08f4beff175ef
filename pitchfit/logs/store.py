"""A folder of tables: `ball`, `robots` and perhaps `sightings`, and a manifest."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.logs.fingerprint import Fingerprint
from pitchfit.logs.log import SCHEMAS, Log, Reading, described
from pitchfit.logs.manifest import MANIFEST, Entry, Manifest, manifest_of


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
    folder = Path(folder)
    mend = "run `pitchfit ingest` again"
    if not (folder / MANIFEST).is_file():
        raise PitchfitError(f"{folder}: it holds no tables; `pitchfit ingest` writes them")
    manifest = Manifest.load(folder / MANIFEST)
    if manifest.storage == "csv":
        raise PitchfitError(f"{folder}: its tables are CSV; {mend}, without --csv")
    rows: list[dict[str, Any]] = [{} for _ in manifest.logs]
    for kind, schema in SCHEMAS.items():
        path, counts = folder / f"{kind}.parquet", [e.rows.get(kind, 0) for e in manifest.logs]
        try:
            whole = pq.ParquetFile(path).read() if any(counts) else schema.empty_table()
        except (OSError, pa.ArrowException) as error:
            raise PitchfitError(f"{path}: it is missing or damaged; {mend}") from error
        if len(whole) != sum(counts) or whole.column_names != schema.names:
            raise PitchfitError(f"{path}: it does not match {MANIFEST}; {mend}")
        for tables, count in zip(rows, counts, strict=True):
            tables[kind], whole = whole.slice(0, count).to_pandas(), whole.slice(count)
    return [
        Log(**described(entry), **tables) for entry, tables in zip(manifest.logs, rows, strict=True)
    ]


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


def _row_groups(parts: Sequence[Path]) -> Iterable[pa.Table]:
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
    from pyarrow import csv

    with path.open("wb") as stream:
        stream.write(",".join(SCHEMAS[kind].names).encode() + b"\n")
        for rows in _row_groups(parts):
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
