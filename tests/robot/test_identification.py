"""Known changes to the server's robot, found again from an agent's log."""

import json

import mujoco
import pytest

from pitchfit import AgentConfig
from pitchfit.evaluation.walk.validation import ValidationSettings
from pitchfit.robot.identification.identify import identify_robot
from pitchfit.robot.identification.results import RobotFile
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk import envelope
from pitchfit.workers import in_process
from pitchfit.workflow import adaptation
from pitchfit.workflow.tuning import adapting
from tests.robot_logs import MODELS, walking_log

T1 = MODELS / "rcsssmj-t1/agent.json"
KNEE, FRICTION, EXTRA_MASS = "Left_Knee_Pitch", 1.2, 2.0


def worn(spec):
    spec.joint(KNEE).frictionloss = FRICTION
    spec.body("torso").mass += EXTRA_MASS


@pytest.fixture(scope="module")
def worn_log(tmp_path_factory):
    path = tmp_path_factory.mktemp("worn") / "worn.agent.log"
    return walking_log(path, seconds=10, alter=worn, delay=2, late=0.03)


@pytest.fixture(scope="module")
def found(worn_log):
    return identify_robot([worn_log])


@pytest.fixture(scope="module")
def stock_log(tmp_path_factory):
    return walking_log(tmp_path_factory.mktemp("stock") / "stock.agent.log", shoves=0.005)


def test_just_the_changed_values_are_found_on_their_own_side(found):
    changes = {(each.quantity, each.part): each for each in found.changed}
    assert set(changes) == {("friction", KNEE), ("mass", "torso"), ("gyration", "torso")}
    knee, torso = changes["friction", KNEE], changes["mass", "torso"]
    assert knee.value == pytest.approx(FRICTION, rel=0.02)
    assert knee.low <= FRICTION <= knee.high
    assert torso.value == pytest.approx(torso.known + EXTRA_MASS, rel=0.02)
    radius = changes["gyration", "torso"]  # the mass grew, and its inertia did not
    assert torso.value * radius.value**2 == pytest.approx(torso.known * radius.known**2, rel=0.02)
    assert found.measured["delay"].value == pytest.approx(0.04)
    assert found.explained


def test_a_change_that_no_value_stands_for_is_not_called_explained(tmp_path):
    def longer_thigh(spec):
        spec.joint(KNEE).parent.pos[2] -= 0.01

    found = identify_robot([walking_log(tmp_path / "long.agent.log", 3, alter=longer_thigh)])
    assert not found.explained
    assert any("explains the log" in warning for warning in found.warnings)


def test_the_twin_predicts_held_out_motion_better_than_the_known_model(found):
    assert found.held_out.twin.torso < 0.0015
    assert found.held_out.twin.leg_joints < 0.2 * found.held_out.known.leg_joints


def test_a_limit_that_was_never_reached_is_null_with_a_reason(found):
    limit = next(x for name, x in found.joints.items() if "Head" in name)["torque_limit"]
    assert limit.value is None and limit.reason


def test_the_twin_is_exported_as_mjcf(found, cli, tmp_path):
    found.save(tmp_path / "robot.json")
    assert RobotFile.load(tmp_path / "robot.json") == found
    assert cli("export", tmp_path / "robot.json", "--out", tmp_path / "out").code == 0
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "out/twin.xml"))
    assert model.joint(KNEE).frictionloss == pytest.approx(FRICTION, rel=0.02)
    assert model.body_mass.sum() == pytest.approx(found.measured["total_mass"].value, rel=1e-3)
    assert model.numeric("action_delay").data == pytest.approx(0.04)


def test_check_names_what_changed(cli, worn_log):
    outcome = cli("check", T1, worn_log)
    assert outcome.code == 1
    assert KNEE in outcome.out and "pitchfit adapt" in outcome.out


def test_adapt_keeps_a_config_whose_physics_is_unchanged(cli, stock_log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli("adapt", T1, stock_log, "--out", "new.json", "--workers", 1)
    assert outcome.code == 0 and "unchanged" in outcome.out
    old, new = (json.loads(path.read_text()) for path in (T1, tmp_path / "new.json"))
    assert new == old


def test_adapt_gives_a_walk_that_stays_up_where_the_old_one_falls(
    found, worn_log, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    load = dict.fromkeys(("value", "low", "high"), 19.0)
    changes = [x.model_copy(update=load) if x.quantity == "mass" else x for x in found.twin.changes]
    found = found.model_copy(
        update={"twin": found.twin.model_copy(update={"changes": (*changes,), "delay": 0.02})}
    )
    monkeypatch.setattr(adaptation, "identify_robot", lambda *_: found)
    monkeypatch.setattr(adaptation, "_WALK_TRIALS", ValidationSettings(push_runs=1))
    brief = Search(generations=12, population=12, confirm_seeds=4)
    monkeypatch.setattr(adapting, "_LEARNING_SEARCH", brief)
    monkeypatch.setattr(adapting, "_STRIDE_SEARCH", Search(generations=1, seeds=1, confirm_seeds=2))
    monkeypatch.setattr(envelope, "_SPRINT_SCREEN", (8, 0))
    monkeypatch.setattr(envelope, "_COMMAND_SCREEN", (8, 1))
    monkeypatch.setattr(envelope, "SPRINTS", 2)
    monkeypatch.setattr(envelope, "COMMAND_RUNS", 2)
    old = AgentConfig.load(T1)
    # So few generations cannot learn the whole envelope.
    tame = envelope.limited(envelope.cautious(old.walk, 4), sideways=0.3, turn=1.2, backward=0.5)
    old = old.model_copy(update={"walk": tame, "play": None})
    assert not envelope.holds(adapting.on_twin(tame, found.twin), envelope.SPRINT, 6, 1, in_process)
    adaptation.adapt(old, [worn_log], tmp_path / "new.json", 60, in_process, "in process")
    new = AgentConfig.load(tmp_path / "new.json")
    assert new.walk.twin == found.twin and new.walk.reflexes
    assert new.walk.robot.mass == pytest.approx(old.walk.robot.mass + 19.0 - 11.7, rel=0.01)
    assert not envelope.mostly_falls(new.walk) and new.validation["walk_top_speed"] > 0.5


def test_a_servers_log_is_not_enough(cli, raw, tmp_path):
    log = next((raw / "rcsssmj-t1").glob("ball_a*.xz"))
    outcome = cli("adapt", T1, log, "--out", tmp_path / "new.json", "--workers", 1)
    assert outcome.code == 1 and "record-agent" in outcome.err
    assert not (tmp_path / "new.json").exists()
