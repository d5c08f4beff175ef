"""Bringing the ways in which people lay a table out to one: a column a quantity, bare numbers."""

from dataclasses import replace
from itertools import pairwise, zip_longest

from pitchfit.logs.formats.tracks.cells import Row
from pitchfit.logs.formats.tracks.names import AXES, PLACES, meaning_of
from pitchfit.logs.formats.tracks.numbers import is_number, split_unit
from pitchfit.logs.sources.source import Source

_FEW_ROWS = 12


def upright(source: Source, rows: list[Row]) -> list[Row]:
    """A table with a row a quantity, turned."""
    wide = [row for row in rows if len(row.cells) > 3] if len(rows) <= _FEW_ROWS else []
    roles = {meaning_of(row.cells[0]).role for row in wide}
    numeric = all(any(map(is_number, row.cells[1:])) for row in wide)
    if not (numeric and roles & {"t", "frame"} and roles & set(PLACES)):
        return rows
    source.assumptions.append("it has a row for each quantity, so its columns count as lines")
    columns = zip_longest(*(row.cells for row in wide), fillvalue="")
    return [Row(number, list(cells)) for number, cells in enumerate(columns, 1) if any(cells)]


def with_row_numbers(header: Row, body: list[Row]) -> Row:
    """R numbers its rows from 1, and leaves not even an empty cell above them."""
    counts = all(
        row.cells[0] == str(number) and len(row.cells) == len(header.cells) + 1
        for number, row in enumerate(body, 1)
    )
    if not (counts and body) or meaning_of(header.cells[0]).role == "frame":
        return header
    return replace(header, cells=["", *header.cells], width=header.width + 1)


def with_spanning_names(source: Source, header: Row, body: list[Row]) -> Row:
    """A name over two or three merged columns, as in `Player,,Ball,`, stands for its axes."""
    width = max((len(row.cells) for row in body), default=0)
    if any(meaning_of(cell).role in PLACES for cell in header.cells[:500]) or width > 500:
        return header
    cells = [header.cell(column) for column in range(width)]
    starts = [column for column, cell in enumerate(cells) if cell]
    for start, stop in pairwise([*starts, width]):
        if 2 <= stop - start <= len(AXES) and not meaning_of(cells[start]).role:
            cells[start:stop] = [f"{cells[start]} {axis}" for axis in AXES[: stop - start]]
    if all(cell == header.cell(column) for column, cell in enumerate(cells)):
        return header
    source.assumptions.append("a name over several columns is taken to head x, y and any z")
    return replace(header, cells=cells)


def without_units(source: Source, rows: list[Row], columns: set[int]) -> dict[int, str]:
    """Take the unit out of cells such as `12 cm` in `columns`, and return it by column."""
    units: dict[int, str] = {}
    for row in rows:
        for column in columns:
            cell = row.cell(column)
            number, unit = split_unit(cell)
            if unit:
                if units.setdefault(column, unit) != unit:
                    raise source.error(
                        f"{cell!r} is in {unit}, and cells above it in {units[column]}; "
                        "convert them to one unit",
                        row.line,
                    )
                row.cells[column] = number
    return units
