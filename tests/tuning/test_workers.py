"""The same tuning in this process, on local workers, and on a real Dask cluster on loopback."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.servers.process import free_ports, guarded
from pitchfit.tuning import workers as module
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.rounds import Round, tune_round
from pitchfit.tuning.walk.starts import untuned
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import in_process, workers

ROUND = Round(
    tasks={"sprint": Task(kind="sprint", seconds=0.6)},
    search=Search(generations=3, population=4, seeds=1, confirm_seeds=2),
)


@pytest.fixture(scope="module")
def alone():
    return tune_round(untuned("K1"), ROUND, {}, in_process)


def killing(run, during_call):
    """`run`, with one of its workers killed while the jobs of one call are under way."""
    calls = []

    def run_and_kill(function, jobs):
        calls.append(jobs)
        if len(calls) == during_call:
            victim = run(os.getpid, [()])[0]
            assert victim != os.getpid()
            threading.Timer(0.02, os.kill, (victim, signal.SIGKILL)).start()
        return run(function, jobs)

    return run_and_kill


def test_local_workers_give_the_same_result_though_one_is_killed(alone):
    with workers(2) as run:
        assert tune_round(untuned("K1"), ROUND, {}, killing(run, 2)) == alone


def test_a_dask_cluster_gives_the_same_result_though_a_worker_is_killed(alone):
    (port,) = free_ports(1)
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        scheduler = stack.enter_context(guarded([*dask, "scheduler", "--port", str(port), *quiet]))
        for _ in range(2):
            worker = [*dask, "worker", address, "--nthreads", "2", "--no-nanny", *quiet]
            stack.enter_context(guarded(worker))
        deadline = time.monotonic() + 120
        while scheduler.output().count("Register worker") < 2:
            assert time.monotonic() < deadline, scheduler.output()
            time.sleep(0.1)
        with workers(scheduler=address) as run:
            assert tune_round(untuned("K1"), ROUND, {}, killing(run, 2)) == alone
        assert "Remove worker" in scheduler.output()


def test_a_missing_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.3)
    address = f"tcp://127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(PitchfitError, match="no Dask scheduler answers"), workers(None, address):
        pass


def test_workers_that_always_die_end_in_a_message():
    with pytest.raises(PitchfitError, match="worker processes died"), workers(2) as run:
        run(os._exit, [(1,)])


def test_workers_do_not_outlive_a_killed_parent():
    script = (
        "import time\nfrom pitchfit.workers import workers\n"
        "with workers(2) as run:\n"
        "    run(time.sleep, [(0.1,)] * 4); print(flush=True); run(time.sleep, [(100,)] * 2)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root
    ) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2
    deadline = time.monotonic() + 30
    while any(_is_alive(child) for child in children):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
