"""From delimited text, a workbook or Parquet to rows of cells as text."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.tracks.numbers import is_number, split_unit
from pitchfit.logs.sources import limits
from pitchfit.logs.sources.source import Source

FOREIGN = (
    "not a log or a table that pitchfit knows; it reads SimSpark, rcsssmj, agent, USARSim, "
    ".rpl3d and .rcg logs, and tables with a time and positions"
)
_SAMPLE_LINES = 200
_EMPTY_CELL = 0.05
"""What an empty cell at a row's end counts for: a workbook pads rows up to a formatted one."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """Stripped, and without the blank ones at the end."""
    width: float = math.inf
    """With them. In a workbook a row has no end."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(source: Source, sheet: str | None) -> list[Row]:
    """The rows that are not blank."""
    if source.head.startswith((b"PAR1", b"PK\x03\x04")):
        content = io.BytesIO(source.content())
        parquet = source.head.startswith(b"PAR1")
        try:
            return _parquet(source, content) if parquet else _workbook(source, content, sheet)
        except PitchfitError:
            raise
        except Exception as error:  # Their libraries raise a dozen kinds on a damaged file.
            kind = "Parquet file" if parquet else ".xlsx workbook"
            raise source.error(f"not a whole {kind}; save it again as one, or as CSV") from error
    if re.match(rb'\s*(\[\s*)?\{\s*"|\s*<[?!a-z]', source.head):
        raise source.error(f"{FOREIGN}, but not as JSON, XML or HTML")
    if b"\0" in source.head.rstrip(b"\0") or not re.search(rb"\d|,|;", source.head):
        raise source.error(FOREIGN)
    text = files.decode(b"".join(_within_limit(source))).rstrip("\0\x1a")
    return _rows(source, _delimited(source, text), ending=True)


def _within_limit(source: Source) -> Iterator[memoryview]:
    size = cells = 0
    for block in source.blocks():
        size, text = size + len(block), bytes(block)
        _check_size(source, size)
        # Commas may be decimal, so they count only where nothing else separates.
        lines = text.count(b"\n")
        counts = (text.count(separator) for separator in (b"\t", b";", b"|", b","))
        cells += 2 * lines + (
            next((n for n in counts if n > lines / 2), 0) or len(text.split()) - lines
        )
        _check_cells(source, cells)
        yield block


def _check_cells(source: Source, count: float) -> None:
    if count > limits.TABLE_CELLS:
        raise source.error(f"it has over {limits.TABLE_CELLS:,} cells, the limit; split it")


def _check_size(source: Source, size: int) -> None:
    if size > limits.TABLE_BYTES:
        raise source.error(
            f"not a known log, and over {limits.describe(limits.TABLE_BYTES)}, the limit for a "
            "table; split it"
        )


def _rows(
    source: Source, numbered: Iterable[tuple[int, Sequence[Any]]], ending: bool = False
) -> list[Row]:
    rows, count = [], 0.0
    for line, values in numbered:
        end = len(values) - values.count(None)
        if end < len(values) and values[end:].count(None) < len(values) - end:
            end = len(values)
        count += end + 1 + _EMPTY_CELL * (len(values) - end)
        _check_cells(source, count)
        texts = ("" if value is None else str(value) for value in values[:end])
        cells = [text.replace("\xa0", " ").strip(" \t\r\n\ufeff\u200b") for text in texts]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells, len(values) if ending else math.inf))
    return rows


def _delimited(source: Source, text: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None).readlines()
    stated = re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0] if lines else "", re.IGNORECASE)
    sample = [line for line in lines[:: len(lines) // _SAMPLE_LINES + 1] if len(line) < 2**16]
    separator = stated[1] if stated else _separator(sample)
    try:
        yield from _split(lines, separator, strict=True)
    except csv.Error as error:
        raise source.error(
            f"{FOREIGN} (as a table, it has a quote that is never closed or a huge cell)"
        ) from error


def _split(lines: list[str], separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        # A unit in brackets belongs to the name before it.
        lines = [
            re.sub(r"(?<=\w) (?=[(\[])", "", " ".join(line.lstrip("#% ").split())) for line in lines
        ]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if strict and reader.line_num - line > 20:
            raise csv.Error
        yield line, cells
        line = reader.line_num + 1


def _separator(sample: list[str]) -> str:
    """Commas and spaces also occur inside numbers and names, so any other separator wins."""

    def numeric_share(separator: str) -> float:
        try:
            rows = [cells for _, cells in _split(sample, separator, strict=False)]
        except csv.Error:
            return 0
        filled = sum(bool(cell.strip()) for cells in rows for cell in cells)
        split = (split_unit(cell)[0] for cells in rows if len(cells) > 1 for cell in cells)
        return sum(map(is_number, split)) / max(filled, 1)

    filled = [line for line in sample if line.strip()]
    for separator in "\t;|":
        if 2 * sum(separator in line.strip() for line in filled) > len(filled) and (
            numeric_share(separator) >= numeric_share(",") / 2
        ):
            return separator
    return max(", ", key=numeric_share)


def _parquet(source: Source, content: io.BytesIO) -> list[Row]:
    import pyarrow.parquet as pq

    stored = pq.ParquetFile(content)
    described = stored.metadata
    _check_cells(source, described.num_rows * described.num_columns)
    groups = map(described.row_group, range(described.num_row_groups))
    _check_size(source, sum(group.total_byte_size for group in groups))
    table = stored.read()
    values = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return _rows(source, enumerate([table.column_names, *values], 1))


def _workbook(source: Source, content: io.BytesIO, sheet: str | None) -> list[Row]:
    import openpyxl

    with zipfile.ZipFile(content) as archive:
        _check_size(source, sum(member.file_size for member in archive.infolist()))
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        names = [each.title for each in book.worksheets]
        if sheet is not None and sheet not in names:
            raise source.error(f"it has no sheet {sheet!r}; --sheet takes {', '.join(names)}")
        sheets = {}
        for name in names if sheet is None else [sheet]:
            book[name].reset_dimensions()
            sheets[name] = _rows(source, enumerate(book[name].iter_rows(values_only=True), 1))
    tables = [
        name
        for name, rows in sheets.items()
        if sum(sum(map(is_number, row.cells)) > 1 for row in rows[:_SAMPLE_LINES]) > 1
    ]
    if len(tables) > 1:
        raise source.error(
            f"several sheets hold tables; choose one with --sheet: {', '.join(tables)}"
        )
    if tables and len(sheets) > 1:
        source.assumptions.append(f"the sheet {tables[0]!r} is read; --sheet chooses another")
    return sheets[tables[0] if tables else next(iter(sheets))]
