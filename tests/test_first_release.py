"""What 07fe57a stored still opens, and what it let a program import is still there.

`project-07fe57a.tar.xz` is a project that that release started and ran on a made-up ball, with its
tuned and exported files, a checkpoint and its MLflow store.
"""

import importlib
import json
import tarfile
from pathlib import Path

import pytest

from pitchfit import AgentConfig, load_tables
from pitchfit.ball.results import BallReport
from pitchfit.evaluation.nao import NaoReport
from pitchfit.gait.config import WalkFile
from pitchfit.gait.identification.results import GaitReport
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.hexapod.tuning import TunedHexapod
from pitchfit.moved import MOVED
from pitchfit.tuning.search import Problem, Search, tune
from pitchfit.workflow.checking import open_project
from pitchfit.workflow.findings import Findings
from pitchfit.workflow.store import connect

KINDS = {
    "models/*/agent.json": AgentConfig,
    "models/*/ball.json": BallReport,
    "models/*/gait.json": GaitReport,
    "models/*/tuned_walk.json": WalkFile,
    "models/*/tuned_skills.json": SkillsFile,
    "models/*/tuned_hexapod.json": TunedHexapod,
    "models/*/measured.json": NaoReport,
    "reports/*/findings/*.json": Findings,
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parent / "data/project-07fe57a.tar.xz") as archive:
        for member in (each for each in archive if each.isfile()):
            (path := tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    monkeypatch.chdir(tmp_path)


def leaves(content, path=()):
    if not isinstance(content, dict | list):
        return {(path, content)}
    parts = content.items() if isinstance(content, dict) else enumerate(content)
    return {leaf for key, part in parts for leaf in leaves(part, (*path, key))}


@pytest.mark.parametrize("pattern", KINDS)
def test_a_stored_file_opens_whole(pattern):
    paths = list(Path().glob(pattern))
    assert paths
    for path in paths:
        opened = json.loads(KINDS[pattern].load(path).model_dump_json())
        lost = leaves(json.loads(path.read_text())) - leaves(opened)
        assert {place for place, value in lost if value is not None} <= {("format",)}, path


def test_its_tables_open():
    (log,) = load_tables("data/tables/mine")
    assert len(log.ball) == len(Path("data/raw/mine/kicks.csv").read_text().splitlines()) - 1


def test_its_checkpoint_is_resumed():
    def bowl(values, seed):
        return {"cost": (values["x"] - 1) ** 2 + values["y"] ** 2}

    problem, new = Problem(bowl, {"x": 3.0, "y": 2.0}, {"x": (-5, 5), "y": (-5, 5)}), []
    tune(
        problem, Search(generations=5), checkpoint=Path("checkpoint.json"), on_generation=new.append
    )
    assert [generation.number for generation in new] == [4, 5]


def test_its_parameters_are_read():
    Path("sample-params.yaml").replace("params.yaml")
    assert "rcsssmj-t1" in open_project().all


def test_its_store_opens_in_another_folder(cli):
    from mlflow.artifacts import download_artifacts

    assert cli("promote", "mine").code == 0
    assert AgentConfig.load("models:/mine@champion") == AgentConfig.load("models/mine/agent.json")
    client = connect()
    source = client.get_model_version("mine", "1").source
    download_artifacts(source, dst_path="got", tracking_uri=client.tracking_uri)
    assert [path.name for path in Path("got").rglob("*.json")] == ["agent.json"]


def test_its_project_still_runs(cli):
    outcome = cli("run")
    assert outcome.code == 0, outcome.err
    assert len(connect().search_model_versions("name = 'mine'")) == 2


def test_every_old_name_is_todays_object():
    for old, new in MOVED.items():
        (was, old_name), (home, name) = old.partition(":")[::2], new.partition(":")[::2]
        before, today = importlib.import_module(was), importlib.import_module(home)
        if old_name:
            assert getattr(before, old_name) is getattr(today, name or old_name), old
        else:
            names = [each for each in vars(today) if not each.startswith("_")]
            shared = [n for n in names if f"{was}:{n}" not in MOVED]
            assert all(getattr(before, each) is getattr(today, each) for each in shared), old
