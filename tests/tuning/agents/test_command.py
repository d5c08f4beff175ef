"""`pitchfit tune-agent`, as a team runs it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from pitchfit.tuning.agents.results import StudyResult
from pitchfit.workflow.registry import fetch

UNRELIABLE = """
echo $$ $3 >> calls
test -e hold && sleep 60
test $(awk '/^x/ {print ($2 < -1)}' $1) = 1 && echo too far left && exit 1
bowl > $2
"""
UNTRACKED = """
from pathlib import Path
from pitchfit.tuning.agents.tuning import Study, StudyRun
from pitchfit.workers import in_process
kept = Path("tuned.txt.checkpoints"), Path("tuned.txt.failures")
StudyRun(Study.read(Path("bowl.yaml")), in_process, *kept).search(print)
"""
"""The command's search, without the seconds that MLflow takes to start."""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_run_resumes_and_converges_despite_failures(
    cli, write_study, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    search = {"generations": 10, "population": 8, "seeds": 1, "sigma": 0.2, "confirm_seeds": 2}
    path = write_study(UNRELIABLE, search=search, name="bowl")
    original, calls = Path("params.txt").read_text(), Path("calls")
    with subprocess.Popen([sys.executable, "-uc", UNTRACKED], stdout=subprocess.PIPE) as first:
        assert any(line.startswith(b"number=3 ") for line in first.stdout)
        Path("hold").touch()
        wait_until(
            lambda: any(c.name() == "sleep" for c in psutil.Process(first.pid).children(True))
        )
        started = psutil.Process(first.pid).children(recursive=True)
        os.kill(first.pid, signal.SIGKILL)
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in started))
    Path("hold").unlink()
    seeds = list(dict.fromkeys(calls.read_text().split()[1::2]))
    calls.unlink()

    outcome = cli("tune-agent", path, "--out", "tuned.txt", "--workers", "1")
    assert outcome.code == 0, outcome.err
    # The first seed is that of the start's check, and the last that of the unfinished generation.
    assert len(seeds) >= 5
    assert set(seeds[1:-1]).isdisjoint(calls.read_text().split()[1::2])
    comment, x, _, n = Path("tuned.txt").read_text().splitlines()
    assert (comment, float(x.split("\t")[1]), n) == ("# ours", pytest.approx(3, abs=0.3), "n\t4")
    assert Path("params.txt").read_text() == original

    result = StudyResult.load("tuned.txt.result.json")
    assert result.failures == {"crash": 2 * result.failed}
    kept = list(Path("tuned.txt.failures").glob("*/attempt-2.log"))
    assert len(kept) == result.failed > 0
    assert "too far left" in kept[0].read_text()
    x, idle, n = result.parameters.values()
    assert (x.mattered, n.mattered) == (True, True)
    assert idle.influence < min(x.influence, n.influence)
    assert "The winner is kept." in outcome.out
    assert "The winner is kept." in Path("tuned.txt.report.html").read_text()
    first_version = Path("tuned.txt").read_text()
    assert (
        cli("tune-agent", path, "--out", "tuned.txt", "--workers", 1, "--generations", 0).code == 0
    )
    assert [fetch(f"models:/bowl/{n}").read_text() for n in (1, 2)] == [first_version, original]


def test_a_dry_run_makes_one_evaluation_and_writes_nothing(cli, write_study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write_study("echo >> calls; bowl > $2")
    outcome = cli("tune-agent", path, "--dry-run", "--workers", 2)
    assert "The start gives score -5.25" in outcome.out
    assert "16 evaluations: an estimated" in outcome.out
    assert Path("calls").read_text() == "\n"
    assert set(os.listdir()) == {"calls", "bowl.yaml", "evaluate.sh", "params.txt"}  # noqa: PTH208


def test_the_original_is_never_overwritten(cli, write_study, tmp_path):
    path = write_study()
    (link := tmp_path / "link.txt").symlink_to("params.txt")
    outcome = cli("tune-agent", path, "--out", link)
    assert (outcome.code, "never overwritten" in outcome.err) == (1, True)
