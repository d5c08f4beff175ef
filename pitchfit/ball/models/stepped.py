"""A solid ball with spin, advanced in fixed steps h, with a soft contact: SimSpark's kind.

1. Speed shrinks by 1 - h drag, spin by 1 - h spin_drag, and gravity acts.
2. If the step began with z <= radius, vz closes the share `firmness` of its gap up to a target:
   `recovery` of the sinking a step, or `bounce` times a fall faster than `min_bounce_speed`.
3. In that contact, the share `grip` of the slip vanishes.
4. The position advances with the new velocity.
"""

from pitchfit.ball.models.base import GRAVITY, RADIUS, REST_HEIGHT, Model, Parameter
from pitchfit.ball.state import STILL, Array, grip, has_stopped, kernel, turn

SOLID = 0.4


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    h, gravity, radius, rest_height, drag, spin_drag = p[0], p[1], p[2], p[3], p[4], p[5]
    bounce, min_bounce_speed, recovery, firmness, share = p[6], p[7], p[8], p[9], p[10]
    # The push at rest_height that balances gravity.
    support = gravity * h * (1.0 - firmness) / firmness
    kept, kept_spin = 1.0 - h * drag, 1.0 - h * spin_drag
    for _ in range(round(duration / h)):
        fall = -s[5]
        for axis in range(3):
            s[3 + axis] *= kept
            s[6 + axis] *= kept_spin
        s[5] -= gravity * h
        if s[2] <= radius:
            target = max(support + recovery * (rest_height - s[2]) / h, 0.0)
            if fall > min_bounce_speed:
                target = max(target, bounce * fall)
            s[5] += firmness * max(target - s[5], 0.0)
            grip(s, radius, SOLID, share)
        for axis in range(3):
            s[axis] += h * s[3 + axis]
        turn(s, 0.5 * h)
        if has_stopped(s, radius) and abs(s[2] - rest_height) + abs(s[5]) < STILL:
            return


@kernel
def clearance(p: Array, s: Array) -> float:
    """Found by stepping back. A bounce leaves it to chance, and a launch does not."""
    h, gravity, radius, drag = p[0], p[1], p[2], p[4]
    height, climb, above = s[2] - radius, s[5], 0.0
    for _ in range(1000):
        if height <= 0.0:
            break
        above = height
        height -= h * climb
        climb = (climb + gravity * h) / (1.0 - h * drag)
    return above


MODEL = Model(
    "stepped",
    "fixed steps with spin and soft contact (SimSpark)",
    (
        Parameter("step", "s", 0.005, 0.04, choices=(0.04, 0.02, 0.01, 0.005)),
        GRAVITY,
        RADIUS,
        REST_HEIGHT,
        Parameter("drag", "1/s", 0.001, 10.0, logarithmic=True, may_vanish=True),
        Parameter("spin_drag", "1/s", 0.01, 20.0, logarithmic=True, may_vanish=True),
        Parameter("bounce", "", 0.0, 1.1, may_vanish=True, rugged=True),
        Parameter("min_bounce_speed", "m/s", 0.05, 3.0, may_vanish=True, rugged=True),
        Parameter("recovery", "", 0.02, 0.95, rugged=True),
        Parameter("firmness", "", 0.5, 1.0, rugged=True),
        Parameter("grip", "", 0.02, 1.0),
    ),
    advance,
    clearance=clearance,
    generations=60,
    cases=120,
)
