"""Running many independent jobs: in this process, on local cores, or on a Dask cluster."""

import hashlib
import logging
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from pitchfit.errors import PitchfitError

Workers = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
"""Calls a function with each tuple of arguments, and returns the results in the same order."""

CORES_SHARE = "PITCHFIT_STAGE_CORES"
ATTEMPTS = 4
CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
"""How long a cluster may be without workers, as while they start or start again."""
_BATCHES = 6
"""For each local worker, at the least, so that all end at about the same time."""
_POLL_SECONDS = 1.0
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SAME_CODE = "install this very pitchfit and its dependencies there, and start it again"


def in_process(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
    return [function(*job) for job in jobs]


def usable_cores(whole: bool = False) -> int:
    """The cores that this process may use, within any container's limit.

    A stage has a share of them, as several run at once. One that outlasts the others asks for the
    `whole`.
    """
    from joblib import cpu_count

    cores = int(cpu_count())
    return cores if whole else min(cores, int(os.environ.get(CORES_SHARE, cores)))


@contextmanager
def workers(
    count: int | None = None, scheduler: str | None = None, keep: bool = False
) -> Iterator[Workers]:
    """The cluster at `scheduler`, or `count` local processes (by default, one a core).

    With `keep`, local processes stay a while for the next such call, which spares their imports.
    They never outlive this process.
    """
    if scheduler:
        with _cluster(scheduler) as run:
            yield run
    elif (count := count or usable_cores()) == 1:
        yield in_process
    else:
        pool = _LocalPool(count, keep)
        try:
            yield pool.run
        finally:
            if not keep:
                pool.close()


class _LocalPool:
    """On loky, which unlike `multiprocessing` does not run the user's script again."""

    def __init__(self, count: int, keep: bool) -> None:
        from joblib.externals import loky

        self._start = partial(
            partial(loky.get_reusable_executor, timeout=300) if keep else loky.ProcessPoolExecutor,
            count,
            initializer=_become_worker,
            initargs=(os.getpid(),),
            env={name: os.environ.get(name, "1") for name in _THREAD_LIMITS},
        )
        self._count = count
        self._executor: Any = None

    def run(self, function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        results: list[Any] = []
        # Sending a job costs a millisecond, which is a tenth of a walk.
        size = max(len(jobs) // (_BATCHES * self._count), 1)
        for _ in range(ATTEMPTS):
            self._executor, futures = self._executor or self._start(), []
            try:
                for first in range(len(results), len(jobs), size):
                    batch = jobs[first : first + size]
                    futures.append(self._executor.submit(in_process, function, batch))
                for future in futures:
                    results += future.result()
                return results
            except BrokenProcessPool:
                self.close()
            except KeyboardInterrupt:
                # A job can take minutes, and shutting down would wait for it.
                for process in list(self._executor._processes.values()):
                    process.terminate()
                raise
            finally:
                for future in futures:
                    future.cancel()
        raise PitchfitError(
            f"the worker processes died {ATTEMPTS} times running; check the free memory, "
            "or use one worker to see why"
        )

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown()
            self._executor = None


def _become_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@cache
def code_versions() -> dict[str, str]:
    """What decides a job's result: a digest of pitchfit's source, and the simulators' versions."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for module in sorted(package.rglob("*.py")):
        # The stages are a link in a checkout and a folder in a wheel, and no job runs them.
        if module.relative_to(package).parts[0] != "pipeline":
            digest.update(module.read_bytes())
    simulators = {name: metadata.version(name) for name in ("mujoco", "rcsssmj")}
    return {"pitchfit": digest.hexdigest()[:12], **simulators}


def _run_checked(expected: dict[str, str], call: bytes) -> Any:
    """On a Dask worker. Every job checks, because a worker can join at any time."""
    from distributed import get_worker

    for name, version in code_versions().items():
        if version != expected[name]:
            raise PitchfitError(
                f"the Dask worker at {get_worker().address} has other {name} code ({version}, and "
                f"here {expected[name]}); {_SAME_CODE}"
            )
    return pickle.loads(call)()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    from distributed import Client

    # Dask logs a traceback for each failure that is explained here.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PitchfitError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
            "and give its address as tcp://HOST:PORT"
        ) from error
    try:
        yield partial(_run_on_cluster, client, address)
    finally:
        with suppress(OSError):
            client.close(CONNECT_SECONDS)


def _run_on_cluster(
    client: Any, address: str, function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]
) -> list[Any]:
    import cloudpickle
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    calls = [cloudpickle.dumps(partial(function, *job)) for job in jobs]
    try:
        futures = client.map(partial(_run_checked, code_versions()), calls, pure=False)
        return [_result(client, address, future) for future in futures]
    except KilledWorker as error:
        raise PitchfitError(
            f"the Dask workers at {address} keep dying; check their memory, and that they have "
            "this very pitchfit, then run the same command to resume"
        ) from error
    except (CancelledError, ClosedClientError, OSError) as error:
        raise PitchfitError(
            f"the Dask scheduler at {address} was lost; "
            "start it again, and run the same command to resume"
        ) from error
    except (RuntimeError, ImportError, AttributeError) as error:
        if not any(word in str(error) for word in ("deserializ", "'pitchfit", "_run_checked")):
            raise
        raise PitchfitError(
            f"the Dask scheduler at {address}, or a worker, cannot load pitchfit; {_SAME_CODE}"
        ) from error


def _result(client: Any, address: str, future: Any) -> Any:
    """The scheduler runs again whatever a lost worker held, and would wait for one for ever."""
    alone_since = None
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
        if future.done() or client.nthreads(callback_timeout=3 * CONNECT_SECONDS):
            alone_since = None
        elif alone_since is None:
            alone_since = time.monotonic()
            logging.getLogger(__name__).warning(
                f"warning: the Dask scheduler at {address} has no workers; "
                f"waiting {WORKERLESS_SECONDS} s for one"
            )
        elif time.monotonic() - alone_since > WORKERLESS_SECONDS:
            raise PitchfitError(
                f"the Dask scheduler at {address} has no workers; where this very pitchfit is "
                "installed, start some with "
                f"`dask worker {address} --nthreads 1`, and run the same command to resume"
            )
    return future.result()
