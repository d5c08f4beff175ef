"""Scores, failures and processes, with small scripts for agents."""

import psutil
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.tuning.agents.evaluation import Evaluator
from pitchfit.tuning.agents.tuning import StudyRun
from pitchfit.workers import in_process


def evaluate(study, **values):
    return Evaluator(study, str(study.home))(study.untuned | values, 2**40 + 7)


def search(study, on_generation=lambda generation: None):
    with StudyRun(study, in_process, study.home / "kept", study.home / "failures") as run:
        return run.search(on_generation)


@pytest.mark.parametrize(
    ("script", "figures"),
    [
        ("echo $3 > $2", {"score": 7}),
        ("printf 1 > $2; sleep 0.1; echo 2.5 >> $2; sleep 60", {"score": 12.5}),
        ("printf '\\357\\273\\277-1e-2\\r\\n' > $2", {"score": -0.01}),
        ("""echo '{"score": 2, "fell": true, "by": "me"}' > $2""", {"score": 2, "fell": 1}),
        ("(sleep 0.1; echo 3 > $2) &", {"score": 3}),
    ],
)
def test_a_result_is_read_as_soon_as_it_is_whole(study, script, figures):
    outcome = evaluate(study(script, timeout=30))
    assert (outcome.figures, outcome.failures) == (figures, ())


def test_a_command_without_a_result_file_prints_its_score_after_its_build(study):
    build = ["cp", "{params}", "built.txt"]
    printing = study("echo hello; bowl", build=build, command="sh evaluate.sh built.txt")
    assert evaluate(printing, x=2, n=4).figures == {"score": 9}


@pytest.mark.parametrize(
    ("script", "kind", "reason"),
    [
        ("exit 3", "crash", "exit code 3"),
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("true", "no result", "without giving a score"),
        ("echo nan > $2", "bad result", "must be a finite number"),
        ("echo 0,5 > $2", "bad result", "decimal point"),
        ("setsid sleep 60 & echo $! >> pids; sleep 60", "hang", "timeout of 1 s"),
    ],
)
def test_a_failure_is_retried_once_and_leaves_no_process(study, tmp_path, script, kind, reason):
    timeout = 1 if kind == "hang" else 30
    outcome = evaluate(study(f"echo why >&2; echo $$ >> pids; {script}", timeout=timeout))
    assert not outcome.figures
    assert [(each.kind, each.output) for each in outcome.failures] == [(kind, "why\n")] * 2
    assert reason in outcome.failures[0].reason
    assert not any(psutil.pid_exists(int(pid)) for pid in (tmp_path / "pids").read_text().split())


def test_an_agent_that_reads_a_fixed_path_gets_a_copy_of_its_folder(study, tmp_path):
    copied = study("bowl > $2", folder=".", command="sh evaluate.sh link.txt {result}")
    (tmp_path / "link.txt").symlink_to(tmp_path / "params.txt")
    before = (tmp_path / "params.txt").read_bytes()
    assert evaluate(copied, x=3, n=4).figures == {"score": 10}
    assert (tmp_path / "params.txt").read_bytes() == before


def test_a_start_that_fails_stops_the_search_and_shows_why(study, tmp_path):
    with pytest.raises(PitchfitError, match=r"(?s)starting values fail.*exit code 1.*no licence"):
        search(study("echo >> calls; echo no licence; exit 1"))
    assert (tmp_path / "calls").read_text() == "\n\n"


def test_an_agent_that_breaks_midway_uses_up_no_generation(study, tmp_path):
    breaking, seen = study("test ! -e broken && bowl > $2"), []
    with pytest.raises(PitchfitError, match="every evaluation failed"):
        search(breaking, lambda generation: (tmp_path / "broken").touch())
    (tmp_path / "broken").unlink()
    result, _ = search(breaking, seen.append)
    assert ([each.number for each in seen], result.failed) == ([2], 0)


def test_an_agent_that_ignores_its_file_is_noticed(study):
    ignoring = study("echo $3 > $2")
    result, tuned = search(ignoring)
    assert "No value ever changed the score" in result.warnings[0]
    assert (result.improved, tuned) == (False, ignoring.file.path.read_bytes())
