"""Bringing the ways in which people lay a table out to one: a column a quantity, bare numbers."""

from itertools import zip_longest

from pitchfit.logs.formats.tracks.cells import Row
from pitchfit.logs.formats.tracks.names import PLACES, meaning_of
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
