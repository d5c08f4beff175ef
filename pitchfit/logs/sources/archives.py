"""From a stored file to the logs inside it. Members are streamed, and never written to disk."""

import hashlib
import io
import lzma
import shutil
import tarfile
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pitchfit.errors import PitchfitError
from pitchfit.logs.sources import limits
from pitchfit.logs.sources.compression import (
    CHUNK_BYTES,
    Budget,
    Chunks,
    codec_of,
    decompressed,
    peek,
    read_ahead,
)
from pitchfit.logs.sources.source import Source

Found = Generator[Source | PitchfitError, None, None]
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, RuntimeError, OverflowError),
)


def is_clutter(name: str) -> bool:
    """What file managers and editors leave beside a user's files."""
    return any(
        (part.startswith((".", "~$")) and part != "..")
        or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")
        for part in PurePosixPath(name).parts
    )


def sources(path: Path, name: str) -> Found:
    """Each log in the file, or why it cannot be opened. Read one before taking the next."""
    with ExitStack() as stack:
        try:
            if path.exists() and not path.is_file():
                raise PitchfitError(f"{path}: not a regular file; save it as one first")
            stream = stack.enter_context(path.open("rb"))
            budget = Budget(path.stat().st_size)
            # Hashing is slower than parsing, so it has a thread of its own.
            abandoned = threading.Event()
            digest = stack.enter_context(ThreadPoolExecutor(1)).submit(_hash_file, path, abandoned)
            stack.callback(abandoned.set)
            yield from _unwrap(name, _chunks(stream, name), digest.result, budget, 0, stream)
        except OSError as error:
            yield PitchfitError(f"cannot read {path}: {error.strerror}")
        except PitchfitError as error:
            yield error


def _hash_file(path: Path, abandoned: threading.Event) -> str:
    # Large pieces, because each one waits for the interpreter's lock.
    digest, buffer = hashlib.sha256(), memoryview(bytearray(min(2**25, path.stat().st_size + 1)))
    with path.open("rb", buffering=0) as stream:
        while not abandoned.is_set() and (size := stream.readinto(buffer)):
            digest.update(buffer[:size])
    return digest.hexdigest()


def _chunks(stream: IO[bytes], name: str) -> Chunks:
    try:
        yield from iter(partial(stream.read, CHUNK_BYTES), b"")
    except _DAMAGE as error:
        raise PitchfitError(f"{name}: it is damaged or cut off ({error}); copy it again") from error


def _unwrap(
    name: str,
    chunks: Chunks,
    digest: Callable[[], str],
    budget: Budget,
    depth: int,
    seekable: IO[bytes] | None = None,
) -> Found:
    warnings: list[str] = []
    head, chunks = peek(chunks, 512)
    with ExitStack() as stack:
        while (codec := codec_of(head)) and depth <= limits.WRAPPERS:
            depth, seekable = depth + 1, None
            chunks = budget.spend(decompressed(chunks, codec, name, warnings), name)
            head, chunks = peek(stack.enter_context(closing(read_ahead(chunks))), 512)
        if depth > limits.WRAPPERS:
            raise PitchfitError(
                f"{name}: it is packed over {limits.WRAPPERS} layers deep; unpack it first"
            )
        if head[257:262] == b"ustar":
            yield from _members(name, _tar_members(_Stream(chunks)), budget, depth)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            if seekable is None:
                seekable = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(_Stream(chunks), seekable)
            if _is_workbook(seekable):
                seekable.seek(0)
                yield Source(name, _chunks(seekable, name), digest, warnings)
            else:
                yield from _members(name, _zip_members(name, seekable), budget, depth)
        else:
            if depth == 0:
                chunks = stack.enter_context(closing(read_ahead(chunks)))
            yield Source(name, chunks, digest, warnings)


Members = Iterator[tuple[str, Callable[[], Any]]]


def _members(archive: str, members: Members, budget: Budget, depth: int) -> Found:
    names: set[str] = set()
    try:
        for count, (member, open_member) in enumerate(members):
            _check_count(archive, count + 1)
            if is_clutter(member):
                continue
            name = f"{archive}/{printable(member).removeprefix('./')}"
            name += f" ({count + 1})" if name in names else ""
            names.add(name)
            try:
                digest = hashlib.sha256()
                content = read_ahead(budget.spend(_chunks(open_member(), name), name))
                with closing(content):
                    chunks = _hashed(content, digest.update)
                    yield from _unwrap(name, chunks, digest.hexdigest, budget, depth + 1)
            except PitchfitError as error:
                yield error
            except (zipfile.BadZipFile, RuntimeError) as error:
                cause = "it needs a password" if "password" in str(error) else error
                yield PitchfitError(f"{name}: {cause}; unpack the archive first")
            if budget.exhausted:
                return
    except _DAMAGE as error:
        raise PitchfitError(
            f"{archive}: the archive is damaged or cut off ({error}); copy it again"
        ) from error
    if not names:
        raise PitchfitError(f"{archive}: the archive holds no files")


def printable(name: str) -> str:
    """A file's name without bytes that are no text, or that would steer a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _hashed(chunks: Chunks, update: Callable[[bytes], None]) -> Chunks:
    for chunk in chunks:
        update(chunk)
        yield chunk


def _tar_members(stream: Any) -> Members:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as archive:
        for member in archive:
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)


def _check_count(archive: str, count: int) -> None:
    if count > limits.MEMBERS:
        raise PitchfitError(f"{archive}: it has over {limits.MEMBERS} files; split it")


def _zip_members(name: str, stream: IO[bytes]) -> Members:
    with zipfile.ZipFile(stream) as archive:
        _check_count(name, sum(not member.is_dir() for member in archive.infolist()))
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.filename.endswith("/"):
                yield member.filename, partial(archive.open, member)


def _is_workbook(stream: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(stream) as archive:
            return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))
    except _DAMAGE:
        return False


class _Stream(io.RawIOBase):
    """Chunks as a file."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        while not self._rest:
            if (chunk := next(self._chunks, None)) is None:
                return 0
            self._rest = memoryview(chunk)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
