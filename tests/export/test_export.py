import json
import runpy
import shutil
import subprocess

import numpy as np
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport

MODELS = [
    ("simspark", "stepped"),
    ("simspark", "paper"),
    ("simspark", "fc_portugal"),
    ("rcsssmj", "slide_roll"),
    ("rcsssmj", "pyramid"),
]
TIMES = [0.0, 0.013, 0.5, 2.0, np.inf]
MAIN = """
#include <cstdio>
#include "ball_model.hpp"
int other_unit();
int main() {
  pitchfit::Vector p, v, w;
  int spins;
  double t;
  while (std::scanf("%lf %lf %lf %lf %lf %lf %lf %lf %lf %d %lf", &p.x, &p.y, &p.z, &v.x, &v.y,
                    &v.z, &w.x, &w.y, &w.z, &spins, &t) == 11) {
    const pitchfit::Ball ball = spins ? pitchfit::Ball(p, v, w) : pitchfit::Ball(p, v);
    const pitchfit::Vector at = std::isinf(t) ? ball.rest() : ball.at(t);
    std::printf("%.12g %.12g %.12g\\n", at.x, at.y, at.z);
  }
  return other_unit();
}
"""


def launches(config):
    random = np.random.default_rng(3)
    for n in range(12):
        height, lift = (0, 0) if n % 3 == 0 else random.uniform(0, [0.5, 4])
        position = [*random.uniform(-5, 5, 2), config.floor + config.rest_height + height]
        spin = list(random.uniform(-30, 30, 3)) if n % 2 else None
        yield position, [*random.uniform(-6, 6, 2), lift], spin


@pytest.fixture(params=MODELS, ids=lambda case: case[1])
def exported(request, cli, fitted, tmp_path):
    """The config, with the library's predictions; its files are in tmp_path."""
    server, model = request.param
    assert cli("export", fitted(server), "--model", model, "--out", tmp_path).code == 0
    config = BallReport.load(fitted(server)).config(model)
    balls = [Ball.moving(config, *launch) for launch in launches(config)]
    return config, np.array([ball.at(t) for ball in balls for t in TIMES])


def test_the_python_file_agrees_with_the_library(exported, tmp_path):
    config, expected = exported
    source = (tmp_path / "ball_model.py").read_text()
    assert {line for line in source.splitlines() if "import " in line} == {
        "import copy",
        "import math",
    }
    theirs = runpy.run_path(str(tmp_path / "ball_model.py"))["Ball"]
    balls = [theirs(*launch) for launch in launches(config)]
    assert np.array([ball.at(t) for ball in balls for t in TIMES]) == pytest.approx(
        expected, abs=1e-5
    )
    rests = np.array([ball.rest() for ball in balls])
    assert np.linalg.norm(rests - expected[len(TIMES) - 1 :: len(TIMES)], axis=1).max() < 0.005
    assert balls[1].after(0.25).after(0.25).position() == pytest.approx(balls[1].at(0.5), abs=1e-3)


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler is on PATH")
def test_the_header_compiles_cleanly_and_agrees_with_the_library(exported, tmp_path):
    config, expected = exported
    (tmp_path / "main.cpp").write_text(MAIN)
    (tmp_path / "other.cpp").write_text('#include "ball_model.hpp"\nint other_unit() { return 0; }')
    strict = ["-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["c++", *strict, "main.cpp", "other.cpp"], cwd=tmp_path, check=True)
    rows = [
        [*position, *velocity, *(spin or [0, 0, 0]), int(spin is not None), t]
        for position, velocity, spin in launches(config)
        for t in TIMES
    ]
    typed = "\n".join(" ".join(map(str, row)) for row in rows)
    printed = subprocess.check_output([tmp_path / "a.out"], input=typed, text=True)
    assert np.loadtxt(printed.splitlines()) == pytest.approx(expected, abs=1e-5)


def test_each_value_is_a_name_a_tab_and_the_exact_number(cli, fitted, tmp_path):
    cli("export", fitted("simspark"), "--out", tmp_path)
    values = dict(line.split("\t") for line in (tmp_path / "values.tsv").read_text().splitlines())
    report = BallReport.load(fitted("simspark"))
    assert values["ball_model"] == "stepped"
    assert float(values["ball_drag"]) == report.config().values["drag"]
    assert float(values["measured_alpha_rolling"]) == report.measured["alpha_rolling"].value


def test_a_profiles_name_never_reaches_the_code(cli, fitted, tmp_path):
    ball = BallReport.load(fitted("simspark")).config()
    AgentConfig(profile='"""\nHOSTILE', ball=ball).save(tmp_path / "agent.json")
    assert cli("export", tmp_path / "agent.json", "--out", tmp_path / "out").code == 0
    written = list((tmp_path / "out").iterdir())
    assert len(written) == 5
    assert not any("HOSTILE" in path.read_text() for path in written)


def test_a_config_with_no_ball_gives_its_values_alone(cli, tmp_path):
    AgentConfig(profile="hexapod", hexapod=HexapodConfig()).save(tmp_path / "agent.json")
    assert cli("export", tmp_path / "agent.json", "--out", tmp_path / "out").code == 0
    [written] = (tmp_path / "out").iterdir()
    assert "hexapod_drive_period\t2.0\n" in written.read_text()


def test_a_value_that_is_not_a_number_is_refused(cli, fitted, tmp_path):
    content = json.loads(fitted("simspark").read_text())
    content["models"]["stepped"]["config"]["values"]["drag"] = "0; abort()"
    (tmp_path / "ball.json").write_text(json.dumps(content))
    outcome = cli("export", tmp_path / "ball.json", "--out", tmp_path / "out")
    assert outcome.code == 1
    assert "values.drag" in outcome.err
    assert not (tmp_path / "out").exists()
