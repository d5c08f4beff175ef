"""Numbers and times as people and spreadsheets spell them."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np

from pitchfit.logs.formats.tracks.names import unit_of

MISSING = frozenset(
    {"", "-", "--", "—", "?", "na", "n/a", "nan", "-nan", "null", "none", "#n/a", "#nv", "<na>"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity", "#div/0!", "#value!", "#num!", "\\n"}
)
_FULL_WIDTH = {code + 0xFEE0: code for code in b"+,-.0123456789Ee"}
_SPELLING = _FULL_WIDTH | str.maketrans("\u2212\u2013\xa0\u202f\u2019", "--  '")
_PLAIN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?", re.ASCII)
_DURATION = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d*)?)", re.ASCII)
_WITH_UNIT = re.compile(r"(.{0,40}\d)\s?([^\W\d_]{1,12})")
_LONGEST = 64


def _tidy(cell: str) -> str:
    return cell.translate(_SPELLING).removeprefix("'").removeprefix('="').removesuffix('"').strip()


def is_number(cell: str) -> bool:
    cell = _tidy(cell)
    return len(cell) < _LONGEST and bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def split_unit(cell: str) -> tuple[str, str | None]:
    """The number and the unit of a cell such as `12 cm`. Any other cell comes back whole."""
    found = _WITH_UNIT.fullmatch(cell) if cell[-1:].isalpha() else None
    if found and is_number(found[1]) and (unit := unit_of(found[2])):
        return found[1], unit
    return cell, None


def is_ambiguous(cell: str) -> bool:
    """Whether its one mark could be a decimal or a thousands separator, as in 1,234."""
    cell = _tidy(cell)
    return is_number(cell) and bool(_PLAIN.fullmatch(cell) and _GROUPED.fullmatch(cell))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells show beyond doubt to be decimal."""
    marks = set()
    for cell in map(_tidy, filter(is_number, cells)):
        grouped, plain = _GROUPED.fullmatch(cell), _PLAIN.fullmatch(cell)
        if grouped and not plain:
            marks.add(grouped[2] or {",": ".", ".": ","}.get(grouped[1], ""))
        elif not grouped:
            marks.update(mark for mark in ".," if mark in cell)
    return marks - {""}


def parse_number(cell: str, marks: set[str]) -> float | None:
    """NaN for a missing value, and None for text. `marks` settles a cell such as 1,234."""
    cell = _tidy(cell)
    if cell.lower() in MISSING:
        return np.nan
    if len(cell) >= _LONGEST:
        return None
    plain = _PLAIN.fullmatch(cell)
    grouped = _GROUPED.fullmatch(cell)
    if grouped and not (plain and (not marks or grouped[1] in marks)):
        cell = cell.replace(grouped[1], "")
    elif not plain:
        return None
    return float(cell.replace(",", "."))


def parse_clock(cell: str) -> float | None:
    """Seconds from `1:02:03.5`, `02:03.5` or an ISO 8601 date and time."""
    if len(cell) < _LONGEST and (duration := _DURATION.fullmatch(cell)):
        hours, minutes, seconds = duration.groups()
        return 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if ":" in cell else None


def parse_column(cells: Sequence[str], table_marks: set[str]) -> tuple[np.ndarray, np.ndarray]:
    """The values, NaN where missing or not finite; and which cells are text instead."""
    text = np.zeros(len(cells), bool)
    values = None
    if "," not in table_marks and not any("_" in cell for cell in cells):
        try:
            values = np.array([cell or "nan" for cell in cells], float)
        except ValueError:
            values = None
    if values is None:
        marks = decimal_marks(cells) or table_marks
        parsed = [parse_number(cell, marks) for cell in cells]
        values, text = np.array(parsed, float), np.array([v is None for v in parsed], bool)
    return np.where(np.isfinite(values), values, np.nan), text
