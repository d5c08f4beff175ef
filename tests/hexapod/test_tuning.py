from pathlib import Path

import pytest

from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.tuning import (
    Floors,
    StraightWalk,
    Task,
    TunedHexapod,
    drive_values,
    tune_drive,
)
from pitchfit.hexapod.validation import trial_metrics, validate
from pitchfit.tuning.search import Search

COMMITTED = TunedHexapod.load(Path(__file__).parents[2] / "models/hexapod/tuned_hexapod.json")


def test_the_committed_gait_is_five_times_as_fast_and_straight_on_unseen_floors():
    figures = trial_metrics(validate(Setup(config=COMMITTED.config), Setup(), Floors(), 5))
    assert figures["hexapod_speed_ratio"] >= 5
    assert figures["hexapod_drift"] < 10
    assert figures["hexapod_power"] < Task().max_power


def test_a_search_speeds_up_a_slow_gait_within_its_bounds():
    bounds = {"drive_period": (0.4, 0.4), "lift_drive_amp": (1500, 1500)}
    task = Task(bounds=bounds, seconds=2, drift_cost=0)
    start = drive_values(COMMITTED.config) | {"swing_drive_amp": 0, "drive_threshold": 0.8}
    search = Search(generations=3, population=6, seeds=1, sigma=0.3, confirm_seeds=4)
    tuned = tune_drive(Setup(), start, task, search)
    assert tuned.search.score["speed"] > 1.5 * tuned.search.start_score["speed"] > 0
    for name, (low, high) in task.bounds:
        assert low <= getattr(tuned.config, name) <= high


def test_effort_over_the_bound_outweighs_speed():
    values = drive_values(COMMITTED.config)
    free = StraightWalk(Setup(), Task(seconds=2, drift_cost=0))(values, 0)
    bound = Task(seconds=2, drift_cost=0, max_power=free["power"] / 1.3)
    assert free["cost"] == pytest.approx(-free["speed"])
    assert StraightWalk(Setup(), bound)(values, 0)["cost"] > 0
