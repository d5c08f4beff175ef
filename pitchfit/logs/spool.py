"""Rows of numbers that move to a temporary file once they are many, so memory stays flat."""

import tempfile
import weakref

import numpy as np

from pitchfit.errors import PitchfitError

_IN_MEMORY_BYTES = 8 * 2**20
PART_ROWS = 32_768


class Spool:
    """Append all the rows, then read them by range."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.rows = 0

    def append(self, rows: np.ndarray) -> None:
        try:
            self._file.write(rows.tobytes())
        except OSError as error:
            raise PitchfitError(
                f"cannot write in {tempfile.gettempdir()}: {error.strerror}; set TMPDIR"
            ) from error
        self.rows += len(rows)

    def read(self, start: int, stop: int) -> np.ndarray:
        row_bytes = 8 * self._width
        self._file.seek(start * row_bytes)
        return np.frombuffer(self._file.read((stop - start) * row_bytes)).reshape(-1, self._width)
