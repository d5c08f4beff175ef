"""A project as a user starts it, with one small profile of their own, through real DVC."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from pitchfit.agent.config import AgentConfig
from pitchfit.workflow.running import _environment
from pitchfit.workflow.starting import start_project
from tests.made_balls import write_log

CONFIG = Path("models/mine/agent.json")
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


def dvc(*arguments):
    command = [sys.executable, "-m", "dvc", *arguments]
    return subprocess.check_output(command, env=_environment(), text=True)


def runs():
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{Path.cwd()}/.mlflow/mlflow.db")
    return client, client.search_runs([client.get_experiment_by_name("mine").experiment_id])


def edit(change):
    params = YAML().load(Path("params.yaml"))
    change(params)
    YAML().dump(params, Path("params.yaml"))


def only_mine(params):
    gates = {"ball_error_rest": {"max": 0.05}}
    own = {"ingest": {}, "ball": {"models": ["paper"]}, "held_out": [], "gates": gates}
    params.update(profiles={"mine": own}, profiles_without_logs={})
    params["parts"] = {part: [] for part in params["parts"]}


def started(outcome):
    lines = [line.removeprefix("mine: ") for line in outcome.err.splitlines()]
    return {line for line in lines if line.isidentifier()}


def test_from_init_to_experiments(cli, tmp_path, monkeypatch):
    folder = tmp_path / "my team"
    start_project(folder)
    monkeypatch.chdir(folder)
    edit(only_mine)
    write_log(Path("data/raw/mine/kicks.csv"), count=20)
    subprocess.run([*GIT, "add", "."], check=True)
    subprocess.run([*GIT, "commit", "-qm", "Start"], check=True)

    first = cli("run")
    assert first.code == 0, first.err
    assert started(first) == {"ingest", "fit_ball", "validate_ball", "identify_gait", "export"}
    config = AgentConfig.load(CONFIG)
    assert config.ball.values["alpha_rolling"] == pytest.approx(0.85, rel=0.01)
    assert (
        config.validation["ball_fitted_episodes"],
        config.validation["ball_held_out_episodes"],
    ) == (14, 6)
    client, [run] = runs()
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    assert run.data.tags["mlflow.source.git.commit"] == head
    assert run.data.params["sha256.kicks.csv"] == config.provenance.inputs["kicks.csv"]
    assert run.data.metrics == config.validation
    assert {"agent.json", "plots", "report.html"} < {
        a.path for a in client.list_artifacts(run.info.run_id)
    }
    subprocess.run([*GIT, "add", "."], check=True)
    subprocess.run([*GIT, "commit", "-qm", "Run"], check=True)

    good = CONFIG.read_bytes()
    edit(lambda params: params["profiles"]["mine"]["gates"].update(ball_error_rest={"max": 1e-9}))
    failed = cli("run")
    assert (failed.code, started(failed)) == (1, {"export"})
    assert "ball_error_rest is" in failed.err.splitlines()[-1]
    assert CONFIG.read_bytes() == good
    assert "was not exported" in Path("reports/mine/report.html").read_text()
    subprocess.run(["git", "checkout", "-q", "."], check=True)

    dvc("exp", "run", "--queue", "-S", "hold_out.share=0.5")
    dvc("exp", "run", "--queue", "-S", "gait.folds=3")
    dvc("exp", "run", "--run-all", "--jobs", "2")
    client, found = runs()
    assert sorted(each.info.status for each in found) == ["FAILED", *["FINISHED"] * 3]
    assert {each.data.metrics["ball_held_out_episodes"] for each in found} == {6, 10}
    assert all(client.list_artifacts(each.info.run_id) for each in found)
    assert len(client.search_model_versions("name = 'mine'")) == 3
    names = {
        each.data.metrics["ball_held_out_episodes"]: each.data.tags.get("dvc.experiment")
        for each in found
    }
    change = json.loads(dvc("metrics", "diff", "--json", "HEAD", names[10]))
    assert change["reports/mine/ball.metrics.json"]["ball_held_out_episodes"]["diff"] == 4
    dvc("plots", "show")
    assert "ODENS 2013" in Path("dvc_plots/index.html").read_text()
