from dataclasses import replace

import numpy as np
import pytest

from pitchfit.hexapod.identification.identify import identify
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.table import LoggedRun

HIDDEN = {
    "drive_period": 1.13,
    "drive_threshold": 0.62,
    "swing_drive_amp": 3100,
    "lift_drive_amp": 4400,
}


def logged(seconds=4.6, rate=200, **values):
    run = simulate(Setup().changed(HIDDEN | values), seconds)
    return LoggedRun("run.csv", str(values), run.logged(rate, 0.001, 0.005))


def test_hidden_drives_are_recovered_from_a_log_that_begins_in_mid_walk():
    run = logged(6, friction=0.7, contact_time=0.011)
    later = run.motion[run.motion.t > 1.5]
    elsewhere = replace(later, t=later.t + 812.3, position=later.position + np.array([5, -3, 2]))
    found = identify(replace(run, motion=elsewhere), Setup())
    for name, estimate in found.drives.items():
        assert estimate.value == pytest.approx(HIDDEN[name], rel=0.1 if "amp" in name else 0.02)
        assert estimate.low <= HIDDEN[name] <= estimate.high < 1.2 * estimate.low
    assert not found.warnings


def test_a_held_out_run_with_other_drives_is_noticed():
    found = identify(logged(), Setup(), logged(drive_threshold=0.4))
    assert found.misfit < 1 < 1.5 < found.held_out.misfit
    assert found.warnings == ("these drives do not explain run.csv",)


def test_a_robot_unlike_the_model_is_noticed():
    found = identify(logged(1.4, drive_period=0.4, z_motion_limit=5), Setup())
    assert "only the period is sure" in found.warnings[0]
    assert found.drives["drive_period"].value == pytest.approx(0.4, rel=0.01)


def test_without_swing_there_is_no_threshold():
    drives = identify(logged(2.4, drive_period=0.6, swing_drive_amp=0), Setup()).drives
    for name in ("drive_threshold", "swing_drive_amp"):
        assert drives[name].value is None
        assert "swing" in drives[name].reason
    assert drives["lift_drive_amp"].value == pytest.approx(4400, rel=0.1)


def test_without_lift_only_the_period_is_given():
    drives = identify(logged(8, lift_drive_amp=0), Setup()).drives
    assert drives.pop("drive_period").value == pytest.approx(1.13, rel=0.02)
    assert all(each.value is None and "more lift" in each.reason for each in drives.values())


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"seconds": 1.5}, "three cycles"),
        ({"seconds": 20, "rate": 4}, "more rows a second"),
        ({"lift_drive_amp": 0, "swing_drive_amp": 0}, "steady tripod beat"),
    ],
)
def test_a_log_that_cannot_tell_says_why(values, reason):
    drives = identify(logged(**values), Setup()).drives
    assert all(each.value is None and reason in each.reason for each in drives.values())


def test_a_clock_in_milliseconds_is_noticed():
    run = logged()
    found = identify(replace(run, motion=replace(run.motion, t=run.motion.t * 1000)), Setup())
    assert "give t in seconds" in found.drives["drive_period"].reason
