"""Finding a table's header among title and unit rows, and reading its columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from pitchfit.logs.formats.tracks import layouts, numbers
from pitchfit.logs.formats.tracks.cells import FOREIGN, Row, read_rows
from pitchfit.logs.formats.tracks.names import (
    AXES,
    NOT_POSITIONS,
    PLACES,
    Meaning,
    meaning_of,
    unit_of,
)
from pitchfit.logs.sources.source import Source, Tally

_PREAMBLE_ROWS, _FOOTER_ROWS = 100, 10
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    source: Source
    above: list[Row]
    """Titles, markers' names and units."""
    header: Row | None
    body: list[Row]
    meanings: list[Meaning]
    marks: set[str]

    @property
    def lines(self) -> np.ndarray:
        return np.array([row.line for row in self.body])

    def name(self, column: int) -> str:
        return (self.header.cell(column)[:40] if self.header else "") or f"column {column + 1}"

    def texts(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.body]

    def numbers(self, column: int, clock: bool = False) -> np.ndarray:
        """NaN where a value is missing or not finite. Text is refused by its line."""
        cells = self.texts(column)
        values, text = numbers.parse_column(cells, self.marks)
        for index in np.flatnonzero(text):
            seconds = numbers.parse_clock(cells[index]) if clock else None
            if seconds is None:
                raise self.source.error(
                    f"{self.name(column)} is {cells[index][:40]!r}; it must be a number, or empty",
                    self.body[index].line,
                )
            values[index] = seconds
        doubtful = (c for c in cells[:1000] if numbers.is_ambiguous(c))
        if (cell := next(doubtful, None)) and not numbers.decimal_marks(cells[:1000]):
            value = numbers.parse_number(cell, self.marks)
            if value != float(cell.replace(",", ".").strip("'=\" ").replace("\u2212", "-")) or (
                "," in cell and not self.marks
            ):
                self.source.assumptions.append(
                    f"{cell} in {self.name(column)} is read as {value:g}"
                )
        return values


def read_table(source: Source, sheet: str | None) -> Table:
    rows = layouts.upright(source, read_rows(source, sheet))
    start, header = _find_header(rows)
    above = rows[: max(start - (header is not None), 0)]
    if header and above:
        header = _with_times(header, above[-1])
    if header:
        header = layouts.with_row_numbers(header, rows[start:])
        header = layouts.with_spanning_names(source, header, rows[start : start + _PREAMBLE_ROWS])
    named = [meaning_of(cell) for cell in header.cells] if header else []
    measured = {c for c, meaning in enumerate(named) if meaning.role in (*PLACES, "t")}
    in_cells = layouts.without_units(source, rows[start:], measured)
    preamble = rows[start : start + 2]
    units = next(filter(_is_units, [*preamble, *above[-1:]]), None)
    body = _body(source, rows[start:], header)
    if not body:
        if header and any(meaning_of(cell).role in AXES for cell in header.cells):
            raise source.error("it has a header but no rows of numbers")
        raise source.error(FOREIGN)
    width = max(len(row.cells) for row in [*body, *([header] if header else [])])
    if header and len(header.cells) < width:
        _check_overflow(source, header, body)
    meanings = named + [Meaning()] * (width - len(named))
    for column, unit in in_cells.items():
        meanings[column] = replace(meanings[column], unit=unit)
    if units:
        meanings = [
            replace(meaning, unit=meaning.unit or unit_of(units.cell(column)))
            for column, meaning in enumerate(meanings)
        ]
    sample = body[:: len(body) // 500 + 1]
    used = [column for column, meaning in enumerate(meanings) if meaning.role in (*PLACES, "t")]
    marks = numbers.decimal_marks(row.cell(c) for row in sample for c in used or range(width))
    return Table(source, above, header, body, _with_markers(meanings, above), marks)


def _numeric_cells(row: Row) -> int:
    return sum(map(numbers.is_number, row.cells))


def _find_header(rows: list[Row]) -> tuple[int, Row | None]:
    """Where the body starts, and the row of names before it."""

    def roles(row: Row) -> int:
        found = {meaning_of(cell).role for cell in row.cells[:500]} - {None}
        return len(found) if found & set(PLACES) and not _numeric_cells(row) else 0

    top = rows[:_PREAMBLE_ROWS]
    scores = list(map(roles, top))
    if any(scores):
        index = scores.index(max(scores))
        if max(scores) > 1 or len(top[index].cells) > 1 or len(rows[-1].cells) == 1:
            return index + 1, top[index]
    counts = Counter(filter(None, map(_numeric_cells, rows[: 2 * _PREAMBLE_ROWS])))
    usual = counts.most_common(1)[0][0] if counts else 1
    start = next((i for i, row in enumerate(top) if _numeric_cells(row) >= usual), len(rows))
    for index in range(start - 1, max(start - 3, -1), -1):
        row = rows[index]
        if (
            min(row.width, len(row.cells) + 2) >= usual
            and len(row.cells) > usual / 2
            and not _numeric_cells(row)
            and not _is_units(row)
        ):
            return index + 1, row
    return start, None


def _with_times(header: Row, above: Row) -> Row:
    """A .trc file names its frame and time a row above its axes."""
    cells = [
        above.cell(c) if not cell and meaning_of(above.cell(c)).role in ("t", "frame") else cell
        for c, cell in enumerate(header.cells)
    ]
    return replace(header, cells=cells)


def _is_units(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return not _numeric_cells(row) and 2 * sum(map(bool, map(unit_of, filled))) >= len(filled)


def _body(source: Source, rows: list[Row], header: Row | None) -> list[Row]:
    """Without notes, totals and repeats of the header."""
    body: list[Row] = []
    skipped = Tally("rows of text among the numbers are skipped")
    names_episodes = header is not None and meaning_of(header.cell(0)).role == "episode"
    firsts = Counter(row.cells[0] for row in rows if names_episodes)
    for row in rows:
        first = row.cells[0]
        if first.startswith("#"):
            summary = first.lower() not in numbers.MISSING and not (names_episodes and row.cell(1))
        else:
            summary = bool(_SUMMARY.fullmatch(first)) and firsts[first] < 2
        if not summary and any(map(numbers.is_number, row.cells)):
            body.append(row)
        elif body and not (header and row.cells == header.cells):
            skipped.add(row.line)
    if 2 * len(body) < len(rows) - _PREAMBLE_ROWS:
        return []
    for row in _footer(body, header):
        skipped.add(row.line)
        body.remove(row)
    skipped.report(source.warnings)
    return body


def _footer(body: list[Row], header: Row | None) -> list[Row]:
    """Sums below the table, such as `mean speed,1.3`: set apart or short, and led by words."""
    role = meaning_of(header.cell(0)).role if header else "t"
    if role not in (*PLACES, "t", "frame") or len(body) < 2 * _FOOTER_ROWS:
        return []
    last = next((n for n in reversed(range(len(body))) if body[n].cells[0][-1:].isdigit()), 0)
    rows = body[last + 1 :]
    is_apart = bool(rows) and rows[0].line - body[last].line > body[1].line - body[0].line
    is_short = all(len(row.cells) < len(body[last].cells) for row in rows)
    is_worded = any(row.cells[0][:1].isalpha() for row in rows)
    return rows if len(rows) <= _FOOTER_ROWS and is_worded and (is_apart or is_short) else []


def _check_overflow(source: Source, header: Row, body: list[Row]) -> None:
    """Numbers beyond the header's end are stray cells, unless the columns may have slipped."""
    # A spreadsheet pads every row to the longest, and so does a header that ends in separators.
    end = int(min(header.width, 1e9))
    over = [row for row in body if any(map(numbers.is_number, row.cells[end:]))]
    has_fractions = any("." in cell for row in body[:_PREAMBLE_ROWS] for cell in row.cells)
    for row in over:
        if not any(meaning_of(cell).role for cell in header.cells):
            raise source.error(FOREIGN)
        # Decimal commas split numbers, and a first column may lack its heading.
        is_whole = not any(mark in cell for cell in row.cells for mark in ".,")
        is_split = is_whole and all(row.cells) and (has_fractions or 2 * len(over) > len(body))
        if is_split or (len(over) == len(body) and row.cells[0].isdigit()):
            raise source.error(
                f"it has {len(row.cells)} cells under {len(header.cells)} names; name every "
                "column, and with decimal commas separate by semicolons",
                row.line,
            )
    if any(len(row.cells) > len(header.cells) for row in over):
        source.assumptions.append("cells under no name are not used")


def _with_markers(meanings: list[Meaning], above: list[Row]) -> list[Meaning]:
    """Where X, Y and Z repeat, or are numbered, a row above them names each marker."""
    firsts = [column for column, m in enumerate(meanings) if m.role == "x" and m.marker.isdigit()]
    for row in above[-1:] if len(firsts) > 1 else ():
        names = {meanings[column].marker: row.cell(column) for column in firsts}
        if len(set(names.values()) - {""}) == len(firsts):
            return [replace(m, marker=names.get(m.marker, m.marker)) for m in meanings]
    repeats = Counter(m.role for m in meanings if m.role in AXES and not m.marker)
    if max(repeats.values(), default=0) < 2:
        return meanings
    meanings = list(meanings)
    for row in above:
        for column, cell in enumerate(row.cells[: len(meanings)]):
            if cell.lower() in NOT_POSITIONS and len(cell) > 1:
                meanings[column] = Meaning()
    groups: list[list[int]] = []
    for column, meaning in enumerate(meanings):
        if meaning.role in AXES and not meaning.marker:
            if not groups or meaning.role in {meanings[c].role for c in groups[-1]}:
                groups.append([])
            groups[-1].append(column)
    labels = [f"#{number}" for number in range(1, len(groups) + 1)]
    # A title has numbers in it, and Motive gives each body an ID as well as a name.
    for row in sorted(
        above, key=lambda row: ("Name" not in row.cells[:2], _numeric_cells(row) > 0)
    ):
        named = [row.cell(group[0]) or row.cell(max(group[0] - 1, 0)) for group in groups]
        if all(named) and len(set(named)) == len(groups):
            labels = named
            break
    for label, group in zip(labels, groups, strict=True):
        for column in group:
            meanings[column] = replace(meanings[column], marker=label)
    return meanings
