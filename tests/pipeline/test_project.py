"""A project as a user starts it, with one small profile of their own, through real DVC."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from ruamel.yaml import YAML

from pitchfit.agent.config import AgentConfig
from pitchfit.servers.process import LOOPBACK, free_ports, guarded
from pitchfit.workflow.running import _environment
from pitchfit.workflow.store import connect
from tests.made_balls import write_log

CONFIG = Path("models/mine/agent.json")
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


def dvc(*arguments):
    command = [sys.executable, "-m", "dvc", *arguments]
    return subprocess.check_output(command, env=_environment(), text=True, timeout=300)


def runs():
    client = connect()
    return client, client.search_runs([client.get_experiment_by_name("mine").experiment_id])


def edit(change):
    params = YAML().load(Path("params.yaml"))
    change(params)
    YAML().dump(params, Path("params.yaml"))


def only_the_paper(params):
    params["profiles"]["mine"]["ball"] = {"models": ["paper"]}
    params["profiles"]["mine"]["gates"]["ball_error_rest"] = {"max": 0.05}


def start(cli, folder, monkeypatch):
    assert cli("init", "--empty", folder).code == 0
    monkeypatch.chdir(folder)
    added = cli("add", "mine", write_log(folder.parent / "kicks.csv", count=20))
    assert added.code == 0, added.err
    edit(only_the_paper)
    commit()


def commit():
    subprocess.run([*GIT, "add", "."], check=True)
    subprocess.run([*GIT, "commit", "-qm", "Step"], check=True)


@contextmanager
def mlflow_server(folder, port):
    command = [sys.executable, "-m", "mlflow", "server", "--host", LOOPBACK, "--port", str(port)]
    command += ["--workers", "1", "--backend-store-uri", f"sqlite:///{folder}/server.db"]
    with guarded(
        command, cwd=folder, variables={"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    ) as server:
        while server.exit_code is None:
            with suppress(OSError), urlopen(f"http://{LOOPBACK}:{port}/health", timeout=5):
                break
            time.sleep(0.2)
        assert server.exit_code is None, server.output()
        yield


def started(outcome):
    lines = [line.removeprefix("mine: ") for line in outcome.err.splitlines()]
    return {line for line in lines if line.isidentifier()}


def test_from_an_empty_project_to_a_promoted_version(cli, tmp_path, monkeypatch):
    start(cli, tmp_path / "my team", monkeypatch)
    in_git = subprocess.check_output(["git", "ls-files", "data/raw"], text=True).split()
    assert "data/raw/mine/kicks.csv.dvc" in in_git and "data/raw/mine/kicks.csv" not in in_git

    first = cli("run")
    assert first.code == 0, first.err
    of_logs = {"ingest", "fit_ball", "validate_ball", "identify_gait", "analyse_teams"}
    assert started(first) == {*of_logs, "export"}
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
    commit()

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

    assert "version 1" in cli("promote", "mine").out
    (halved,) = (
        v
        for v in client.search_model_versions("name = 'mine'")
        if v.tags.get("dvc.experiment") == names[10]
    )
    assert float(halved.tags["ball_held_out_episodes"]) == 10
    assert cli("promote", "mine", "--version", halved.version).code == 0
    monkeypatch.chdir(Path.cwd().rename(tmp_path / "moved? 50%20"))
    assert AgentConfig.load("models:/mine@champion").validation["ball_held_out_episodes"] == 10
    assert cli("export", "models:/mine/1", "--out", "code").code == 0
    edit(lambda params: params["profiles"]["mine"]["gates"].update(ball_error_rest={"max": 0.06}))
    assert cli("run").code == 0
    assert AgentConfig.load("models:/mine/4") == AgentConfig.load(CONFIG)
    assert not (tmp_path / "my team").exists()


def test_no_run_is_lost_while_the_mlflow_server_is_down(cli, tmp_path, monkeypatch):
    start(cli, tmp_path / "team", monkeypatch)
    (port,) = free_ports(1)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{LOOPBACK}:{port}")
    with mlflow_server(tmp_path, port):
        assert cli("run").code == 0
    commit()

    edit(lambda params: params["hold_out"].update(share=0.5))
    offline = cli("run")
    assert offline.code == 0 and "does not answer" in offline.err
    assert AgentConfig.load(CONFIG).validation["ball_held_out_episodes"] == 10

    with mlflow_server(tmp_path, port):
        assert "version 2" in cli("promote", "mine").out
        assert [each.info.status for each in runs()[1]] == ["FINISHED"] * 2
        assert AgentConfig.load("models:/mine@champion") == AgentConfig.load(CONFIG)
