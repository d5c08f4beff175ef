"""The 3D linear inverted pendulum, x'' = w^2 x with w^2 = g / height, one axis at a time.

x is the centre of mass, measured from the supporting foot.
"""

import math

from pitchfit.gait.compiled import compiled

GRAVITY = 9.81


@compiled
def frequency(height: float) -> float:
    return math.sqrt(GRAVITY / height)


@compiled
def advance(x: float, v: float, omega: float, time: float) -> tuple[float, float]:
    """x(t) = x cosh(wt) + v/w sinh(wt), and its derivative."""
    cosh, sinh = math.cosh(omega * time), math.sinh(omega * time)
    return x * cosh + v / omega * sinh, x * omega * sinh + v * cosh


@compiled
def capture_point(x: float, v: float, omega: float) -> float:
    """x + v/w: the part of the motion that diverges, as e^(wt). A foot there stops the mass."""
    return x + v / omega


@compiled
def next_step(
    capture: float, stride: float, sway: float, omega: float, period: float, gain: float
) -> float:
    """Where to put the next foot, given the capture point at the end of this step.

    Steps of `stride` + `sway` and `stride` - `sway` by turns repeat for ever if the capture point
    leads each new foot by b = stride / (E - 1) - sway / (E + 1), with E = e^(wT). Any error from
    that is multiplied by (1 - gain) E each step.
    """
    growth = math.exp(omega * period)
    lead = stride / (growth - 1) - sway / (growth + 1)
    return stride + sway + gain * (capture - stride - sway - lead)
