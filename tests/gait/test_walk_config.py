import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.documents import parse
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import AxisMap, Limits, Schedule
from pitchfit.gait.parameters import PARAMETERS


def test_the_map_is_inverted():
    measured = AxisMap(commanded=(-0.5, 0, 1, 2), achieved=(-0.4, 0, 1.5, 2.5))
    commands = [measured.command_for(wanted) for wanted in (-0.4, 0, 0.75, 2.0)]
    assert commands == pytest.approx([-0.5, 0, 0.5, 1.5])


@given(st.tuples(*[st.floats(-10, 10)] * 3))
def test_a_clamped_velocity_is_possible(velocity):
    limits = Limits(forward=2.5)
    clamped = limits.clamp(velocity)
    assert limits.clamp(clamped) == clamped
    assert all(0 <= new * old <= old * old for new, old in zip(clamped, velocity, strict=True))


def test_turns_narrow_with_speed():
    limits = Limits(forward=2.5, turn=1.5, sideways=0.3, fast_share=0.2)
    assert limits.clamp((1.0, -9, 9)) == (1.0, -0.3, 1.5)
    assert limits.clamp((9, -9, 9)) == pytest.approx((2.5, -0.06, 0.3))


def test_a_schedule_is_linear_between_its_speeds_and_level_beyond():
    schedule = Schedule(speeds=(0, 2), values={"period": (0.3, 0.2)}).at((0, 1, 3))
    assert schedule.values["period"] == pytest.approx((0.3, 0.25, 0.2))
    assert schedule.values["lift"] == (PARAMETERS["lift"].default,) * 3


@pytest.mark.parametrize(
    ("model", "content", "message"),
    [
        (Schedule, {"values": {"peroid": [0.2]}}, "did you mean period"),
        (Schedule, {"values": {"period": [0.2, 0.3]}}, "period needs 1 values"),
        (Schedule, {"values": {"period": [0]}}, "period must be above 0"),
        (Schedule, {"speeds": [1, 1]}, "speeds must rise"),
        (AxisMap, {"commanded": [0, 1], "achieved": [1, 0]}, "must both rise"),
    ],
)
def test_a_bad_value_is_named(model, content, message):
    with pytest.raises(PitchfitError, match=message):
        parse(model, content, "walk.json")
