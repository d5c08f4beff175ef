import subprocess
import sys

import pytest

from pitchfit.errors import PitchfitError
from pitchfit.platforms import PLATFORMS, platform_of, robots


def test_the_agent_and_the_records_load_no_heavy_library():
    code = "import sys, pitchfit.agent.soccer.team; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "pitchfit.platforms.simspark.record" in loaded.split()
    assert not {"pandas", "mujoco", "mlflow", "sklearn", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_record_gives_a_walk_and_skills_that_fit_each_other(name):
    platform = PLATFORMS[name]
    robot = platform.robots()[0]
    skills = platform.untuned_skills(walk := platform.untuned_walk(robot))
    assert platform_of(walk) is platform is robots()[robot]
    assert not skills.odd_joints(walk.robot)
    assert {"long", "get_up_front", "get_up_back"} <= platform.objectives(walk, skills, None).keys()


def test_a_walk_for_an_unknown_server_is_refused():
    walk = PLATFORMS["simspark"].untuned_walk("nao0").model_copy(update={"server": "webots"})
    with pytest.raises(PitchfitError, match="nao0 on webots; pitchfit can join only rcsssmj, sim"):
        platform_of(walk)
