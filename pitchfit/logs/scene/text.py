"""Compiled pieces for reading bytes: finding, comparing, and parsing numbers."""

from typing import Any

import numpy as np
from numba import njit, types

# Without reference counting, a call that passes arrays costs nothing. These allocate none.
lean: Any = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)

SPACE, OPEN, CLOSE, NEWLINE, MINUS, PLUS, POINT, ZERO = b" ()\n-+.0"
_memchr = types.ExternalFunction("memchr", types.uintp(types.uintp, types.intc, types.uintp))
_POWERS = 10.0 ** np.arange(23)


def word(text: bytes) -> np.ndarray:
    return np.frombuffer(text, np.uint8).copy()


@lean
def at(data: np.ndarray, index: int) -> int:
    """`data[index]`, without the test for a negative index."""
    return data[np.uint64(index)]


@lean
def find(data: np.ndarray, byte: int, start: int, stop: int) -> int:
    """The index of `byte` in data[start:stop], or `stop`."""
    if start >= stop:
        return stop
    origin = np.int64(data.ctypes.data)
    found = _memchr(np.uintp(origin + start), np.intc(byte), np.uintp(stop - start))
    return int(np.int64(found) - origin) if found else stop


@lean
def starts(data: np.ndarray, start: int, stop: int, prefix: np.ndarray) -> bool:
    if start + len(prefix) > stop:
        return False
    for offset in range(len(prefix)):  # noqa: SIM110
        if at(data, start + offset) != prefix[offset]:
            return False
    return True


@lean
def number(data: np.ndarray, index: int, stop: int) -> tuple[float, int]:
    """The number at `index`, after any spaces, and where it ends. Any other word is NaN."""
    while index < stop and at(data, index) == SPACE:
        index += 1
    negative = index < stop and at(data, index) == MINUS
    if negative:
        index += 1
    mantissa, exponent, first = 0.0, 0, index
    while index < stop and ZERO <= at(data, index) <= ZERO + 9:
        mantissa = 10 * mantissa + (at(data, index) - ZERO)
        index += 1
    digits = index - first
    if index < stop and at(data, index) == POINT:
        index += 1
        while index < stop and ZERO <= at(data, index) <= ZERO + 9:
            mantissa = 10 * mantissa + (at(data, index) - ZERO)
            exponent -= 1
            index += 1
        digits -= exponent
    if index + 1 < stop and at(data, index) | 32 == ord("e"):
        index += 1
        sign = -1 if at(data, index) == MINUS else 1
        if at(data, index) == MINUS or at(data, index) == PLUS:
            index += 1
        power = 0
        while index < stop and ZERO <= at(data, index) <= ZERO + 9:
            power = min(10 * power + (at(data, index) - ZERO), 999)
            index += 1
        exponent += sign * power
    while index < stop and at(data, index) != SPACE and at(data, index) != CLOSE:
        digits = 0
        index += 1
    if digits == 0:
        return np.nan, index
    if -len(_POWERS) < exponent <= 0:
        mantissa /= _POWERS[-exponent]
    else:
        mantissa *= 10.0 ** float(exponent)
    return (-mantissa if negative else mantissa), index
