"""A ball that slides before it rolls, seen by its noisy positions alone."""

import numpy as np
import pytest

from pitchfit import Ball
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.drift import check_ball
from pitchfit.ball.fit.ladder import fit_ball
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import read_log
from tests.made_balls import RealBall, kick, launches, tracks

TRUTH, INTERVAL, NOISE = RealBall(), 0.02, 0.001
SETTINGS = BallSettings(models=("slide_roll",))


def seen(folder, positions, noise=NOISE):
    noisy = positions + np.random.default_rng(0).normal(0, noise, positions.shape)
    tracks(noisy, INTERVAL).to_csv(folder / "tracks.csv", index=False)
    return read_log(folder / "tracks.csv")


def fitted_to(log):
    return fit_ball([log], SETTINGS).report.config()


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return fitted_to(seen(tmp_path_factory.mktemp("real"), kick(TRUTH, launches(24, 0))))


@pytest.mark.parametrize("name", ["sliding", "rolling", "rolling_drag", "air_drag", "e_n"])
def test_its_values_are_recovered(config, name):
    assert config.values[name] == pytest.approx(getattr(TRUTH, name), rel=0.1)


def test_flights_tell_a_hollow_ball_from_a_solid_one(config):
    assert config.values["inertia"] == pytest.approx(2 / 3, abs=0.1)
    assert config.values["grip"] == pytest.approx(TRUTH.grip, rel=0.015)
    assert config.values["sliding"] == pytest.approx(TRUTH.sliding, rel=0.015)


def test_a_few_clean_slides_tell_sliding_from_drag(tmp_path):
    values = fitted_to(seen(tmp_path, kick(TRUTH, launches(16, 3)[::2]), noise=0)).values
    for name in ("sliding", "rolling", "rolling_drag"):
        assert values[name] == pytest.approx(getattr(TRUTH, name), rel=0.02)


def test_a_short_look_at_a_rolling_ball_gives_its_rest(config):
    paths = kick(TRUTH, launches(40, 1)[::2] * 0.6, spin=1.0)
    t = np.arange(16) * INTERVAL
    looks = paths[:, :16] + np.random.default_rng(1).normal(0, NOISE, (len(paths), 16, 3))
    rests = [Ball.from_frames(config, t, look).rest() for look in looks]
    assert np.linalg.norm(rests - paths[:, -1], axis=1).mean() < 0.1


def test_the_spin_of_a_kick_is_that_of_its_first_instant(tmp_path):
    paths = kick(TRUTH, launches(24, 2)[::2])
    waiting = np.concatenate([paths[:, :1].repeat(25, axis=1), paths], axis=1)
    (path,) = kick(TRUTH, [[3, 0, 0]])
    ball = Ball.from_frames(fitted_to(seen(tmp_path, waiting)), np.arange(7) * INTERVAL, path[:7])
    assert ball.rest()[0] == pytest.approx(path[-1, 0], rel=0.05)


@pytest.mark.parametrize(
    ("ball", "name"),
    [(TRUTH, None), (RealBall(rolling=0.44), "rolling"), (RealBall(e_n=0.55), "e_n")],
)
def test_check_sees_a_change_through_the_unseen_spin(config, tmp_path, ball, name):
    log = seen(tmp_path, kick(ball, launches(18, 4)))
    verdict = check_ball(config, log, find_episodes(log, SETTINGS).episodes)
    assert verdict.holds == (name is None)
    assert [change.name for change in verdict.changes[:1]] == [name] * (name is not None)


@pytest.mark.parametrize(("kept", "turn"), [(0.6, 0.3), (0.75, 0.0), (0.95, 0.25)])
def test_a_touch_that_slows_or_turns_a_ball_is_cut(tmp_path, kept, turn):
    free, touched = paths = kick(TRUTH, [[3, 0, 0], [3, 0, 0]], spin=1.0)
    speed = kept * (free[51, 0] - free[49, 0]) / (2 * INTERVAL)
    (after,) = kick(TRUTH, [[speed * np.cos(turn), speed * np.sin(turn), 0]], spin=1.0)
    touched[50:, :2] = free[50, :2] + after[:-50, :2]
    episodes = find_episodes(seen(tmp_path, paths), SETTINGS).episodes
    assert [each.stretch.begins for each in episodes] == [
        *["start of the log"] * 2,
        "post or touch",
    ]
    assert episodes[-1].t[0] == pytest.approx(1, abs=0.1)
