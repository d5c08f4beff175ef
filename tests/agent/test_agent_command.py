import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from pitchfit.agent import walking
from pitchfit.agent.config import AgentConfig
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkFile
from pitchfit.gait.episodes import Episode, Plan, load_traces
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.servers.framing import Connection
from pitchfit.servers.process import free_ports
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.servers.rcsssmj.trainer import Trainer

ROOT = Path(__file__).parents[2]
T1, K1 = (ROOT / "models" / f"rcsssmj-{name}" / "tuned_walk.json" for name in ("t1", "k1"))


@pytest.fixture(scope="module")
def server():
    with local_server(realtime=True, options=["--sync"]) as running:
        yield running


@contextmanager
def mock_server(*messages):
    """Answers each message with the next of `messages`, and then hangs up."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            with suppress(PitchfitError), Connection(listener.accept()[0], "", 120) as agent:
                for message in messages:
                    agent.receive()
                    agent.send(message)

        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


def perception(config, height=0.6):
    names = [name.replace("e", "j") for name in WalkFile.load(config).walk.robot.joint_names]
    return (
        "(time (now 1.0))(GS (t 0.0)(pm PlayOn))(quat (n torso_quat) (q 1.0 0.0 0.0 0.0))"
        f"(pos (n torso_pos) (p 0.0 0.0 {height}))(GYR (n torso_gyro) (rt 0.0 0.0 0.0))"
        + "".join(f"(HJ (n q_{name})(ax 0.0)(vx 0.0))" for name in names)
    ).encode()


def test_an_exported_config_walks_on_the_server_as_it_does_in_process(cli, server, tmp_path):
    walk, config, trace = WalkFile.load(T1).walk, tmp_path / "agent.json", tmp_path / "trace.csv"
    AgentConfig(profile="rcsssmj-t1", walk=walk).save(config)
    options = ["--port", server.agent_port, "--unum", 2, "--beam", "-9,8,0.5", "--trace", trace]
    done = cli("agent", config, "--walk", "-7,0,0.4", "--seconds", 4, *options)
    assert done.code == 0
    assert f"walking at {walk.limits.clamp((-7, 0, 0.4))[0]:.3g},0," in done.err
    (real,) = load_traces(trace, walk.cycle)
    simulated = roll_out(walk, Episode(seconds=4, commands=[(0, (-7, 0, 0.4))], start=(-9, 8, 0.5)))
    assert real.speed_between(2, 4) > 0.4
    assert np.abs(real.poses[:, :3] - simulated.poses[:, :3]).max() < 0.08


def test_moved_by_the_trainer_it_starts_again(server):
    walk, warnings = WalkFile.load(K1).walk, []
    with walking.join(walk, server.host, server.agent_port, "pitchfit", 3) as body:
        poses = walking.walk(body, walk, (0.6, 0, 0), warnings.append)
        list(islice(poses, 75))
        with Trainer.open(server.host, server.monitor_port) as trainer:
            trainer.move_agent("pitchfit", 3, (5, 5, 0.56), np.pi / 2)
            next(pose for pose in islice(poses, 500) if pose[0] > 4)
        *_, last = islice(poses, 150)
    assert not warnings
    assert last[0] == pytest.approx(5, abs=0.2)
    assert last[1] > 5.7


def test_a_trainer_that_leaves_frames_unread_does_not_reset_the_connection():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        trainer = Trainer.open(*listener.getsockname())
        with listener.accept()[0] as served:
            served.sendall(b"a frame")
            trainer.close()
            assert served.recv(1) == b""


def test_a_player_that_the_server_refuses_is_named(cli, server):
    options = ["--walk", "0,0,0", "--seconds", 0.1, "--port", server.agent_port, "--unum", 9]
    *_, done = (cli("agent", T1, *options, "--team", team) for team in ("pitchfit", "b", "c"))
    assert done.code == 1
    assert "refused T1 number 9 of c" in done.err


def test_with_no_server_it_says_so(cli):
    (port,) = free_ports(1)
    done = cli("agent", T1, "--walk", "1,0,0", "--port", port)
    assert done.code == 1
    assert f"no server answers at 127.0.0.1:{port}" in done.err


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([perception(T1)] * 3, "lost the connection"),
        ([perception(T1, height=0.1)] * 3, "has fallen"),
        ([perception(K1)], "the config is for another robot"),
        ([b"((RSMP 1 0))"], "check that this is the agent port"),
    ],
    ids=["lost", "fallen", "robot", "monitor"],
)
def test_trouble_with_the_server_is_named(cli, messages, expected):
    with mock_server(*messages) as port:
        done = cli("agent", T1, "--walk", "1,0,0", "--port", port)
    assert done.code == 1
    assert expected in done.err


def test_a_lost_connection_keeps_the_trace(cli, tmp_path):
    with mock_server(*[perception(T1)] * 5) as port:
        cli("agent", T1, "--walk", "1,0,0", "--port", port, "--trace", tmp_path / "trace.csv")
    assert len(load_traces(tmp_path / "trace.csv", 0.02)[0].poses) >= 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--walk", "1,0"], "three numbers"),
        (["--walk", "nan,0,0"], "three numbers"),
        (["--walk", "1,0,0", "--team", "my team"], "the team's name"),
        (["--walk", "1,0,0", "--seconds", "-1"], "--seconds is -1"),
        (["--walk", "1,0,0", "--plan", "plan.json"], "leave out --walk"),
    ],
)
def test_a_bad_option_is_named(cli, options, expected):
    done = cli("agent", T1, "--port", free_ports(1)[0], *options)
    assert done.code == 1
    assert expected in done.err


def test_a_plan_that_pushes_is_refused(cli, tmp_path):
    Plan(episodes=[Episode(seconds=2, pushes=[(1, 0.2, 0)])]).save(tmp_path / "plan.json")
    done = cli("agent", T1, "--port", free_ports(1)[0], "--plan", tmp_path / "plan.json")
    assert "cannot push" in done.err


@pytest.mark.parametrize(
    ("server_name", "expected"), [(None, "has no walk"), ("x", "only rcsssmj")]
)
def test_a_config_for_another_profile_is_refused(cli, tmp_path, server_name, expected):
    walk = server_name and WalkFile.load(T1).walk.model_copy(update={"server": server_name})
    AgentConfig(profile="other", walk=walk).save(tmp_path / "agent.json")
    done = cli("agent", tmp_path / "agent.json", "--walk", "1,0,0", "--port", free_ports(1)[0])
    assert done.code == 1
    assert expected in done.err


def test_the_runtime_loads_no_heavy_library():
    script = "import sys, pitchfit.agent.walking, pitchfit.agent.config; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).split()
    assert not {"pandas", "sklearn", "dvc", "mlflow", "matplotlib", "mujoco"} & set(loaded)
