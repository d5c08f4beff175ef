import numpy as np
import pytest

from pitchfit.gait.controller import ANGLES, ORIENTATION, STEPPING
from pitchfit.gait.skills.config import WalkKick
from pitchfit.gait.skills.strike import Strike
from pitchfit.gait.walker import Walker
from pitchfit.tuning.simspark.untuned import untuned_walk

WHIP, FORWARD = (-1.0, 0.5, 2.0, 3.0, -2.5, -0.7), (0.1, 0.0, 0.0)
KICK = WalkKick(speed=0.1, values={"kick_period": 2.4, "wind_time": 0.4}, whip=WHIP)


@pytest.mark.parametrize(("foot", "signs"), [(0, 1), (1, (1, -1, 1, 1, 1, -1))])
def test_after_the_wind_up_each_joint_runs_at_its_own_speed(foot, signs):
    walker = Walker(untuned_walk())
    senses = np.zeros(ANGLES + len(walker.motors))
    senses[2], senses[ORIENTATION] = 0.34, 1
    while (walker.state["mode"][0], walker.state["support"][0]) != (STEPPING, foot):
        senses[ANGLES:] = walker.step(senses, FORWARD)[:, 0]
    strike, angles = Strike(walker, KICK.at(1.0), foot, 0.0, KICK.whip), []
    ball = np.array([0.3, 0.055 * (1 - 2 * foot), 0.04])
    while strike.stage != "recovery":
        senses[ANGLES:] = strike.step(senses, FORWARD, ball, 0.0)[:, 0]
        angles.append(senses[ANGLES + walker.legs[foot]["joint"]])
    speeds = np.diff(angles, axis=0) / walker.config.cycle
    assert np.isclose(speeds, np.multiply(WHIP, signs)).all(axis=1).sum() >= 3


def test_a_kick_without_a_whip_is_stored_as_before():
    assert "whip" not in WalkKick(speed=0.5).model_dump()
    assert WalkKick.model_validate_json(KICK.model_dump_json()) == KICK
