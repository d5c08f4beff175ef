import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.gait import pendulum, swing

heights, periods = st.floats(0.2, 1.2), st.floats(0.1, 0.4)
small = st.floats(-0.5, 0.5)


@given(small, small, heights, periods)
def test_orbital_energy_is_conserved(x, v, height, time):
    def energy(x, v):
        return v**2 / 2 - 9.81 / height * x**2 / 2

    later = pendulum.advance(x, v, pendulum.frequency(height), time)
    assert energy(*later) == pytest.approx(energy(x, v), abs=1e-9)


@given(small, small, heights, periods)
def test_the_path_obeys_the_equation_of_motion(x, v, height, time):
    omega, h = pendulum.frequency(height), 1e-4
    before, now, after = (pendulum.advance(x, v, omega, time + k * h) for k in (-1, 0, 1))
    assert (after[0] - before[0]) / (2 * h) == pytest.approx(now[1], abs=1e-4)
    assert (after[1] - before[1]) / (2 * h) == pytest.approx(9.81 / height * now[0], abs=1e-3)


@given(small, small, small, st.floats(0, 0.3), heights, periods)
def test_from_any_state_the_steps_become_the_stride(x, v, stride, width, height, period):
    omega, steps = pendulum.frequency(height), []
    for sway in (width, -width, width):
        x, v = pendulum.advance(x, v, omega, period)
        capture = pendulum.capture_point(x, v, omega)
        steps.append(pendulum.next_step(capture, stride, sway, omega, period, 1.0))
        x -= steps[-1]
    assert steps[1:] == pytest.approx([stride - width, stride + width], abs=1e-6)


@given(small, small, small, small)
def test_the_swing_meets_both_ends_at_their_speeds(start, leaving, end, landing):
    def angle(phase):
        return swing.hermite(start, leaving, end, landing, phase)

    h = 1e-6
    assert (angle(0.0), angle(1.0)) == pytest.approx((start, end))
    assert (angle(h) - angle(0.0)) / h == pytest.approx(leaving, abs=1e-4)
    assert (angle(1 + h) - angle(1 - h)) / (2 * h) == pytest.approx(landing, abs=1e-4)


@given(st.floats(0.2, 0.8))
def test_the_arch_leaves_the_ends_alone(peak):
    heights = [swing.arch(phase, peak) for phase in (0.0, peak, 1.0, 1.1)]
    assert heights == pytest.approx([0, math.sin(math.pi / 2), 0, 0])
