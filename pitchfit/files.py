"""Writing files atomically, and reading and hashing them with errors that name the cause."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pitchfit.errors import PitchfitError

# What our users' tools write, the likeliest first. Left to choose freely, the library misread 108
# of 136 short Western files, and 20 of 184 in UTF-8.
_ENCODING_RANKS = {
    **{"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "latin_1": 2},
    **{"utf_16_le": 3, "utf_16_be": 3},
}
_MOST_MESS = 3.5
"""On the library's scale, a table with many symbols reaches 3, and misread UTF-16 reaches 4."""


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block ends without an error."""
    # The suffix is kept because writers choose their format by it.
    temporary = path.parent / f".tmp-{uuid.uuid4().hex[:12]}{path.suffix}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    except (FileExistsError, NotADirectoryError) as error:
        raise PitchfitError(f"cannot write {path}: a file is where its folder should be") from error
    except OSError as error:
        raise PitchfitError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PitchfitError(f"cannot read {path}: {error.strerror}") from error


def encoding(content: bytes) -> str:
    """The codec of `content`, with which decoding and encoding give the same bytes again.

    A byte-order mark stays in the text, as U+FEFF.
    """
    from charset_normalizer import from_bytes

    matches = from_bytes(
        content,
        threshold=_MOST_MESS,
        cp_isolation=list(_ENCODING_RANKS),
        preemptive_behaviour=False,
    )
    names = (name for match in matches for name in match.could_be_from_charset)
    name = min(names, key=_ENCODING_RANKS.__getitem__, default="latin_1")
    byte_order = "_le" if content.startswith(b"\xff") else "_be"
    return name + byte_order if name in ("utf_16", "utf_32") else name


def decode(content: bytes) -> str:
    """Text, however an editor or a spreadsheet saved it."""
    return content.decode(encoding(content), errors="replace").removeprefix("\ufeff")


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_folder(folder: Path) -> None:
    """Refuse a place that cannot become a folder, before long work is spent on its content."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise PitchfitError(f"cannot write into {folder}: {nearest} is a file, not a folder")
    if not os.access(nearest, os.W_OK):
        raise PitchfitError(f"cannot write into {folder}: permission denied")
