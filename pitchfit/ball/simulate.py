"""Run a model's kernel for many balls and times at once."""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import numba
import numpy as np

from pitchfit.ball.models.base import Model
from pitchfit.ball.state import SIZE, VX, Advance, Array

GRID_TOLERANCE = 0.05
"""A time this near to a step's end, in steps, lies on it: logged times are rounded."""

_VECTOR = numba.float64[::1]
_ADVANCE = numba.void(_VECTOR, _VECTOR, numba.float64)
_Table = Annotated[Array, 2]
_Tables = Annotated[Array, 3]
_TYPES: dict[Any, Any] = {
    Advance: numba.types.FunctionType(_ADVANCE),
    bool: numba.boolean,
    float: numba.float64,
    Array: _VECTOR,
    _Table: numba.float64[:, ::1],
    _Tables: numba.float64[:, :, ::1],
}


def trace(model: Model, values: Array, states: Array, times: Array) -> Array:
    """States [ball, time, SIZE] at rising `times` [ball, time] after `states` [ball, SIZE].

    `values` is one row for all the balls, or a row for each.
    """
    result = np.empty((*times.shape, SIZE))
    values, states, times = (
        np.require(array, np.float64, ("C", "W"))
        for array in (np.atleast_2d(values), states, times)
    )
    bound(_loop, model)(model.stepped, values, states, times, result)
    return result


def bound(kernel: Any, model: Model) -> Callable[..., Any]:
    """A kernel that takes `advance` first, compiled for its annotations and given the model's."""
    return functools.partial(_entry_point(kernel), _pointer(model.advance))


@numba.njit(cache=True, nogil=True)
def _loop(
    advance: Advance, stepped: bool, values: _Table, states: _Table, times: _Table, result: _Tables
) -> None:
    s = np.empty(SIZE)
    for ball in range(len(states)):
        p = values[ball % len(values)]
        for i in range(SIZE):
            s[i] = states[ball, i]
        now = 0.0
        for k in range(times.shape[1]):
            reached, beyond = times[ball, k], 0.0
            if stepped:
                step = p[0]
                reached = step * np.floor(times[ball, k] / step + GRID_TOLERANCE)
                if times[ball, k] - reached > GRID_TOLERANCE * step:
                    beyond = times[ball, k] - reached
            if reached > now:
                advance(p, s, reached - now)
                now = reached
            for i in range(SIZE):
                result[ball, k, i] = s[i]
            for i in range(3):
                result[ball, k, i] += beyond * s[VX + i]


@functools.cache
def _entry_point(kernel: Any) -> Callable[..., Any]:
    # The model comes as a pointer, so that one cached kernel serves them all. The entry point
    # skips numba's slow typing of such an argument on every call.
    annotations = kernel.py_func.__annotations__
    signature = tuple(_TYPES[kind] for name, kind in annotations.items() if name != "return")
    return kernel.compile(signature)


@functools.cache
def _pointer(advance: Any) -> Any:
    advance.compile(_ADVANCE)
    return numba.types.CompileResultWAP(advance.overloads[_ADVANCE.args])
