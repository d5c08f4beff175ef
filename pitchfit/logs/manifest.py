"""What a folder of tables holds, beside its rows."""

from pathlib import Path
from typing import Literal

from pitchfit.documents import Document, Record
from pitchfit.errors import PitchfitError
from pitchfit.logs.log import Call

MANIFEST = "manifest.json"


class Entry(Record):
    """A `Log` without its rows, which follow those of the entry before it in each table."""

    name: str
    sha256: str
    format: str
    server: str | None
    ball_radius: float | None
    header: dict[str, float]
    warnings: tuple[str, ...]
    assumptions: tuple[str, ...]
    noisy: bool
    run_names: tuple[str, ...]
    calls: tuple[Call, ...] = ()
    rows: dict[str, int]
    fingerprint: str
    """Equal for logs with the same rows, however they were named, saved or packed."""


class Manifest(Document):
    kind: str = "tables"
    storage: Literal["parquet", "csv"] = "parquet"
    logs: tuple[Entry, ...] = ()
    failures: tuple[str, ...] = ()
    duplicates: tuple[str, ...] = ()


def manifest_of(folder: Path) -> Manifest | None:
    try:
        return Manifest.load(folder / MANIFEST)
    except PitchfitError:
        return None
