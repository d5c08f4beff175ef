import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from mlflow import MlflowClient

from pitchfit.gait.config import WalkFile
from pitchfit.gait.identification import identify_gait
from pitchfit.logs import read_log
from pitchfit.pipeline import tune_walk
from pitchfit.workflow.stage import Profile
from pitchfit.workflow.tracking import tracking_uri

ROOT = Path(__file__).parents[3]
GENERATIONS = 10
SETTINGS = f"""
tune:
  bounds: {{period: [0.18, 0.2], lean: [0.1, 0.1]}}
  rounds:
    short:
      tasks: {{sprint: {{kind: sprint, seconds: 2}}}}
      search: {{generations: {GENERATIONS}, population: 4, seeds: 1, confirm_seeds: 2}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Shared, because making MLflow's database takes seconds."""
    return tmp_path_factory.mktemp("project")


@pytest.fixture(autouse=True)
def project(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    Path("params.yaml").write_text(SETTINGS)


def runs(experiment):
    client = MlflowClient(tracking_uri())
    found = client.search_runs([client.get_experiment_by_name(experiment).experiment_id])
    return [(run.info.status, client.get_metric_history(run.info.run_id, "sigma")) for run in found]


def hear_ctrl_c():
    """A shell's background job ignores it, and so would every process that the job starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_after_ctrl_c_and_a_kill_it_resumes_to_the_same_walk_in_the_same_run(cli):
    arguments = ["tune", "K1", "--workers", "1", "--out", "resumed.json"]
    for stop, generation, code in ((signal.SIGINT, 2, 130), (signal.SIGKILL, 5, -9)):
        command = [sys.executable, "-m", "pitchfit", *arguments]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
        ) as tuning:
            for line in tuning.stderr:
                if line.startswith("short") and int(line.split()[1].split("/")[0]) >= generation:
                    tuning.send_signal(stop)
                    break
            assert "Traceback" not in tuning.stderr.read()
        assert tuning.returncode == code
        ((_, logged),) = runs("rcsssmj-k1")
        assert generation <= len(logged) < GENERATIONS

    resumed = cli(*arguments)
    assert "short 4/" not in resumed.err
    ((status, logged),) = runs("rcsssmj-k1")
    assert status == "FINISHED"
    assert {metric.step for metric in logged} == set(range(1, GENERATIONS + 1))
    cli("tune", "K1", "--workers", 1, "--out", "whole.json")
    assert Path("resumed.json").read_bytes() == Path("whole.json").read_bytes()
    values = WalkFile.load("whole.json").walk.schedule.values
    assert 0.18 <= values["period"][0] <= 0.2
    assert values["lean"] == (0.1,)


def test_it_starts_from_a_gait_identified_in_a_log(cli, raw):
    identify_gait([read_log(raw / "rcsssmj-t1" / "walk_a.log.xz")]).save(Path("gait.json"))
    Path("params.yaml").write_text(SETTINGS.replace("0.2]", "0.3]"))
    done = cli("tune", "gait.json", "--generations", 0, "--workers", 1, "--out", "seen.json")
    assert done.code == 0
    walk = WalkFile.load("seen.json").walk
    assert walk.robot.name == "T1"
    assert walk.schedule.speeds[-1] == pytest.approx(2.43, abs=0.05)
    assert walk.schedule.values["period"][-1] == pytest.approx(0.208, abs=0.003)


def test_the_stage_keeps_the_committed_walk_when_the_search_finds_only_worse(monkeypatch):
    profile = Profile("mine")
    profile.models.mkdir(parents=True)
    committed = shutil.copy(ROOT / "models/rcsssmj-t1/tuned_walk.json", profile.models)
    Path("params.yaml").write_text(
        "tune:\n"
        "  bounds: {period: [0.3, 0.34]}\n"
        "  rounds: {wild: {tasks: {sprint: {kind: sprint, seconds: 4}},\n"
        "    search: {generations: 1, population: 4, seeds: 1, sigma: 0.3, confirm_seeds: 2}}}"
    )
    monkeypatch.setattr("pitchfit.workers.usable_cores", lambda: 1)
    tune_walk.stage(profile)
    refined = WalkFile.load(profile.models / "refined_walk.json")
    assert not refined.rounds[-1].improved
    assert (refined.walk.schedule.table() == WalkFile.load(committed).walk.schedule.table()).all()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("period:", "peroid:", "did you mean period"),
        ("[0.18, 0.2]", "[0.2, 0.18]", "give the lower first"),
        ("[0.18, 0.2]", "[0, 0.2]", "must be above 0"),
        ("kind: sprint", "kind: dash", "'sprint', 'commands', 'ramp' or 'sidestep'"),
        ("population: 4", "population: 1", "population is 1"),
        ("      tasks", "      tuned_speeds: [7]\n      tasks", "tuned_speeds has 7"),
    ],
)
def test_a_bad_setting_is_named(cli, old, new, expected):
    Path("params.yaml").write_text(SETTINGS.replace(old, new))
    done = cli("tune", "T1", "--workers", 1)
    assert done.code == 1
    assert expected in done.err
    assert not Path("tuned_walk.json").exists()


def test_an_unknown_start_is_named(cli):
    assert "give a profile, a robot (T1, K1, nao0," in cli("tune", "nao").err
