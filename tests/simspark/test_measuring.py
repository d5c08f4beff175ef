"""Calibration and validation, on runs whose answers are known."""

import cmath

import numpy as np
import pytest

from pitchfit.agent.soccer.aiming import launched
from pitchfit.ball.results import BallReport
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import NaoReport
from pitchfit.evaluation.play.trials import GetUpTrial, RunTrial
from pitchfit.evaluation.walk.validation import judge_commands
from pitchfit.gait.config import VelocityMap
from pitchfit.gait.episodes import Episode, Trace
from pitchfit.gait.skills.config import Kick, Launch
from pitchfit.platforms.simspark.walking import start_for
from pitchfit.tuning.simspark.kick import Outcome, fit_launch

MISS = Outcome(0, False, np.zeros((50, 3)))


@pytest.fixture(scope="module")
def ball(fitted):
    return BallReport.load(fitted("simspark")).config()


def kicked(ball, angle, speed=4.0):
    kick = Kick(launches=(Launch(power=1, speed=speed, rise=2.0, spin=0.3, carry=(0, 0.02)),))
    path = launched(ball, kick, 0j, angle, 1.0).path(np.arange(0, 9, 0.02))
    return Outcome(1, False, np.vstack([np.tile(path[0], (20, 1)), path]))


def test_the_fitted_launch_rolls_as_far_as_the_kicks_did(ball):
    outcomes = [kicked(ball, angle) for angle in (0.0, 0.1, 0.2)]
    launches, spread = fit_launch([*outcomes, MISS], ball, 0.4)
    reach = np.hypot(*outcomes[0].track[-1, :2])
    rest = launched(ball, Kick(launches=launches), 0j, 0.0, 1.0).rest()
    assert rest[0] == pytest.approx(reach, rel=0.01)
    assert launches[0].speed == pytest.approx(4.0, rel=0.05)
    assert launches[0].angle == pytest.approx(0.1, abs=0.005)
    assert spread.direction_sd == pytest.approx(np.std([0.0, 0.1, 0.2]), abs=0.005)
    assert spread.distance == pytest.approx(0.75 * reach, rel=0.01), "a miss counts"


def test_a_kick_that_mostly_misses_is_not_calibrated(ball):
    with pytest.raises(PitchfitError, match="only 1 of 3 kicks"):
        fit_launch([kicked(ball, 0.0), MISS, MISS], ball, 0.4)


def test_a_command_is_judged_at_its_end_and_not_after_a_fall():
    episode = Episode(seconds=6, commands=tuple((2.0 * n, (0.5, 0.0, 0.0)) for n in range(3)))
    poses = np.zeros((250, 7))
    poses[:, 0], poses[:, 3] = 0.02 * np.cumsum(np.where(np.arange(250) % 100 < 50, 0.1, 0.4)), 1
    run = judge_commands(episode, Trace(0.02, poses, fell=True))
    assert run.achieved == ((0.4, 0.0, 0.0),) * 2
    metrics = NaoReport(command_runs=(run,)).metrics
    assert metrics["nao_forward_error"] == pytest.approx(0.2)
    assert (metrics["nao_turn_error"], metrics["nao_command_falls"]) == (None, 1)


def test_failures_count_in_the_shares_and_not_in_the_means():
    metrics = NaoReport(
        sprints=(1.0, None, 1.2, 1.1),
        get_ups=tuple(GetUpTrial(lay_on="back", seconds=each) for each in (4.0, None)),
        solos=(RunTrial(seconds=None, length=1, robot=(), ball=()),),
    ).metrics
    assert (metrics["nao_top_speed"], metrics["nao_sprint_falls"]) == pytest.approx((1.1, 0.25))
    assert (metrics["nao_get_ups"], metrics["nao_get_up_seconds"]) == (0.5, 4.0)
    assert (metrics["nao_solo_goals"], metrics["nao_solo_seconds"]) == (0, None)


def test_a_sprint_longer_than_the_field_fits_on_its_diagonal():
    x, y, heading = start_for(Episode(seconds=26, commands=((0.0, (1.3, 0.0, 0.0)),)))
    for end in (complex(x, y), complex(x, y) + cmath.rect(26 * 1.3, heading)):
        assert abs(end.real) < 15 and abs(end.imag) < 10


def test_side_steps_make_up_for_the_lag_of_a_curve():
    lagging = VelocityMap(lag=0.2)
    assert lagging.command_for((0.5, 0.1, 1.0)) == pytest.approx((0.5, 0.2, 1.0))
    assert lagging.command_for((-0.5, 0.0, 1.0)) == pytest.approx((-0.5, -0.1, 1.0))
    assert VelocityMap.model_validate_json(lagging.model_dump_json()) == lagging
    assert "lag" not in VelocityMap().model_dump()
