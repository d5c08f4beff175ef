"""A biped that is given as a model file."""

import shutil
from pathlib import Path

import mujoco
import pytest

from pitchfit import PitchfitError
from pitchfit.gait.config import WalkFile
from pitchfit.gait.episodes import Episode
from pitchfit.platforms import platform_of
from pitchfit.robot.from_model import twin_model
from pitchfit.robot.skeleton import colliding_geoms
from pitchfit.tuning.walk.rounds import TuneSettings, sized
from pitchfit.tuning.walk.starts import load_start, untuned
from tests.robot_files import disguised, write_robot

K1 = WalkFile.load(Path(__file__).parents[2] / "models/rcsssmj-k1/tuned_walk.json").walk


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    path = write_robot(tmp_path_factory.mktemp("my robots") / "Stranger")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    walk = load_start(path).walk
    shutil.rmtree(path.parent)
    return walk


def test_its_limbs_are_told_from_its_shape(stranger):
    robot = stranger.robot
    assert (robot.name, robot.mass) == ("Stranger", pytest.approx(K1.robot.mass))
    assert robot.com == pytest.approx(K1.robot.com, abs=1e-5)
    for own, known in zip(robot.joints, K1.robot.joints, strict=True):
        assert (own.name, own.rest, own.swing) == (disguised(known.name), known.rest, known.swing)
    assert [x.joint for x in robot.right.links] == [
        disguised(x.joint) for x in K1.robot.right.links
    ]
    skills = platform_of(stranger).untuned_skills(stranger)
    assert (skills.head.yaw, skills.mirror["x2ell"]) == ("x1eh", ("x2elr", -1))


def test_a_mesh_collides_where_it_did(stranger):
    ends = []
    for model in (twin_model(stranger.physics), twin_model(K1.physics)):
        (head,) = colliding_geoms(model, model.body("Head_1").id)
        mujoco.mj_forward(model, data := mujoco.MjData(model))
        mesh = model.mesh(model.geom_dataid[head])
        points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        placed = points @ data.geom_xmat[head].reshape(3, 3).T + data.geom_xpos[head]
        ends.append([*placed.min(axis=0), *placed.max(axis=0)])
    assert ends[0] == pytest.approx(ends[1], abs=1e-5)


def test_a_stored_walk_needs_the_file_no_more_and_walks_on_a_server(stranger, tmp_path):
    WalkFile(walk=K1.model_copy(update={"robot": stranger.robot, "twin": stranger.twin})).save(
        tmp_path / "walk.json"
    )
    walk = load_start(tmp_path / "walk.json").walk
    episode = Episode(seconds=5, commands=[(1, (1.0, 0, 0))])
    for where in ("in process", "private"):
        (trace,) = platform_of(walk).walk(walk, [episode], where)
        assert trace.speed_between(3, 5) == pytest.approx(1.0, abs=0.1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</mujoco>", "", "MuJoCo cannot load it"),
        ('"torso_gyro"', '"spin"', "needs a robot to have the sensor torso_gyro"),
        ('"x3ell_pos"', '"hip"', "x3ell must each have both an actuator and a position sensor"),
    ],
)
def test_a_file_outside_the_conventions_is_refused(tmp_path, old, new, message):
    path = write_robot(tmp_path / "Odd", lambda text: text.replace(old, new))
    with pytest.raises(PitchfitError, match=f"robot.xml: .*{message}"):
        load_start(path)


def test_settings_are_scaled_to_the_robots_size():
    robot = (walk := untuned("K1")).robot
    start = {"lift": 0.2, "period": 0.3, "hip_stiffness": 400, "lean": 0.1}
    tasks = {"sprint": {"kind": "sprint", "seconds": 1}}
    settings = TuneSettings(
        size={"leg": 4 * robot.leg_length, "mass": 10 * robot.mass},
        rounds={"one": {"start": start, "limits": {"forward": 3, "turn": 2}, "tasks": tasks}},
    )
    (scaled,) = sized(walk, settings)[1].rounds.values()
    assert scaled.start == {"lift": 0.05, "period": 0.15, "hip_stiffness": 40, "lean": 0.1}
    assert (scaled.limits.forward, scaled.limits.turn) == (1.5, 2)
