from dataclasses import replace

import pytest

from pitchfit.gait.identification import identify_gait
from pitchfit.logs import read_log

# By the game time of the command: measured apart from this code, over its last 5.5 s.
UT_SPEEDS = {2.18: 0.656, 14.18: 0.506, 26.18: 0.325, 38.18: 0.117, 50.18: -0.40}


@pytest.fixture(scope="module")
def walk_ut(raw):
    return read_log(raw / "simspark-nao" / "walk_ut.sparkmonitor.log.xz")


@pytest.mark.parametrize(("every", "period"), [(1, 0.08), (2, 0.08), (5, None), (10, None)])
def test_each_commanded_nao_walk_at_four_frame_rates(walk_ut, every, period):
    walks = identify_gait([replace(walk_ut, robots=walk_ut.robots[::every])]).walks
    assert [(walk.game_time_start + walk.duration / 2) // 12 for walk in walks] == list(range(12))
    assert [walk.period for walk in walks] == pytest.approx([period] * 12, abs=0.0005)
    assert [walk.speed_x for walk in walks[:5]] == pytest.approx([*UT_SPEEDS.values()], rel=0.02)
    assert walks[5].speed_y == pytest.approx(0.245, rel=0.02)
    assert [walk.turn_rate for walk in walks[8:10]] == pytest.approx([0.698, -1.396], rel=0.02)


def test_a_t1_on_a_pendulum_gait_moves_like_a_pendulum_of_its_height(raw):
    report = identify_gait([read_log(raw / "rcsssmj-t1" / "walk_a.log.xz")])
    assert [walk.period for walk in report.walks] == pytest.approx([0.208] * 5, rel=0.01)
    assert [walk.s_x for walk in report.walks] == pytest.approx([0.50] * 5, rel=0.03)
    (gait,) = report.gaits
    assert gait.pendulum.height == pytest.approx(gait.com_height, rel=0.1)
    assert report.metrics()["gait_pendulum_ratio"] < 0.7
