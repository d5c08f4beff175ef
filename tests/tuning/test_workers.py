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

from pitchfit import workers as module
from pitchfit.errors import PitchfitError
from pitchfit.servers.process import free_ports, guarded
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


class Cluster:
    """Dask's own commands, on loopback. `before` is Python that a process runs first."""

    def __init__(self, stack, before=""):
        self._stack, (port,) = stack, free_ports(1)
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start(before, "scheduler", "--port", str(port))
        self._wait_for("Scheduler at", 1)

    def add_worker(self, before=""):
        count = self.scheduler.output().count("Register worker")
        self._start(before, "worker", self.address, "--nthreads", "1", "--no-nanny")
        self._wait_for("Register worker", count + 1)

    def _start(self, before, *arguments):
        script = f"import sys\n{before}\nfrom dask.cli import run_cli\nrun_cli()"
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self._stack.enter_context(
            guarded([sys.executable, "-c", script, *arguments, *quiet])
        )

    def _wait_for(self, words, count):
        deadline = time.monotonic() + 120
        while self.scheduler.output().count(words) < count:
            assert time.monotonic() < deadline, self.scheduler.output()
            time.sleep(0.1)


NO_PITCHFIT = "sys.modules['pitchfit'] = None"
OTHER_MUJOCO = "from pitchfit import workers; workers.code_versions()['mujoco'] = '2.0'"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_a_dask_cluster_gives_the_same_result_though_a_worker_is_killed(alone, stack):
    cluster = Cluster(stack)
    for _ in range(2):
        cluster.add_worker()
    with workers(scheduler=cluster.address) as run:
        assert tune_round(untuned("K1"), ROUND, {}, killing(run, 2)) == alone
    assert "Remove worker" in cluster.scheduler.output()


def test_each_fault_of_a_cluster_ends_in_its_message(stack, monkeypatch, caplog, cli, tmp_path):
    monkeypatch.setattr(module, "WORKERLESS_SECONDS", 0)
    monkeypatch.setattr(module, "CONNECT_SECONDS", 2)
    cluster = Cluster(stack)
    cluster.add_worker()
    with workers(scheduler=cluster.address) as run:
        with pytest.raises(ZeroDivisionError):
            run(divmod, [(1, 0)])
        os.kill(run(os.getpid, [()])[0], signal.SIGKILL)
        with pytest.raises(PitchfitError, match=r"has no workers; .* start some"):
            run(abs, [(-1,)])
        assert "has no workers; waiting" in caplog.text

        cluster.add_worker(OTHER_MUJOCO)
        with pytest.raises(PitchfitError, match=r"worker at .* has other mujoco code \(2.0"):
            run(abs, [(-1,)])
        (tmp_path / "a.csv").write_text("t,z\n0,1\n0.1,0.95\n")
        out = tmp_path / "out"
        refused = cli("ingest", tmp_path / "a.csv", "--out", out, "--scheduler", cluster.address)
        assert "other mujoco code" in refused.err and not list(out.rglob("*.json"))

        stack.close()
        with pytest.raises(PitchfitError, match=r"scheduler at .* was lost"):
            run(abs, [(-1,)])


@pytest.mark.parametrize(
    "before", [(NO_PITCHFIT, ""), ("", NO_PITCHFIT)], ids=["scheduler", "worker"]
)
def test_a_part_of_the_cluster_without_pitchfit_is_named(stack, before, monkeypatch):
    monkeypatch.setattr(module, "WORKERLESS_SECONDS", 3)
    cluster = Cluster(stack, before[0])
    if before[1]:
        cluster.add_worker(before[1])
    with pytest.raises(PitchfitError, match="pitchfit"), workers(None, cluster.address) as run:
        run(abs, [(-1,)])


def test_a_change_in_any_module_is_other_code(tmp_path, monkeypatch):
    (tmp_path / "gait").mkdir()
    monkeypatch.setattr(module, "__file__", str(tmp_path / "workers.py"))
    digests = set()
    for source in ("GAIN = 1", "GAIN = 2", "GAIN = 1"):
        (tmp_path / "gait/legs.py").write_text(source)
        digests.add(module.code_versions.__wrapped__()["pitchfit"])
    assert len(digests) == 2


def test_a_missing_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.3)
    address = f"tcp://127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(PitchfitError, match="no Dask scheduler answers"), workers(None, address):
        pass


def test_workers_that_always_die_end_in_a_message():
    with pytest.raises(PitchfitError, match="worker processes died"), workers(2) as run:
        run(os._exit, [(1,)])


@pytest.mark.parametrize("keep", [False, True])
def test_workers_do_not_outlive_a_killed_parent(keep):
    script = (
        "import time\nfrom pitchfit.workers import workers\n"
        f"with workers(2, keep={keep}) as run:\n"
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
