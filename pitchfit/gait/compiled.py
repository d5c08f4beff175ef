"""Compiling the gait's hot loops with numba, and caching them on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from pitchfit.gait.parameters import PARAMETERS

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile `function`, which other compiled code calls."""
    return cast(Function, numba.njit(error_model="numpy", no_cfunc_wrapper=True)(function))


def inner(function: Function) -> Function:
    """As `compiled`, and quicker to compile, for a function that Python must never call."""
    options = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def unordered(function: Function) -> Function:
    """As `inner`, and quicker to run, where the order of sums need not be that of the source."""
    options = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, "forceinline": True}
    loose = {"contract", "reassoc", "nsz", "arcp"}
    return cast(Function, numba.njit(error_model="numpy", fastmath=loose, **options)(function))


def cached(function: Function) -> Function:
    """Compile `function`, which Python calls, and keep its machine code between runs."""
    dispatcher = compiled(function)
    # With no writable folder for a cache, numba raises; each run then compiles afresh.
    with suppress(RuntimeError, AttributeError):
        cast(Any, dispatcher).enable_caching()
        # numba watches only the function's own file, and would miss an edit to one that it calls.
        index = cast(Any, dispatcher)._cache._cache_file
        beside = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
        index._source_stamp = (*map(_digest, beside), gait_digest())
    return dispatcher


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def gait_digest() -> str:
    """Changes whenever the source of the controller does."""
    folder = Path(__file__).parent
    modules = ("kinematics", "pendulum", "rotations", "swing")
    paths = [*sorted(folder.glob("controller/*.py")), *(folder / f"{name}.py" for name in modules)]
    paths.append(folder.parent / "robot" / "description.py")
    sources = "".join(map(_digest, paths))
    return hashlib.sha256((sources + " ".join(PARAMETERS)).encode()).hexdigest()
