"""Run a model's kernel for many balls and times at once."""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from pitchfit.ball.models.base import Model
from pitchfit.ball.state import SIZE, Array

GRID_TOLERANCE = 0.05
"""A time this near to a step's end, in steps, lies on it: logged times are rounded."""

_VECTOR = numba.float64[::1]
_ADVANCE = numba.void(_VECTOR, _VECTOR, numba.float64)


def trace(model: Model, values: Array, states: Array, times: Array) -> Array:
    """States [ball, time, SIZE] at rising `times` [ball, time] after `states` [ball, SIZE].

    `values` is one row for all the balls, or a row for each.
    """
    result = np.empty((*times.shape, SIZE))
    values, states, times = (
        np.require(array, np.float64, ("C", "W"))
        for array in (np.atleast_2d(values), states, times)
    )
    _compiled_loop()(_pointer(model.advance), model.stepped, values, states, times, result)
    return result


def whole_steps(model: Model, values: Array, seconds: float) -> float:
    """As much of `seconds` as the model can advance by."""
    return (
        float(values[0] * np.floor(seconds / values[0] + GRID_TOLERANCE))
        if model.stepped
        else seconds
    )


def _loop(
    advance: Any, stepped: bool, values: Array, states: Array, times: Array, result: Array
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
                reached = p[0] * np.floor(times[ball, k] / p[0] + GRID_TOLERANCE)
                if times[ball, k] - reached > GRID_TOLERANCE * p[0]:
                    beyond = times[ball, k] - reached
            if reached > now:
                advance(p, s, reached - now)
                now = reached
            for i in range(SIZE):
                result[ball, k, i] = s[i]
            for i in range(3):
                result[ball, k, i] += beyond * s[3 + i]


@functools.cache
def _compiled_loop() -> Callable[..., None]:
    # The kernel comes as a pointer, so that one cached loop serves every model.
    table = numba.float64[:, ::1]
    arguments = (numba.boolean, table, table, table, numba.float64[:, :, ::1])
    signature = (numba.types.FunctionType(_ADVANCE), *arguments)
    compiled = numba.njit(numba.void(*signature), cache=True, nogil=True)(_loop)
    # The entry point skips numba's slow typing of a function argument on every call.
    return compiled.overloads[signature].entry_point


@functools.cache
def _pointer(advance: Any) -> Any:
    advance.compile(_ADVANCE)
    return numba.types.CompileResultWAP(advance.overloads[_ADVANCE.args])
