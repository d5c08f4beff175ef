"""One log's bytes, past compression and archives, as a reader sees them."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import Any

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.logs.log import Description, Log
from pitchfit.logs.sources import limits
from pitchfit.logs.sources.compression import Chunks, peek

HEAD_BYTES = 256 * 2**10
CUT_OFF = "the last line is cut off; the whole frames before it are read"
_SAMPLE_BYTES = 2048
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an .xls or protected workbook; save it as .xlsx or CSV",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it first, or use gz, bz2, xz, zip or tar",
    b"7z\xbc\xaf": "packed with 7-Zip; unpack it first, or use gz, bz2, xz, zip or tar",
    b"Rar!\x1a": "packed with RAR; unpack it first, or use gz, bz2, xz, zip or tar",
    b"version https://git-lfs": "a Git LFS pointer; `git lfs pull` fetches the file",
}
_LENGTH_PREFIX = re.compile(rb"\x00[\x00-\xff]{3}\(", re.DOTALL)


class Source:
    """Content that can be read once. Text comes as UTF-8 or as saved, with LF or CRLF endings."""

    def __init__(
        self, name: str, chunks: Chunks, digest: Callable[[], str], warnings: list[str]
    ) -> None:
        self.name = name
        self.warnings = warnings
        self.assumptions: list[str] = []
        self.ends_mid_line = False
        """True from when a last line with no line end is handed out."""
        self._digest = digest
        head, chunks = peek(chunks, HEAD_BYTES)
        self.head, self._chunks = peek(self._as_lines(head, chunks), HEAD_BYTES)

    def error(self, cause: str, line: int | None = None) -> PitchfitError:
        return PitchfitError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    def log(self, format: str, **fields: Any) -> Log:
        """A `Log` with this source's name, hash, warnings and assumptions. Call it last."""
        return Log(self.name, self._digest(), format, **self._remarks(), **fields)

    def description(self, format: str, **fields: Any) -> Description:
        """As `log`, for a reader whose rows come in parts."""
        return Description(self.name, self._digest(), format, **self._remarks(), **fields)

    def _remarks(self) -> dict[str, Any]:
        return {
            "warnings": tuple(dict.fromkeys(self.warnings)),
            "assumptions": tuple(dict.fromkeys(self.assumptions)),
        }

    def blocks(self) -> Iterator[memoryview]:
        """Whole lines, many at a time. Only the last block can lack its line end."""
        rest = b""
        for chunk in self._chunks:
            first, last = chunk.find(b"\n") + 1, chunk.rfind(b"\n") + 1
            if len(rest) + (first or len(chunk)) > limits.LINE_BYTES:
                raise self.error(
                    f"it has a line of over {limits.describe(limits.LINE_BYTES)}, "
                    "which is the limit and longer than any in a real log"
                )
            if first:
                yield memoryview(rest + chunk[:first])
                if first < last:
                    yield memoryview(chunk)[first:last]
                rest = b""
            rest += chunk[last:]
        if rest:
            self.ends_mid_line = True
            yield memoryview(rest)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, stripped, with its number from 1."""
        number = 0
        for block in self.blocks():
            for line in bytes(block).removesuffix(b"\n").split(b"\n"):
                number += 1
                if line := line.strip():
                    yield number, line

    def content(self) -> bytes:
        """All of it, for a format that cannot be streamed."""
        content = bytearray()
        for chunk in self._chunks:
            content += chunk
            if len(content) > limits.TABLE_BYTES:
                raise self.error(
                    f"a table may be {limits.describe(limits.TABLE_BYTES)} at most; split it"
                )
        return bytes(content)

    def _as_lines(self, head: bytes, chunks: Chunks) -> Chunks:
        for sign, cause in _UNSUPPORTED.items():
            if head.startswith(sign):
                raise self.error(f"it is {cause}")
        if head.startswith((b"PAR1", b"PK\x03\x04", b"ULG\x02", b"ULG\x03")):
            return chunks
        if _LENGTH_PREFIX.match(head):
            return self._unframed(chunks)
        # Readers look for ASCII in bytes, which only these encodings hide.
        if (encoding := files.encoding(head[:_SAMPLE_BYTES])).startswith(("utf_16", "utf_32")):
            text = codecs.iterdecode(chunks, encoding, errors="replace")
            head, chunks = peek((piece.encode() for piece in text), HEAD_BYTES)
        if head.startswith(codecs.BOM_UTF8):
            chunks = _without_start(chunks, len(codecs.BOM_UTF8))
        if b"\n" not in head and b"\r" in head[:-1]:
            return (chunk.replace(b"\r", b"\n") for chunk in chunks)
        return chunks

    def _unframed(self, chunks: Chunks) -> Chunks:
        """A capture of the socket itself: each message follows its 4-byte length."""
        rest = b""
        for chunk in chunks:
            data, at, messages = rest + chunk, 0, []
            while at + 4 <= len(data):
                size = int.from_bytes(data[at : at + 4])
                if size > limits.LINE_BYTES:
                    raise self.error(f"a message claims {size} bytes; the capture is damaged")
                if at + 4 + size > len(data):
                    break
                messages.append(data[at + 4 : at + 4 + size] + b"\n")
                at += 4 + size
            rest = data[at:]
            yield b"".join(messages)
        yield rest[4:]


def _without_start(chunks: Chunks, size: int) -> Chunks:
    yield next(chunks)[size:]
    yield from chunks


class Tally:
    """Counts one kind of fault, to say it once with the place where it first occurred."""

    def __init__(self, what: str, place: str = "line") -> None:
        self._what, self._place = what, place
        self.count = self.first = 0

    def add(self, where: int, count: int = 1) -> None:
        if not self.count:
            self.first = where
        self.count += count

    def report(self, warnings: list[str]) -> None:
        if self.count == 1:
            warnings.append(f"{self._what}: {self._place} {self.first}")
        elif self.count:
            warnings.append(f"{self._what}: {self.count}, the first at {self._place} {self.first}")
