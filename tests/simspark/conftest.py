import json
import lzma
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from pitchfit.servers.simspark.launch import find_program

ROOT = Path(__file__).parents[2]
FORWARD_FIRST = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
MESHES = {"torso": (b"naobody", 2), "left": (b"lfoot", 1), "right": (b"rfoot", 1)}


def poses_in(frames):
    """By game time, the torso's and each foot's 4 x 4 pose, x forward."""
    poses, latest, places = {}, {}, {}
    for frame in frames:
        nodes = frame.split(b"(nd")
        if b"(RSG" in nodes[0]:
            places = {
                part: next(i for i, node in enumerate(nodes) if mesh in node) - depth
                for part, (mesh, depth) in MESHES.items()
                if mesh in frame
            }
        for part, index in places.items():
            if found := re.search(rb"SLT ([^)]+)", nodes[index]):
                latest[part] = np.array(found[1].split(), float).reshape(4, 4).T @ FORWARD_FIRST
        poses[float(re.search(rb"\(time ([^)]+)", frame)[1])] = dict(latest)
    return poses


@pytest.fixture(scope="session")
def read_poses():
    return poses_in


@pytest.fixture(scope="session")
def monitor_frames():
    with lzma.open(ROOT / "data/raw/simspark-nao/walk_ut.sparkmonitor.log.xz") as log:
        return log.read().splitlines()


@pytest.fixture(scope="session")
def truth(monitor_frames):
    """The monitor's poses at a game time, which the agent hears to a hundredth."""
    poses = poses_in(monitor_frames)
    times = np.array(list(poses))
    return lambda time: poses[times[np.argmin(abs(times - time))]]


@pytest.fixture(scope="session")
def walk_log():
    """UT Austin Villa's agent joins, is beamed, and walks forward for 9 s."""
    return ROOT / "data/joints/simspark-nao/walk_ut.agent.log.xz"


@pytest.fixture(scope="session")
def heard(walk_log):
    logs = {"walk": walk_log, "turn": ROOT / "tests/data/simspark/turn.agent.log.xz"}
    return {
        name: [
            line[2:] for line in lzma.decompress(path.read_bytes()).splitlines() if line[:1] == b"<"
        ]
        for name, path in logs.items()
    }


@pytest.fixture(scope="session")
def models():
    return ROOT / "models/simspark-nao"


@pytest.fixture
def rcssserver3d():
    from pitchfit.platforms.simspark.arena import close_arena

    if not (program := find_program()):
        pytest.skip("needs SimSpark: no rcssserver3d on PATH or in PITCHFIT_RCSSSERVER3D")
    yield program
    close_arena()


@pytest.fixture
def no_simspark(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PITCHFIT_RCSSSERVER3D", raising=False)


@pytest.fixture(scope="session")
def foot_errors():
    """How far forward kinematics puts each foot from the monitor's pose: metres and radians."""
    from scipy.spatial.transform import Rotation

    from pitchfit.gait.kinematics import forward
    from pitchfit.robot.description import pack_legs

    def errors(robot, angles, poses):
        for leg, part in zip(pack_legs(robot).view(np.recarray), ("left", "right"), strict=True):
            ankle, quaternion = forward(leg, angles[leg.joint])
            rotation = Rotation.from_quat(quaternion, scalar_first=True)
            length = leg.toe - leg.heel - 0.0355 * ("lle7" in robot.joint_names)
            centre = ankle + rotation.apply([length / 2, 0, 0.01 - leg.sole])
            true = np.linalg.inv(poses["torso"]) @ poses[part]
            turn = rotation.inv() * Rotation.from_matrix(true[:3, :3])
            yield np.linalg.norm(centre - true[:3, 3]), turn.magnitude()

    return lambda *arguments: list(errors(*arguments))


@pytest.fixture
def project(tmp_path, monkeypatch, models, fitted, walk_log):
    """A project as the NAO's stage finds it, made the working folder. Gives its models' folder."""
    folder = tmp_path / "models/simspark-nao"
    folder.mkdir(parents=True)
    for name in ("tuned_walk.json", "tuned_skills.json", "measured.json"):
        shutil.copy(models / name, folder)
    shutil.copy(fitted("simspark"), folder / "ball.json")
    (tmp_path / "params.yaml").write_text(json.dumps({"simspark": {"agent_log": str(walk_log)}}))
    monkeypatch.chdir(tmp_path)
    return folder
