"""Each language answers the shipped test vectors as the library did."""

import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.aiming import aim
from pitchfit.cli import main

HERE = Path(__file__).parent
T1 = HERE.parents[1] / "models/rcsssmj-t1/agent.json"


@pytest.fixture(scope="module", params=["pyramid", "stepped"])
def folder(request, fitted, tmp_path_factory):
    out = tmp_path_factory.mktemp(request.param)
    config = T1 if request.param == "pyramid" else fitted("simspark")
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(config), "--out", str(out)])
    return out


def vectors(folder):
    lines = (folder / "test_vectors.tsv").read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def compare(folder, answers):
    expected = vectors(folder)
    assert {call for call, _, _ in expected} == {"at", "radius", "intercept", "aim", "track"}
    for (call, given, right), answer in zip(expected, answers, strict=True):
        assert answer == pytest.approx(np.array(right.split(), float), abs=2e-3), (call, given)


def ask(folder, *command):
    typed = "".join(f"{call} {given}\n" for call, given, _ in vectors(folder))
    printed = subprocess.check_output(command, input=typed, text=True, cwd=folder)
    return [np.array(line.split(), float) for line in printed.splitlines()]


def test_python(folder):
    module = runpy.run_path(str(folder / "ball_model.py"))
    tracker = module["Tracker"]()

    def answer(call, given):
        n = [float(word) for word in given.split()]
        if call == "aim":
            return module["aim"](n[:2], n[2:])[:3]
        if call == "track":
            ball = tracker.update(n[0], n[1:4], n[4])
            return [*ball.position(), *ball.velocity()]
        ball = module["Ball"](n[:3], n[3:6])
        if call == "intercept":
            point, seconds = ball.intercept(n[6:8], n[8])
            return [*point, seconds]
        return ball.at(n[6]) if call == "at" else [ball.radius(n[6])]

    compare(folder, [np.array(answer(call, given)) for call, given, _ in vectors(folder)])


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler is on PATH")
def test_cpp(folder):
    strict = ["-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "-I."]
    subprocess.run(["c++", *strict, HERE / "answer.cpp"], cwd=folder, check=True)
    compare(folder, ask(folder, "./a.out"))


@pytest.mark.skipif(not shutil.which("javac"), reason="no Java compiler is on PATH")
def test_java(folder):
    sources = ["BallModel.java", HERE / "Answer.java"]
    subprocess.run(["javac", "-Xlint:all", "-Werror", "-d", ".", *sources], cwd=folder, check=True)
    compare(folder, ask(folder, "java", "Answer"))


def test_a_configs_own_kicks_are_aimed_as_its_agent_aims_them(cli, tmp_path):
    assert cli("export", T1, "--out", tmp_path, "--java-package", "my.team").code == 0
    assert (tmp_path / "BallModel.java").read_text().startswith("package my.team;")
    module, config = runpy.run_path(str(tmp_path / "ball_model.py")), AgentConfig.load(T1)
    ours = aim(config.ball, config.play.skills, "pass", 1 + 1j, 6 + 3j)
    direction, power, reach, _ = module["aim"]((1, 1), (6, 3), module["KICK_PASS"])
    assert (direction, power) == pytest.approx((ours.direction, ours.power), abs=2e-3)
    assert reach == pytest.approx(abs(5 + 2j), abs=0.05)


def test_a_package_name_cannot_hold_code(cli, tmp_path):
    outcome = cli("export", T1, "--out", tmp_path / "out", "--java-package", "a; class B {}")
    assert "no name for a Java package" in outcome.err
    assert not (tmp_path / "out").exists()
