"""Fitted to each server's ball_a, and judged on its ball_b."""

import numpy as np
import pytest

from pitchfit import Ball
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.drift import check_ball
from pitchfit.ball.evaluate.holdout import try_on
from pitchfit.ball.fit.ladder import fit_ball
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import read_log


def logs_of(raw, profile):
    return [read_log(path) for path in sorted((raw / profile).glob("ball_*"))]


def judged(raw, profile):
    fitted, held_out = logs_of(raw, profile)
    report = fit_ball([fitted]).report
    return report, try_on(report, find_episodes(held_out, BallSettings()).episodes)


def test_simspark(raw):
    report, trial = judged(raw, "simspark-nao")
    assert len(trial.episodes) == 60
    assert report.measured["alpha_flying"].value == pytest.approx(0.386, rel=0.01)
    assert report.measured["alpha_rolling"].value == pytest.approx(1.062, rel=0.01)
    assert report.selected == "stepped"
    assert not any("viscous" in warning for warning in report.warnings)
    for cases in (trial, trial.from_launches()):
        assert cases.score("stepped").with_rotation.at_rest < 0.002
        assert cases.score("stepped").from_positions.at_rest < 0.02
    assert trial.coverage("stepped") > 0.9


def test_rcsssmj(raw):
    report, trial = judged(raw, "rcsssmj-t1")
    assert report.selected == "pyramid"
    assert "the viscous law fits badly" in report.warnings[0]
    assert trial.from_launches().score("pyramid").with_rotation.at_rest < 0.018
    assert report.config().values["stiffness"] == pytest.approx(5000, rel=0.001)
    rolled_out = [each for each in trial.episodes[:16] if len(each.t) > 26]
    misses = [
        Ball.from_frames(report.config(), each.t[:26], each.positions[:26]).rest()
        - each.positions[-1]
        for each in rolled_out
    ]
    assert np.median(np.linalg.norm(misses, axis=1)) < 0.1
    lobs = [Ball.moving(report.config(), (0, 0, 0.11), (9, 6, 8 + n / 100)) for n in range(60)]
    assert np.linalg.norm(np.diff([ball.rest() for ball in lobs], axis=0), axis=1).max() < 0.2
    assert trial.from_launches().score("odens").best.at_rest > 3
    assert 0.9 <= trial.coverage("pyramid") < 1


@pytest.mark.parametrize(
    ("server", "profile", "factor"),
    [
        ("simspark", "simspark-nao", 1),
        ("rcsssmj", "rcsssmj-t1", 1),
        ("simspark", "simspark-nao", 1.1),
    ],
)
def test_a_config_holds_on_its_own_server_unless_its_drag_is_off(
    raw, fitted, server, profile, factor
):
    config, log = BallReport.load(fitted(server)).config(), logs_of(raw, profile)[1]
    if factor != 1:
        config.values["drag"] *= factor
    verdict = check_ball(config, log, find_episodes(log, BallSettings()).episodes[:20])
    assert verdict.holds == (factor == 1)
    assert [change.name for change in verdict.changes][:1] == ([] if factor == 1 else ["drag"])
