import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitchfit.gait.identification import GaitReport, identify_gait
from pitchfit.logs.log import table
from pitchfit.report.gait import gait_section
from pitchfit.report.parts import Notice, Picture


@pytest.mark.parametrize(
    "velocity", [(0.6, 0, 0), (-0.3, 0, 0), (0, 0.2, 0), (0, 0, -1.2), (0.4, -0.1, 0.5)]
)
def test_a_known_walk_is_recovered_in_the_robots_frame(walker, as_log, velocity):
    (walk,) = identify_gait([as_log(walker(0.27, velocity=velocity))]).walks
    assert walk.period == pytest.approx(0.27, rel=0.003)
    assert (walk.speed_x, walk.speed_y, walk.turn_rate) == pytest.approx(velocity, abs=0.003)
    stride = 0.27 * np.array(velocity)
    assert (walk.s_x, walk.s_y, walk.s_theta) == pytest.approx(stride, abs=0.002)
    assert walk.com_height == pytest.approx(0.4)
    assert walk.game_time_start == pytest.approx(walk.t_start + 100)


@pytest.mark.parametrize("height", [0.25, 0.6])
def test_a_true_pendulum_gives_its_height_and_predicts_unseen_walks(walker, as_log, height):
    runs = [walker(velocity=(0.2 * run, 0, 0), height=height, run=run) for run in (1, 2, 3)]
    # The height must come from the motion, not from the logged one.
    report = identify_gait([as_log(pd.concat(runs).assign(com_z=0.4))])
    (gait,) = report.gaits
    assert gait.pendulum.height == pytest.approx(height, rel=0.02)
    assert gait.pendulum.roll < 0.02
    assert report.metrics()["gait_pendulum_ratio"] < 0.02


def test_held_out_error_is_not_the_fitted_one(walker, as_log):
    runs = [walker(height=0.2, run=0), walker(height=0.8, run=1)]
    report = identify_gait([as_log(pd.concat(runs))])
    assert max(walk.pendulum.residual for walk in report.walks) < 0.002
    assert report.gaits[0].held_out.pendulum_error > 0.03


@settings(max_examples=40)
@given(
    period=st.floats(0.04, 0.7),
    interval=st.sampled_from([0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.4]),
    velocity=st.sampled_from([(0.5, 0, 0), (0.1, 0, 0), (0, 0, 1.0)]),
)
def test_a_period_is_right_or_null_but_never_an_alias(walker, as_log, period, interval, velocity):
    walks = identify_gait([as_log(walker(period, interval, velocity, seconds=8))]).walks
    for walk in walks:
        if walk.period is None:
            assert walk.reason
            assert period < 4 * interval
        else:
            assert walk.period == pytest.approx(period, rel=0.03)


@pytest.mark.parametrize("period", [0.08, 0.095, 0.105, 0.16, 0.21, 0.3])
def test_a_stock_log_gives_speed_but_no_period(walker, as_log, period):
    report = identify_gait([as_log(walker(period, interval=0.2))])
    (walk,) = report.walks
    assert (walk.period, walk.s_x, walk.pendulum) == (None, None, None)
    assert "too far apart" in walk.reason
    assert walk.speed_x == pytest.approx(0.5, rel=0.01)
    assert "Frames 0.2 s apart" in report.advice[0]
    assert any(isinstance(block, Notice) for block in gait_section(report).blocks)


def test_a_beam_a_fall_and_a_gap_each_end_a_walk(walker, as_log):
    rows = walker(seconds=24)
    rows.loc[rows.t > 6, ["x", "com_x", "left_foot_x", "right_foot_x"]] += 3
    rows.loc[rows.t.between(11, 13), "qy"] = 0.7
    walks = identify_gait([as_log(rows[~rows.t.between(18, 19)])]).walks
    assert len(walks) == 4
    for walk, (start, end) in zip(walks, [(0, 6), (6, 11), (13, 18), (19, 24)], strict=True):
        assert start <= walk.t_start < walk.t_end <= end
        assert walk.speed_x == pytest.approx(0.5, rel=0.01)


def test_omitted_poses_do_not_cut_a_walk(walker, as_log):
    rows = walker(interval=0.2, velocity=(1.0, 0, 0))
    stale = rows.index % 7 == 3
    rows.loc[stale, ["x", "y"]] = rows[["x", "y"]].shift()[stale]
    (walk,) = identify_gait([as_log(rows.assign(fresh=~stale))]).walks
    assert walk.duration > 10


def test_a_log_without_feet_still_gives_speeds(walker, as_log):
    (walk,) = identify_gait([as_log(walker(left_foot_z=np.nan, com_z=np.nan))]).walks
    assert walk.speed_x == pytest.approx(0.5, rel=0.01)
    assert "feet" in walk.reason


def test_no_walk_is_advice_and_not_an_error(walker, as_log):
    for robots, cause in [
        (table("robots"), "No robot is in"),
        (walker(velocity=(0, 0, 0)), "No robot walks"),
        (walker(seconds=0.03), "No robot walks"),
    ]:
        report = identify_gait([as_log(robots)])
        assert report.walks == []
        assert cause in report.advice[0]
        assert report.metrics()["gait_pendulum_error"] is None
        assert gait_section(report).blocks == report.advice


def test_the_stored_file_is_enough_for_the_report(walker, as_log, tmp_path):
    report = identify_gait([as_log(walker(team=r"$\nope$ <b>"))])
    report.save(tmp_path / "gait.json")
    loaded = GaitReport.load(tmp_path / "gait.json")
    assert loaded == report
    assert any(isinstance(block, Picture) for block in gait_section(loaded).blocks)
