"""Calibrating and validating on the real server, as the stages do, and the report of it."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from pitchfit import AgentConfig
from pitchfit.evaluation.walk.validation import WalkReport
from pitchfit.gait.config import Limits, VelocityMap, WalkFile
from pitchfit.gait.episodes import Episode
from pitchfit.pipeline import calibrate_walk, validate_walk
from pitchfit.platforms import platform_of
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.report.parts import Notice, Picture
from pitchfit.report.walk import walk_section
from pitchfit.workflow.stage import Profile

ROOT = Path(__file__).parents[3]
TUNED = ROOT / "models/rcsssmj-t1/tuned_walk.json"
PROFILE = Profile("mine")


def test_the_map_corrects_a_gait_that_misses_its_speed(tmp_path, monkeypatch):
    walk = AgentConfig.load(ROOT / "tests/data/rcsssmj-t1.agent.json").walk
    # Without its integral gain, nothing makes up for a pivot that is out of place.
    count = len(walk.schedule.speeds)
    values = walk.schedule.values | {"speed_gain": (1e-9,) * count, "pivot_ahead": (0.02,) * count}
    schedule = walk.schedule.model_copy(update={"values": values})
    biased = walk.model_copy(
        update={"schedule": schedule, "limits": Limits(forward=1.0), "velocity_map": VelocityMap()}
    )
    monkeypatch.chdir(tmp_path)
    WalkFile(walk=biased).save(PROFILE.models / "refined_walk.json")
    Path("params.yaml").write_text(
        "calibrate_walk: {forward: [0.3, 0.6, 1], backward: [], sideways: [], turn: []}"
    )
    calibrate_walk.stage(PROFILE)
    calibrated = WalkFile.load(PROFILE.models / "walk.json").walk
    episode = Episode(seconds=8, commands=[(0, (0.5, 0, 0))])
    before, after = (
        roll_out(each, episode).mean_velocity(4, 8)[0] for each in (biased, calibrated)
    )
    assert before != pytest.approx(0.5, rel=0.1)
    assert after == pytest.approx(0.5, rel=0.05)


def test_actions_miss_the_same_cycles_on_a_server_as_in_process():
    walk = WalkFile.load(TUNED).walk
    late = Episode(seconds=0.9, missed=0.8, seed=1)
    (served,) = platform_of(walk).walk(walk, [late], "private")
    gaps = [
        abs(served.poses[:, 2] - roll_out(walk, each).poses[:, 2]).max()
        for each in (late, Episode(seconds=0.9))
    ]
    assert gaps[0] < gaps[1] / 2


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        WalkFile.load(TUNED).save(PROFILE.models / "walk.json")
        Path("params.yaml").write_text("validate_walk: {servers: 1}")
        validate_walk.stage(PROFILE)
    return folder / PROFILE.reports


def test_the_committed_walk_meets_its_targets_on_the_real_server(reports):
    metrics = json.loads((reports / "walk.metrics.json").read_text())
    assert min(metrics["walk_top_speed"], metrics["walk_speed_by_5_s"]) >= 2.8
    assert [metrics[f"walk_{kind}_falls"] for kind in ("sprint", "command", "tracking")] == [0] * 3
    assert metrics["walk_tracking_error"] <= 0.1
    assert metrics["walk_standing_speed"] < 0.03
    assert metrics["walk_stop_seconds"] < 3


def test_the_report_has_its_figures_and_tells_of_a_fall(reports):
    report = WalkReport.load(reports / "walk_report.json")
    metrics = {name: 0 if "falls" in name else value for name, value in report.metrics.items()}
    metrics |= {"walk_push_falls": 2, "walk_turn_error": None}
    blocks = walk_section(report.model_copy(update={"metrics": metrics})).blocks
    pictures = {block.name: block.content for block in blocks if isinstance(block, Picture)}
    plots = {"walk_velocities.png", "commands.png", "walk_paths.png", "walk_tuning.png"}
    assert set(pictures) == {"walk.gif", *plots}
    assert Image.open(io.BytesIO(pictures["walk.gif"])).n_frames > 30
    assert Notice("It fell in 2 of these runs.") in blocks
