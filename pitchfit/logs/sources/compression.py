"""Decompressing a stream of chunks, recognised by content, with the limits on size."""

import bz2
import lzma
import queue
import re
import threading
import zlib
from collections.abc import Callable, Generator, Iterator
from itertools import chain
from typing import Any

from pitchfit.errors import PitchfitError
from pitchfit.logs.sources import limits

CHUNK_BYTES = 4 * 2**20
Chunks = Iterator[bytes]

_CODECS: dict[str, tuple[bytes, Callable[[], Any]]] = {
    "gzip": (rb"\x1f\x8b\x08", lambda: zlib.decompressobj(wbits=31)),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.BZ2Decompressor),
    "xz": (rb"\xfd7zXZ\x00", lambda: lzma.LZMADecompressor(memlimit=2**30)),
}


def peek(chunks: Chunks, size: int) -> tuple[bytes, Chunks]:
    """The first `size` bytes, and all the chunks again."""
    first = []
    count = 0
    for chunk in chunks:
        first.append(chunk)
        count += len(chunk)
        if count >= size:
            break
    joined = b"".join(first)
    return joined[:size], chain([joined], chunks)


def codec_of(head: bytes) -> str | None:
    return next((name for name, (magic, _) in _CODECS.items() if re.match(magic, head)), None)


def decompressed(chunks: Chunks, codec: str, name: str, warnings: list[str]) -> Chunks:
    """A stream that ends early gives what it has and a warning; a damaged one is refused."""
    start = _CODECS[codec][1]
    stream = start()
    try:
        for data in chunks:
            more = bool(data)
            while more:
                if stream.eof:
                    data = data.lstrip(b"\0")
                    if not data:
                        break
                    stream = start()
                output = stream.decompress(data, CHUNK_BYTES)
                yield output
                data = stream.unused_data if stream.eof else getattr(stream, "unconsumed_tail", b"")
                more = bool(data) or len(output) == CHUNK_BYTES
    except (zlib.error, lzma.LZMAError, OSError, EOFError) as error:
        raise PitchfitError(
            f"{name}: its {codec} data is damaged ({error}); copy the file again"
        ) from error
    if not stream.eof:
        warnings.append(f"its {codec} data is cut off; what came before the cut is read")


class Budget:
    """The bytes that one stored file may expand to, over all its members."""

    def __init__(self, stored_bytes: int) -> None:
        self._spent = 0
        self._allowed = min(
            limits.DECOMPRESSED_BYTES,
            max(limits.EXPANSION_FREE_BYTES, limits.EXPANSION * stored_bytes),
        )

    @property
    def exhausted(self) -> bool:
        return self._spent > self._allowed

    def spend(self, chunks: Chunks, name: str) -> Chunks:
        for chunk in chunks:
            self._spent += len(chunk)
            if self.exhausted:
                raise PitchfitError(
                    f"{name}: it decompresses to over {limits.describe(self._allowed)}, the limit "
                    "for a file of its size; if it is a real log, decompress it first"
                )
            yield chunk


def read_ahead(chunks: Chunks) -> Generator[bytes, None, None]:
    """Produce `chunks` in a thread, so that decompressing and parsing overlap."""
    ready: queue.Queue[bytes | BaseException | None] = queue.Queue(maxsize=2)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            for chunk in chunks:
                ready.put(chunk)
                if abandoned.is_set():
                    return
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    thread = threading.Thread(target=produce, daemon=True)
    thread.start()
    try:
        while (item := ready.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        abandoned.set()
        while not ready.empty():
            ready.get()
        thread.join()
