"""Scoring scenes: from made-up frames, and with the example agent on the real rcsssmj."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from pitchfit.documents import parse, read_yaml
from pitchfit.servers.simspark.launch import find_program
from pitchfit.tuning.agents.scenes import Moment, Scene, watch
from pitchfit.tuning.agents.study import Settings, Study
from pitchfit.tuning.agents.tuning import StudyRun
from pitchfit.workers import in_process

STUDIES = Path(__file__).parents[3] / "studies"


def watched(scene, ball=lambda t: 0, robot=lambda t: -0.3, height=lambda t: 1, whistle=99):
    times = (0.04 * frame for frame in itertools.count())
    moments = (Moment(t, ball(t) + 0j, robot(t) + 0j, height(t), 1, t < whistle) for t in times)
    return watch(Scene.model_validate(scene), moments, lambda: None)


def roll(start, speed):
    """Of a ball that slows by 1 m/s each second, and so goes half its speed squared."""

    def travel(t):
        seconds = min(max(t - start, 0), speed)
        return speed * seconds - seconds**2 / 2

    return travel


def test_a_kick_is_scored_where_the_ball_rests_and_a_fall_costs():
    assert watched("kick", roll(1, 4))["score"] == pytest.approx(8, abs=0.01)
    fell = watched("kick", roll(1, 4), height=lambda t: 1 if t < 2.5 else 0.2)
    assert (fell["falls"], fell["score"]) == (1, pytest.approx(8 / 4 - 1, abs=0.01))
    backwards = [
        watched({"task": "kick", "direction": way}, lambda t: -roll(1, 4)(t))["score"]
        for way in (0, 180, "any")
    ]
    assert backwards == pytest.approx([-8, 8, 8], abs=0.01)
    aimed = watched({"task": "kick_at", "target": [5, 4]}, roll(1, 4))
    assert aimed["score"] == pytest.approx(5, abs=0.01)


def test_neither_a_second_touch_nor_the_referee_adds_to_a_kick():
    dribbled = watched("kick", lambda t: roll(0, 1)(t) + roll(0.8, 4)(t), robot=lambda t: t / 3)
    assert dribbled["distance"] == pytest.approx(0.5, abs=0.05)
    taken = watched("kick", lambda t: roll(0, 4)(t) if t < 1.01 else 30, whistle=1.01)
    assert taken["distance"] == pytest.approx(3.5)


def test_a_sprint_is_the_way_made_towards_the_ball():
    scene = {"task": "sprint", "robot": [0, 0, 90], "ball": [0, 9], "seconds": 4}
    assert watched(scene, robot=lambda t: t * (1 + 0.5j))["speed"] == pytest.approx(0.5)


def test_a_get_up_must_last_and_be_the_robots_own():
    wobbling = watched("get_up", height=lambda t: 1 if 1 < t < 1.5 or t > 3.01 else 0.2)
    assert wobbling["score"] == pytest.approx(3)
    carried = watched("get_up", robot=lambda t: 9 * (t > 3), height=lambda t: 1 if t > 3 else 0.2)
    assert (carried["stood"], carried["score"]) == (0, pytest.approx(18))


def example(folder, **keys):
    shutil.copytree(STUDIES / "example", folder, dirs_exist_ok=True)
    (path := folder / "study.yaml").write_text(json.dumps(read_yaml(path) | keys))
    return StudyRun(Study.read(path), in_process, folder / "kept", folder / "failures")


def test_the_example_kicks_further_after_tuning_on_the_real_server(tmp_path):
    with example(
        tmp_path,
        parameters={"lift.right_hip": {"bounds": [-70, -45], "start": -58}},
        scene={"task": "kick", "robot": [-0.3, 0.1, 0], "seconds": 0.4, "stand": 0.3},
        search={"generations": 1, "population": 4, "seeds": 1, "confirm_seeds": 2, "margin": 0},
    ) as run:
        result, tuned = run.search(lambda generation: None)
    assert (result.improved, result.failures) == (True, {})
    assert result.winner["distance"] > result.start["distance"] + 0.5
    assert tuned != (tmp_path / "kick.ini").read_bytes()


def test_a_function_scores_the_log_of_a_robot_that_was_laid_down(tmp_path):
    (tmp_path / "own.py").write_text(
        "def score(log):\n    return {'score': log.robots.z.max(), 'x': log.robots.x.iloc[0]}\n"
    )
    scene = {"task": "get_up", "robot": [-7, 0, 0], "seconds": 0.3}
    with example(tmp_path, scene=scene, score="own.py", goal="maximise") as run:
        assert run.try_start().figures == pytest.approx({"score": 0.2, "x": -7}, abs=0.1)


@pytest.mark.parametrize(
    "path", sorted(STUDIES.glob("*/*.yaml")), ids=lambda path: path.parent.name
)
def test_the_shipped_studies_are_sound(path):
    assert parse(Settings, read_yaml(path), path.name).server


STATUE = """
import socket, sys
server = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
stream = server.makefile("rb")
messages = iter([b"(scene rsg/agent/nao/nao_hetero.rsg 0)", b"(init (unum 0)(teamname Statue))"])
while True:
    message = next(messages, b"(he1 0)")
    server.sendall(len(message).to_bytes(4, "big") + message)
    stream.read(int.from_bytes(stream.read(4), "big"))
"""


@pytest.mark.skipif(not find_program(), reason="rcssserver3d is not installed")
def test_simspark_lays_down_one_agent_after_another_though_none_synchronises(tmp_path):
    (tmp_path / "statue.py").write_text(STATUE)
    command = ["{python}", "statue.py", "{port}", "{params}"]
    scene = {"task": "get_up", "wait": 0.2, "seconds": 0.4}
    with example(tmp_path, command=command, server="simspark", scene=scene) as run:
        outcomes = [run.try_start(), run.try_start()]
    # Below 0.6 of its height, it scores over 1.4 times the scene's seconds.
    assert [(each.figures["stood"], each.figures["score"] > 0.56) for each in outcomes] == [
        (0, True)
    ] * 2
