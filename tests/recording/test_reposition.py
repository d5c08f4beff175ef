import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.recording.reposition import RepositionRule, RepositionTimers

RULE = RepositionRule()


def firings(path, seconds, rule=RULE, step=0.1):
    timers, time, fired = RepositionTimers(rule), 0.0, []
    for _ in range(round(seconds / step) + 1):
        if cause := timers.update(time, path(round(time, 6))):
            fired.append((round(time, 6), cause))
        time += step
    return fired


def test_a_still_ball_goes_exactly_on_time_and_the_timer_restarts():
    assert firings(lambda t: (1, 1, 0), 21) == [(10, "still"), (20.1, "still")]


@pytest.mark.parametrize(("share", "fires"), [(0.99, True), (1, True), (1.005, False), (3, False)])
def test_vt_divides_still_from_moving(share, fires):
    assert RULE.still_speed == pytest.approx(5 / 250 / 10)
    fired = firings(lambda t: (share * RULE.still_speed * t, 0, 0), 100)
    assert fired[:1] == ([(10, "still")] if fires else [])


@given(st.floats(1.001, 50), st.floats(0, math.tau), st.sampled_from([0.02, 0.2, 3.0, 15.0]))
def test_a_ball_faster_than_vt_is_never_still_at_any_frame_rate(share, bearing, step):
    rule = replace(RULE, frontier_x=99, frontier_y=99)
    vx, vy = (share * rule.still_speed * f(bearing) for f in (math.cos, math.sin))
    assert firings(lambda t: (vx * t, vy * t, 0), 30, rule, step) == []


def test_a_nudge_beyond_the_tolerance_restarts_the_timer_and_jitter_does_not():
    assert firings(lambda t: (0.021 * (t >= 9.9), 0, 0), 20) == [(19.9, "still")]
    assert firings(lambda t: (0.019 * math.sin(40 * t), 0, 0), 11) == [(10, "still")]


def test_bouncing_on_the_spot_is_moving():
    assert firings(lambda t: (0, 0, abs(math.sin(3 * t))), 30) == []


@pytest.mark.parametrize("place", [(2.81, 0, 0), (-2.81, 0, 0), (0, 2.01, 0), (0, -2.01, 0)])
def test_a_ball_beyond_any_frontier_goes_after_the_out_time(place):
    assert firings(lambda t: place, 1.5) == [(1, "out")]


def test_a_ball_on_the_frontier_is_in():
    assert firings(lambda t: (2.8, -2, 0), 10) == [(10, "still")]


def test_the_out_timer_runs_while_the_ball_moves():
    assert firings(lambda t: (2.75 + t, 0, 0), 1.5) == [(1.1, "out")]


def test_coming_back_in_clears_the_out_timer():
    assert firings(lambda t: (0 if t == 0.9 else 3, 0, 0), 2.5) == [(2, "out")]


def test_the_stillness_timer_does_not_run_outside():
    assert firings(lambda t: (3, 0, 0), 20, replace(RULE, out_time=15)) == [(15, "out")]
    assert firings(lambda t: (2.801 if t < 0.5 else 2.799, 0, 0), 11) == [(10.5, "still")]


def test_an_out_time_of_zero_fires_on_the_first_frame_out():
    assert firings(lambda t: (2.65 + t, 0, 0), 0.2, replace(RULE, out_time=0)) == [(0.2, "out")]


def test_a_disabled_rule_never_fires():
    assert firings(lambda t: (3 * (t > 15), 0, 0), 30, replace(RULE, enabled=False)) == []


def test_a_clock_that_starts_again_restarts_the_timer():
    timers = RepositionTimers(RULE)
    assert [timers.update(t, (0, 0, 0)) for t in (50, 59, 0, 9, 10)] == [*[None] * 4, "still"]
