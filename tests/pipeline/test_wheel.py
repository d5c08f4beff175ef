"""The wheel carries all that a project needs."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from pitchfit import AgentConfig
from tests.made_balls import write_log


def test_an_installed_wheel_starts_a_project_and_runs_a_profile(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[2])).build(
        directory=str(tmp_path), versions=["standard"]
    )
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")

    def python(*arguments, cwd=tmp_path / "team"):
        elsewhere = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=cwd, env=elsewhere, text=True
        )

    python("-m", "pitchfit", "init", "team", cwd=tmp_path)
    assert python("-c", "import pitchfit; print(pitchfit.__file__)").startswith(str(site))
    assert (tmp_path / "team/models/rcsssmj-t1/tuned_skills.json").is_file()
    params = tmp_path / "team/params.yaml"
    python("-m", "pitchfit", "add", "mine", write_log(tmp_path / "kicks.csv"))
    params.write_text(params.read_text().replace("ball: {}", "ball: {models: [paper]}"))
    python("-m", "pitchfit", "run", "mine")
    assert AgentConfig.load(tmp_path / "team/models/mine/agent.json").ball.model == "paper"
