"""Arrow arrays made from buffers, because `pyarrow.array` imports pandas.

That import would be an eighth of the time that ingest takes for a gigabyte.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa


def column(values: Any, kind: pa.DataType, rows: int) -> pa.Array:
    """An array of `rows` entries, from as many values or from one."""
    if isinstance(values, pa.Array):
        return values.cast(kind)
    if kind == pa.string():
        return pa.repeat(texts([values])[0], rows) if isinstance(values, str) else texts(values)
    dtype = {pa.float64(): np.float64, pa.int64(): np.int64, pa.bool_(): np.bool_}[kind]
    content: np.ndarray = np.ascontiguousarray(np.broadcast_to(values, rows), dtype)
    if kind == pa.bool_():
        content = np.packbits(content, bitorder="little")
    return pa.Array.from_buffers(kind, rows, [None, pa.py_buffer(content)])


def integers(values: Any) -> pa.Array:
    return column(values, pa.int64(), len(values))


def texts(values: Iterable[str]) -> pa.Array:
    encoded = [value.encode(errors="replace") for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers).cast(pa.string())
