import json
import shutil
from pathlib import Path

import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.hexapod.tuning import TunedHexapod
from pitchfit.pipeline import (
    export,
    identify_hexapod,
    simulate_hexapod,
    tune_hexapod,
    validate_hexapod,
)
from pitchfit.workflow.stage import Profile
from pitchfit.workflow.tracking import tracking_uri

COMMITTED = Path(__file__).parents[2] / "models/hexapod/tuned_hexapod.json"
PARAMS = """
profiles_without_logs: {hexapod: {gates: {hexapod_speed_ratio: {min: 5}}}}
parts: {hexapod: [hexapod]}
hexapod:
  config: {foot_damping: 0.02}
  logs: {seconds: 4.6}
  task: {seconds: 2}
  search: {generations: 1, population: 4, seeds: 1, sigma: 0.002, confirm_seeds: 2}
  validation_floors: 1
  sweep: {parameter: leg_angle_limit, low: 5, high: 15, points: 2, seconds: 4}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One folder, so that MLflow's database is made once."""
    return tmp_path_factory.mktemp("hexapod")


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project)


def runs_of(experiment):
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    return client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def test_simulate_then_identify(cli):
    hidden = ["--set", "drive_period=0.83", "--set", "Drive Threshold = 0.7"]
    noise = ["--noise-metres", 0.002, "--noise-radians", 0.01]
    assert cli("hexapod", "simulate", *hidden, *noise, "--seconds", 3.5, "--out", "a.csv").code == 0
    assert Path("a.csv").read_text().startswith("t,x,y,z,")
    found = json.loads(cli("hexapod", "identify", "a.csv").out)
    assert all(list(each) == ["value", "low", "high"] for each in found.values())
    truth = {"drive_period": 0.83, "drive_threshold": 0.7}
    truth |= {"swing_drive_amp": 2000, "lift_drive_amp": 6000}
    assert {name: each["value"] for name, each in found.items()} == pytest.approx(truth, rel=0.02)


def test_every_kind_of_config_gives_the_same_values_for_unreal(cli):
    config = HexapodConfig(drive_period=0.7, z_motion_limit=8, articulation_type="free")
    AgentConfig(profile="hexapod", hexapod=config).save(Path("agent.json"))
    TunedHexapod(config=config).save(Path("tuned.json"))
    Path("own.yaml").write_text(f"hexapod: {{config: {config.model_dump_json()}}}")
    Path("flat.json").write_text(json.dumps(config.for_unreal()))
    text = cli("hexapod", "unreal", "--config", "agent.json").out
    rows = dict(line.rsplit(maxsplit=1) for line in text.splitlines())
    assert len(rows) == 17
    assert (rows["ZMotion Limit"], rows["Lift Drive Amp"]) == ("8.0", "6000.0")
    Path("typed.txt").write_text(text, encoding="utf-16")
    for name in ("tuned.json", "own.yaml", "flat.json", "typed.txt"):
        assert cli("hexapod", "unreal", "--config", name).out == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --out x.csv --set drive_peroid=1", "did you mean drive_period"),
        ("simulate --out x.csv --set drive_period", "NAME=VALUE"),
        ("simulate --out x.csv --set drive_period=nan", "drive_period is 'nan'"),
        ("simulate --out x.csv --set drive_threshold=2", "drive_threshold is '2'"),
        ("simulate --out x.csv --seconds 0", "it must last"),
        ("simulate --out x.csv --config none.json", "cannot read none.json"),
        ("simulate --out x.csv --config x.csv", "would overwrite"),
        ("identify none.csv", "none.csv"),
        ("sweep articulation_type 0 1", "not a number"),
        ("sweep drive_period 2 1", "low must be less"),
        ("sweep drive_threshold 0 3", "drive_threshold is"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(cli, arguments, cause):
    before = set(Path().iterdir())
    done = cli("hexapod", *arguments.split())
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1)
    assert cause in done.err
    assert set(Path().iterdir()) == before


def test_a_sweep_is_a_named_mlflow_run(cli):
    arguments = "sweep drive_threshold 0.5 1 --points 2 --seconds 4 --name stall --out swept"
    printed = cli("hexapod", *arguments.split()).out
    walking, stalled = (float(line.split(",")[1]) for line in printed.splitlines()[1:])
    assert walking > 0.05 > 0.01 > abs(stalled)
    assert Path("swept/sweep.csv").read_text() == printed
    assert [run.info.run_name for run in runs_of("hexapod-sweeps")] == ["stall"]


def test_the_stages_identify_tune_validate_and_report(cli):
    profile = Profile("hexapod")
    Path("params.yaml").write_text(PARAMS)
    profile.models.mkdir(parents=True)
    shutil.copy(COMMITTED, profile.models)
    for module in (simulate_hexapod, identify_hexapod, tune_hexapod, validate_hexapod):
        module.stage(profile)
    export.stage(profile)

    found = json.loads((profile.reports / "identification.metrics.json").read_text())
    assert found.pop("hexapod_held_out_misfit") < 1
    assert len(found) == 4
    assert max(found.values()) < 0.02
    walked = json.loads((profile.reports / "hexapod.metrics.json").read_text())
    assert walked["hexapod_speed_ratio"] > 5
    assert TunedHexapod.load(profile.models / "hexapod.json").config.foot_damping == 0.02
    typed = cli("hexapod", "unreal", "--config", profile.models / "hexapod.json").out
    assert (profile.models / "unreal.txt").read_text() == typed
    assert runs_of("hexapod")[-1].data.metrics["confirmed.speed"] > 0.3
    page = (profile.reports / "report.html").read_text()
    assert (page.count("data:image/gif"), page.count("data:image/png")) == (1, 3)
    assert "not of Unreal" in page


def test_tune_keeps_the_config_and_brings_its_drives_within_the_bounds(cli):
    arguments = "tune --set leg_mass=0.2 --set drive_period=9 --generations 0 --out kept.json"
    assert cli("hexapod", *arguments.split()).code == 0
    config = TunedHexapod.load("kept.json").config
    assert (config.leg_mass, config.drive_period) == (0.2, 0.5)
