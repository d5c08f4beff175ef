import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport
from pitchfit.ball.tracker import BallTracker
from pitchfit.errors import PitchfitError
from tests.made_balls import RADIUS, Physics, fly, launches

PAPER = BallConfig(
    model="paper",
    values={
        "gravity": 9.81,
        "rest_height": RADIUS,
        "alpha_flying": 0.55,
        "alpha_rolling": 0.85,
        "e_n": 0.62,
        "e_t": 0.8,
        "e_n_growth": 1.0,
        "min_bounce_speed": 0.6,
        "max_bounces": 100,
    },
)
START = (0, 0, RADIUS)
speeds = st.floats(-8, 8)


@pytest.fixture(scope="module")
def ladder(fitted):
    simspark, rcsssmj = (BallReport.load(fitted(server)) for server in ("simspark", "rcsssmj"))
    return [PAPER, rcsssmj.config("slide_roll"), simspark.config(), rcsssmj.config()]


def test_the_closed_form_follows_a_fine_integration():
    velocities = launches(6, seed=1)
    for velocity, truth in zip(velocities, fly(Physics(), velocities), strict=True):
        path = Ball.moving(PAPER, START, velocity).path(np.arange(len(truth)) * 0.04)
        assert path == pytest.approx(truth, abs=0.005)


@given(speeds, speeds, st.floats(0, 6))
def test_every_model_comes_to_rest_on_the_ground_and_mirrors(ladder, vx, vy, vz):
    for config in ladder:
        start = (0, 0, config.rest_height + config.floor)
        ball, mirrored = (Ball.moving(config, start, (vx, side * vy, vz)) for side in (1, -1))
        assert ball.rest()[2] == pytest.approx(start[2], abs=0.003)
        assert ball.at(200) == pytest.approx(ball.rest(), abs=0.003)
        assert mirrored.rest() * (1, -1, 1) == pytest.approx(ball.rest(), abs=0.003)
        assert ball.after(0.6).at(0.4) == pytest.approx(ball.at(1.0), abs=0.01)


def test_mujocos_ball_bends_toward_the_diagonal(ladder):
    config = ladder[-1]
    heading = math.radians(20)
    velocity = (4 * math.cos(heading), 4 * math.sin(heading), 0)
    x, y, _ = Ball.moving(config, (0, 0, config.rest_height), velocity).rest()
    assert 21 < math.degrees(math.atan2(y, x)) < 45


@given(speeds, speeds, speeds, speeds, st.floats(0.2, 3))
def test_a_meeting_is_the_earliest_that_the_robot_can_make(vx, vy, x, y, speed):
    ball = Ball.moving(PAPER, START, (vx, vy, 0))
    meeting = ball.intercept((x, y), speed)
    assert meeting.point == pytest.approx(ball.at(meeting.seconds), abs=0.02)
    assert math.dist(meeting.point[:2], (x, y)) <= speed * meeting.seconds + 0.02
    for t in np.linspace(0, meeting.seconds, 20)[:-1]:
        assert math.dist(ball.at(t)[:2], (x, y)) >= speed * t - 0.05


def test_many_noisy_frames_predict_better_than_three():
    random = np.random.default_rng(0)
    truth = fly(Physics(), launches(16, seed=2)[::2], seconds=20)
    seen = truth[:, :25] + random.normal(0, 0.01, (8, 25, 3))
    t = np.arange(25) * 0.04

    def error(first):
        rests = [Ball.from_frames(PAPER, t[first:], each[first:]).rest() for each in seen]
        return np.linalg.norm(rests - truth[:, -1], axis=1).mean()

    assert error(0) < 0.03 < error(22)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Ball.moving(PAPER, (0, 0), (1, 0, 0)),
        lambda: Ball.moving(PAPER, START, (math.nan, 0, 0)),
        lambda: Ball.moving(PAPER, START, (1, 0, 0)).at(-1),
        lambda: Ball.moving(PAPER, START, (1, 0, 0)).intercept((1, 1), 0),
        lambda: Ball.from_frames(PAPER, [0, 0], [START, START]),
        lambda: BallTracker(PAPER).update(0, (math.inf, 0, 0)),
    ],
)
def test_nonsense_is_refused(mistake):
    with pytest.raises(PitchfitError):
        mistake()


def test_the_tracker_notices_a_kick_and_a_teleport_but_not_one_false_sighting():
    random, tracker = np.random.default_rng(1), BallTracker(PAPER)
    rolled = fly(Physics(), [[3, 1, 0]], seconds=20, interval=0.06)[0]

    def show(first, places):
        for n, place in enumerate(places):
            if random.random() < 0.8:
                tracker.update(first + 0.06 * n, place + random.normal(0, 0.02, 3), 0.02**2)

    show(0, [rolled[0]] * 20)
    tracker.update(1.17, (3, -4, RADIUS), 0.02**2)
    show(1.2, [rolled[0]] * 10)
    assert tracker.event.kind == "found"
    assert tracker.ball.rest() == pytest.approx(rolled[0], abs=0.03)
    show(1.8, rolled[:25])
    assert (tracker.event.kind, tracker.event.t) == ("kick", pytest.approx(1.9, abs=0.2))
    assert tracker.ball.rest() == pytest.approx(rolled[-1], abs=0.06)
    show(3.3, [np.array([-6, 2, RADIUS])] * 12)
    assert tracker.event.kind == "teleport"
    assert tracker.ball.rest() == pytest.approx([-6, 2, RADIUS], abs=0.06)


def test_the_runtime_predicts_without_the_heavy_libraries(fitted):
    script = f"""
import sys
from pitchfit.agent.config import AgentConfig
from pitchfit.ball.results import BallReport
from pitchfit.ball.tracker import BallTracker
BallTracker(BallReport.load({str(fitted("simspark"))!r}).config()).update(0, (1, 2, 0.04)).rest()
print(*sorted({{"pandas", "sklearn", "dvc", "mlflow", "matplotlib", "numpy"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "numpy\n"
