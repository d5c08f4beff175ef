"""Running many independent jobs: in this process, on local cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from pitchfit.errors import PitchfitError

Workers = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
"""Calls a function with each tuple of arguments, and returns the results in the same order."""

ATTEMPTS = 4
CONNECT_SECONDS = 10


def in_process(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
    return [function(*job) for job in jobs]


def usable_cores() -> int:
    """The cores that this process may use, within any container's limit."""
    from dask.system import cpu_count

    return int(cpu_count())


@contextmanager
def workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """The cluster at `scheduler`, or `count` local processes (by default, one a core)."""
    if scheduler:
        with _cluster(scheduler) as run:
            yield run
    elif (count := count or usable_cores()) == 1:
        yield in_process
    else:
        pool = _LocalPool(count)
        try:
            yield pool.run
        finally:
            pool.close()


class _LocalPool:
    def __init__(self, count: int) -> None:
        self._count = count
        self._executor: ProcessPoolExecutor | None = None

    def run(self, function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        results: dict[int, Any] = {}
        for _ in range(ATTEMPTS):
            if self._executor is None:
                context = multiprocessing.get_context("spawn")
                self._executor = ProcessPoolExecutor(self._count, context, _become_worker)
            try:
                waiting = [index for index in range(len(jobs)) if index not in results]
                futures = [self._executor.submit(function, *jobs[index]) for index in waiting]
                for index, future in zip(waiting, futures, strict=True):
                    results[index] = future.result()
                return [results[index] for index in range(len(jobs))]
            except BrokenProcessPool:
                self.close()
        raise PitchfitError(
            f"the worker processes died {ATTEMPTS} times running; check the free memory, "
            "or use one worker to see why"
        )

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None


def _become_worker() -> None:
    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PitchfitError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
            "and give its address as tcp://HOST:PORT"
        ) from error

    def run(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        try:
            # The scheduler runs again whatever a lost worker held.
            return list(client.gather([client.submit(function, *job, pure=False) for job in jobs]))
        except (KilledWorker, CancelledError, OSError) as error:
            raise PitchfitError(
                f"the Dask cluster at {address} failed ({type(error).__name__}); "
                "mend it and run the same command to resume"
            ) from error

    with client:
        try:
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except TimeoutError as error:
            raise PitchfitError(
                f"the Dask scheduler at {address} has no workers; "
                f"start some with `dask worker {address} --nthreads 1`"
            ) from error
        yield run
