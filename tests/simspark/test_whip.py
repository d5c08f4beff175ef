import numpy as np
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.percept import Percept
from pitchfit.agent.soccer.simspark import PITCH
from pitchfit.agent.soccer.world import WorldModel
from pitchfit.ball.prediction import Ball
from pitchfit.gait.controller import ANGLES, ORIENTATION, STEPPING
from pitchfit.gait.skills.config import Thrust, WalkKick
from pitchfit.gait.skills.kicking import Shot, quick_pilot
from pitchfit.gait.skills.mover import Mover
from pitchfit.gait.skills.steering import Course
from pitchfit.gait.skills.strike import Strike
from pitchfit.gait.walker import Walker
from pitchfit.platforms.simspark.untuned import NaoTactics, untuned_walk

WHIP, FORWARD = (-0.1, 0.5, 2.0, 3.0, -2.5, -0.7), (0.1, 0.0, 0.0)
CYCLE = 0.02
KICK = WalkKick(speed=0.1, values={"kick_period": 2.4, "wind_time": 0.4}, whip=WHIP)


EITHER_FOOT = pytest.mark.parametrize(("foot", "signs"), [(0, 1), (1, (1, -1, 1, 1, 1, -1))])


def stepping_on(foot):
    """A walker on that foot, and the senses of a robot that never moves."""
    walker = Walker(untuned_walk())
    senses = np.zeros(ANGLES + len(walker.motors))
    senses[2], senses[ORIENTATION] = 0.34, 1
    while (walker.state["mode"][0], walker.state["support"][0]) != (STEPPING, foot):
        walker.step(senses, FORWARD)
    return walker, senses


def commanded(foot, leg, thrust=None):
    """The angles of `leg` through a kick."""
    walker, senses = stepping_on(foot)
    strike, angles = Strike(walker, KICK.at(1.0), foot, 0.0, KICK.whip, thrust), []
    ball = np.array([0.3, 0.055 * (1 - 2 * foot), 0.04])
    while strike.stage != "recovery":
        angles.append(strike.step(senses, FORWARD, ball, 0.0)[walker.legs[leg]["joint"], 0])
    return np.array(angles)


@EITHER_FOOT
def test_after_the_wind_up_each_joint_runs_at_its_own_speed(foot, signs):
    speeds = np.diff(commanded(foot, foot), axis=0) / CYCLE
    assert np.isclose(speeds, np.multiply(WHIP, signs)).all(axis=1).sum() >= 3


@EITHER_FOOT
def test_the_pivot_leg_adds_its_thrust_to_the_walk_and_then_gives_it_up(foot, signs):
    thrust = Thrust(wind_up=(-0.2, 0, 0.1, 0, 0, 0), speeds=(0.5, 0.3, -1.0, 0.4, 0.6, -0.2))
    added = commanded(foot, 1 - foot, thrust) - commanded(foot, 1 - foot)
    speeds = np.diff(added, axis=0) / CYCLE
    assert np.isclose(speeds, np.multiply(thrust.speeds, signs)).all(axis=1).sum() >= 3
    assert added[:, 2].max() == pytest.approx(0.1, abs=0.02)
    assert not added[[0, -1]].any()


def test_a_kick_without_a_whip_is_stored_as_before():
    assert not {"whip", "thrust", "on_cycle"} & WalkKick(speed=0.5).model_dump().keys()
    assert WalkKick.model_validate_json(KICK.model_dump_json()) == KICK


@pytest.mark.parametrize("side", [1, -1])
def test_it_takes_the_foot_whose_line_is_on_its_side(models, side):
    """The kick goes outward, so the left foot's line begins on the left, and not on the right."""
    config = AgentConfig.load(models / "agent.json")
    mover, senses = Mover(config.walk, config.play.skills), np.zeros(32)
    senses[:4] = -1.0, 0.2 * side, 0.38, 1
    mover.step(senses, shot := Shot("long", np.zeros(3), 0.0))
    assert abs(mover.kicker.line(senses, shot)[0].place.imag) < 0.15


@pytest.mark.parametrize("stride_period", [1.0, 1.07, 1.13])
@pytest.mark.parametrize("on_cycle", [True, False])
def test_the_kicking_step_begins_on_a_cycle_only_if_the_kick_says_so(stride_period, on_cycle):
    walker, senses = stepping_on(0)
    values = KICK.at(1.0) | {"stride_period": stride_period}
    strike = Strike(walker, values, 0, 0.0, KICK.whip, None, on_cycle)
    while strike.stage == "stride":
        strike.step(senses, FORWARD, np.array([0.3, 0.055, 0.04]), 0.0)
    assert (walker.state["phase"][0] == 0) == on_cycle


def test_in_open_play_it_goes_round_a_near_ball_by_side_steps(models):
    config = AgentConfig.load(models / "agent.json")
    walk, skills = config.walk, config.play.skills
    pilot = quick_pilot(walk, skills, skills.kicks["long"])
    _, sideways, _ = pilot.to_run_up(Course(0.28 - 0.3j, 1.5, 0j), 0.28 + 0j)
    assert sideways == pytest.approx(walk.limits.sideways)
    assert pilot.steering.run_up < 0.7 * skills.steering.run_up


def test_a_ball_that_creeps_to_rest_is_known_to_millimetres(models):
    config = AgentConfig.load(models / "agent.json").ball
    model, misses = WorldModel(config, NaoTactics(), 7), []
    ball = Ball.moving(config, (1, 0, config.rest_height), (1.5, 0, 0))
    for time in np.arange(0, 7, 0.06):
        seen = ball.at(time)
        model.update(Percept(time, np.zeros(3), "play_on", PITCH, ball=seen, ball_error=0.012))
        misses.append(abs(model.ball_at(time).at(0.3) - ball.at(time + 0.3))[0])
    assert max(misses[33:]) < 0.01
