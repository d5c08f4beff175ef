"""Compiled pieces for reading bytes: finding, comparing, and parsing numbers."""

import zlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba import njit, types

from pitchfit.logs.formats.scene.wide import WINDOW, equal_bytes, load_word, lowest_bit

# Without reference counting, a call that passes arrays costs nothing. These allocate none.
_LEAN = {"error_model": "numpy", "_nrt": False}

SPACE, OPEN, CLOSE, NEWLINE, MINUS, PLUS, POINT, ZERO, _E = b" ()\n-+.0e"
_memchr = types.ExternalFunction("memchr", types.uintp(types.uintp, types.intc, types.uintp))
_POWERS = np.array([float(10**power) for power in range(309)])
_WHOLE_POWERS = 10 ** np.arange(9, dtype=np.int64)
_MOST_DIGITS = 18


def lean(function: Callable[..., Any], inline: bool = False) -> Any:
    """A helper for compiled code alone. It is compiled once, not once for each constant passed."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": inline}
    compiled = njit(**options, **_LEAN)(function)
    template = compiled.get_call_template
    compiled.get_call_template = lambda given, named: template(
        tuple(map(types.unliteral, given)), named
    )
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    return lean(function, inline=True)


def cached_with(*modules: ModuleType) -> Callable[[Callable[..., Any]], Any]:
    """Compile and cache a function that calls into `modules`.

    Numba sees changes only in the function's own file, so their digest goes into its name.
    """
    digest = zlib.crc32(b"".join(Path(str(module.__file__)).read_bytes() for module in modules))

    def compile_(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{digest:08x}"
        compiled = njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_LEAN)(function)
        _load_without_compiler(compiled)
        return compiled

    return compile_


def _load_without_compiler(compiled: Any) -> None:
    """Numba sets up its whole compiler before it reads its cache, which takes as long as scanning
    half a gigabyte. Code that allocates nothing needs none of it, and a miss still sets it up.
    """
    cache: Any = getattr(compiled, "_cache", None)
    if not hasattr(cache, "_load_overload"):
        return

    def load(signature: Any, context: Any) -> Any:
        try:
            return cache._load_overload(signature, context)
        except OSError:
            return None

    cache.load_overload = load


def word(text: bytes) -> np.ndarray:
    return np.frombuffer(text, np.uint8).copy()


@inlined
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


@inlined
def places(data: np.ndarray, byte: int, start: int, stop: int) -> int:
    """A bit for each `byte` in data[start:stop], of which the first WINDOW bytes count.

    `data` must be at least that long.
    """
    first = min(start, len(data) - WINDOW)
    bits = equal_bytes(np.int64(data.ctypes.data) + first, byte) >> start - first
    return bits if stop - start >= WINDOW else bits & ~(-1 << stop - start)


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


@inlined
def number(data: np.ndarray, index: int, stop: int) -> float:
    """As `any_number`. Nearly all are like " -12.3456", whose decimals are read in one step."""
    if index + 14 <= len(data):
        first = index + (at(data, index) == SPACE)
        negative = at(data, first) == MINUS
        first += negative
        two = at(data, first + 1) != POINT
        tens, ones = two * (at(data, first) - ZERO), at(data, first + two) - ZERO
        point = first + two + 1
        digits = load_word(np.int64(data.ctypes.data) + point + 1) ^ 0x3030303030303030
        count = lowest_bit((digits | digits + 0x0606060606060606) & ~0x0F0F0F0F0F0F0F0F) >> 3
        end = point + 1 + count
        if (
            (0 <= tens <= 9 and 0 <= ones <= 9 and at(data, point) == POINT)
            and (count > 0 and end < stop)
            and at(data, end) == SPACE
        ):
            digits <<= 64 - 8 * count
            digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF
            digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF
            digits = (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF
            whole = (10 * tens + ones) * _WHOLE_POWERS[count] + digits
            return whole * (1 - 2 * negative) / _POWERS[count]
    return any_number(data, index, stop)


@lean
def any_number(data: np.ndarray, index: int, stop: int) -> float:
    """The number at `index`, after any spaces. Any other word is NaN."""
    while index < stop and at(data, index) == SPACE:
        index += 1
    if index >= stop:
        return np.nan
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
    ended = index >= stop or at(data, index) == SPACE or at(data, index) == CLOSE
    if not (ended and 0 < count <= _MOST_DIGITS):
        return np.nan
    value = float(mantissa * (1 - 2 * negative))
    scale = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return value / scale if exponent < 0 else value * scale
