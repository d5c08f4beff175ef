import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.servers import guard
from pitchfit.servers.process import guarded
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.servers.rcsssmj.trainer import Trainer


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_trainer_moves_the_ball_and_the_log_is_all_that_remains(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        local_server(log=Path("run.log")) as server,
        Trainer.open(server.host, server.monitor_port, timeout=60) as trainer,
    ):
        trainer.place_ball((12.25, -3.5, 0.11))
        assert any(b"12.2500 -3.5000" in trainer.receive() for _ in range(2000))
    assert server.process.exit_code == 0
    assert not server.process.folder.exists()
    assert [path.name for path in tmp_path.iterdir()] == ["run.log"]
    assert (tmp_path / "run.log").read_text().startswith("((RSMP")


def test_a_server_that_fails_says_why():
    with pytest.raises(PitchfitError, match=r"did not start.*moon"), local_server(field="moon"):
        pass


def test_the_server_does_not_outlive_a_killed_owner():
    script = (
        "import time\nfrom pitchfit.servers.rcsssmj.launch import local_server\n"
        "with local_server(realtime=True) as server:\n"
        "    print(server.process.folder, flush=True); time.sleep(100)"
    )
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, cwd=root, start_new_session=True
    ) as owner:
        folder = Path(owner.stdout.readline().decode().strip())
        children = psutil.Process(owner.pid).children(recursive=True)
        assert len(children) == 2
        assert (folder / "console.log").exists()
        os.killpg(owner.pid, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, children)))
    assert not folder.exists()


def test_a_program_that_ignores_the_request_to_stop_is_killed():
    script = (
        "import signal, time; signal.signal(2, signal.SIG_IGN); "
        "print(1, flush=True); time.sleep(99)"
    )
    with guarded([sys.executable, "-c", script]) as process:
        wait_until(process.output)
        started = time.monotonic()
    assert process.exit_code == 128 + signal.SIGKILL
    assert time.monotonic() - started >= guard.GRACE_SECONDS
