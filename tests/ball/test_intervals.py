import numpy as np
import pytest

from pitchfit.ball.fit.intervals import pooled


def test_intervals_hold_where_episodes_differ_beyond_their_errors():
    """Vague values must not make the sure ones look like outliers."""
    random, held = np.random.default_rng(0), []
    errors = np.r_[np.full(10, 2e-4), np.geomspace(2e-3, 0.2, 13)]
    for _ in range(400):
        values = random.normal(1, np.hypot(0.02, errors))
        estimate = pooled(values, errors, np.arange(len(errors)), 0.4)
        held.append(estimate.low <= 1 <= estimate.high)
    assert 0.92 <= np.mean(held) <= 0.99


def test_frames_of_one_episode_do_not_count_as_more_episodes():
    values, errors, episodes = np.array([0.9, 1.0, 1.05, 1.1]), np.full(4, 1e-3), np.arange(4)
    once = pooled(values, errors, episodes, 0.4)
    repeated = pooled(*(np.repeat(each, 50) for each in (values, errors, episodes)), 0.4)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_a_wild_value_is_left_out():
    values = np.r_[np.linspace(0.99, 1.01, 9), 3.0]
    assert pooled(values, np.full(10, 1e-3), np.arange(10), 0.4).value == pytest.approx(1)
