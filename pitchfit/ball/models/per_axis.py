"""FC Portugal's published rule, as a baseline: it has no flight and no bounce.

On each axis apart, a = -drag v - square_drag v |v|, in fixed steps, for `longest` seconds at most.
"""

from pitchfit.ball.models.base import REST_HEIGHT, Model, Parameter
from pitchfit.ball.state import BOUNCES, VX, VZ, Array, X, Z, kernel

ELAPSED = BOUNCES
"""It never bounces, so that entry holds its clock."""


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    h, rest_height, drag, square_drag, longest = p
    s[Z], s[VZ] = rest_height, 0.0
    for _ in range(round(min(duration, longest - s[ELAPSED]) / h)):
        for axis in range(2):
            a = -s[VX + axis] * (drag + square_drag * abs(s[VX + axis]))
            s[X + axis] += h * (s[VX + axis] + 0.5 * h * a)
            s[VX + axis] += h * a
        s[ELAPSED] += h


MODEL = Model(
    "per_axis",
    "rolling resistance on each axis (FC Portugal)",
    (
        Parameter("step", "s", 0.001, 0.1),
        REST_HEIGHT,
        Parameter("drag", "1/s", 0.0, 10.0),
        Parameter("square_drag", "1/m", 0.0, 1.0),
        Parameter("longest", "s", 0.0, 300.0),
    ),
    advance,
    spins=False,
)
