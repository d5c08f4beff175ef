"""Telling that two files hold the same log."""

import hashlib
import zlib
from collections.abc import Iterable
from typing import Protocol, TypeVar

import pyarrow as pa

from pitchfit.logs.log import COLUMNS

_COMPARED = ("t", "x", "y", "z", "qw", "distance")


class Fingerprint:
    """A digest of the times and places in a log, whatever the sizes of its parts."""

    def __init__(self) -> None:
        self.rows = dict.fromkeys(COLUMNS, 0)
        self._sums = {(kind, name): 0 for kind in COLUMNS for name in _COMPARED}

    def add(self, kind: str, part: pa.Table) -> None:
        self.rows[kind] += len(part)
        for name in set(_COMPARED) & set(part.column_names):
            for chunk in part[name].chunks if len(part) else ():
                values = chunk.buffers()[1].slice(8 * chunk.offset, 8 * len(chunk))
                self._sums[kind, name] = zlib.crc32(values, self._sums[kind, name])

    def text(self) -> str:
        return hashlib.sha256(repr((self.rows, self._sums)).encode()).hexdigest()[:32]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=_Named)


def once_each(logs: Iterable[tuple[str, Named]]) -> tuple[list[Named], list[str]]:
    """The first log with each fingerprint, and a note on each of the others."""
    first: dict[str, Named] = {}
    notes = []
    for fingerprint, log in logs:
        if fingerprint in first:
            notes.append(f"{log.name}: the same log as {first[fingerprint].name}; it counts once")
        else:
            first[fingerprint] = log
    return list(first.values()), notes
