"""Compiled pieces for reading bytes: finding, comparing, and parsing numbers."""

import zlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import register_jitable

# Without reference counting, a call that passes arrays costs nothing. These allocate none.
_LEAN = {"error_model": "numpy", "_nrt": False}
lean: Any = register_jitable(**_LEAN, no_cfunc_wrapper=True)

SPACE, OPEN, CLOSE, NEWLINE, MINUS, PLUS, POINT, ZERO, _E = b" ()\n-+.0e"
_memchr = types.ExternalFunction("memchr", types.uintp(types.uintp, types.intc, types.uintp))
_POWERS = np.array([float(10**power) for power in range(309)])
_MOST_DIGITS = 18


def cached_with(*modules: ModuleType) -> Callable[[Callable[..., Any]], Any]:
    """Compile and cache a function that calls into `modules`.

    Numba sees changes only in the function's own file, so their digest goes into its name.
    """
    digest = zlib.crc32(b"".join(Path(str(module.__file__)).read_bytes() for module in modules))

    def compile_(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{digest:08x}"
        return njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_LEAN)(function)

    return compile_


def word(text: bytes) -> np.ndarray:
    return np.frombuffer(text, np.uint8).copy()


@lean
def at(data: np.ndarray, index: int) -> int:
    """`data[index]`, without the test for a negative index."""
    return np.int64(data[np.uint64(index)])  # type: ignore[return-value]


@lean
def find(data: np.ndarray, byte: int, start: int, stop: int) -> int:
    """The index of `byte` in data[start:stop], or `stop`."""
    if start >= stop:
        return stop
    origin = np.int64(data.ctypes.data)
    found = _memchr(np.uintp(origin + start), np.intc(byte), np.uintp(stop - start))
    return np.int64(found) - origin if found else stop  # type: ignore[return-value]


@lean
def starts(data: np.ndarray, start: int, stop: int, prefix: np.ndarray) -> bool:
    if start + len(prefix) > stop:
        return False
    for offset in range(len(prefix)):  # noqa: SIM110
        if at(data, start + offset) != prefix[offset]:
            return False
    return True


@lean
def _digits(data: np.ndarray, index: int, stop: int, value: int) -> tuple[int, int]:
    """`value` with the digits at `index` appended, and where they end."""
    while index < stop and ZERO <= at(data, index) <= ZERO + 9:
        value = 10 * value + at(data, index) - ZERO
        index += 1
    return value, index


@lean
def number(data: np.ndarray, index: int, stop: int) -> tuple[float, int]:
    """The number at `index`, after any spaces, and where it ends. Any other word is NaN."""
    while index < stop and at(data, index) == SPACE:
        index += 1
    if index >= stop:
        return np.nan, index
    negative = at(data, index) == MINUS
    first = index + negative
    mantissa, index = _digits(data, first, stop, 0)
    exponent, count = 0, index - first
    if index < stop and at(data, index) == POINT:
        first = index + 1
        mantissa, index = _digits(data, first, min(stop, first + _MOST_DIGITS - count), mantissa)
        exponent, count = first - index, count + index - first
        index = _digits(data, index, stop, 0)[1]
    if index + 1 < stop and at(data, index) | 32 == _E:
        sign = at(data, index + 1)
        index += 1 + (sign == MINUS) + (sign == PLUS)
        power, index = _digits(data, index, min(stop, index + 3), 0)
        exponent += -power if sign == MINUS else power
    while index < stop and at(data, index) != SPACE and at(data, index) != CLOSE:
        count = 0
        index += 1
    if not 0 < count <= _MOST_DIGITS:
        return np.nan, index
    value = float(mantissa * (1 - 2 * negative))
    scale = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return (value / scale if exponent < 0 else value * scale), index
