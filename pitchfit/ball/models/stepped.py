"""A solid ball with spin, advanced in fixed steps h, with a soft contact: SimSpark's kind.

1. Speed shrinks by 1 - h drag, spin by 1 - h spin_drag, and gravity acts.
2. If the step began with z <= radius, vz closes the share `firmness` of its gap up to a target:
   `recovery` of the sinking a step, or `bounce` times a fall faster than `min_bounce_speed`.
3. In that contact, the share `grip` of the slip vanishes.
4. The position advances with the new velocity.
"""

from pitchfit.ball.models.base import (
    GRAVITY,
    GRIP,
    RADIUS,
    REST_HEIGHT,
    RESTITUTION,
    VISCOUS_DRAG,
    Model,
    Parameter,
    contact,
    rate,
    slowest_bounce,
    time_step,
)
from pitchfit.ball.state import (
    SOLID,
    STILL,
    VX,
    VZ,
    WX,
    Array,
    X,
    Z,
    grip,
    has_stopped,
    kernel,
    turn,
)


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    h, gravity, radius, rest_height, drag, spin_drag, bounce, slowest, recovery, firmness, share = p
    # The push at rest_height that balances gravity.
    support = gravity * h * (1.0 - firmness) / firmness
    kept, kept_spin = 1.0 - h * drag, 1.0 - h * spin_drag
    for _ in range(round(duration / h)):
        fall = -s[VZ]
        for axis in range(3):
            s[VX + axis] *= kept
            s[WX + axis] *= kept_spin
        s[VZ] -= gravity * h
        if s[Z] <= radius:
            target = max(support + recovery * (rest_height - s[Z]) / h, 0.0)
            if fall > slowest:
                target = max(target, bounce * fall)
            s[VZ] += firmness * max(target - s[VZ], 0.0)
            grip(s, radius, SOLID, share)
        for axis in range(3):
            s[X + axis] += h * s[VX + axis]
        turn(s, 0.5 * h)
        if has_stopped(s, radius) and abs(s[Z] - rest_height) + abs(s[VZ]) < STILL:
            return


@kernel
def clearance(p: Array, s: Array) -> float:
    """Found by stepping back. A bounce leaves it to chance, and a launch does not."""
    h, gravity, radius, _rest, drag, _spin, _bounce, _slowest, _recovery, _firmness, _grip = p
    height, climb, above = s[Z] - radius, s[VZ], 0.0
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
        time_step(0.04, 0.02, 0.01, 0.005),
        GRAVITY,
        RADIUS,
        REST_HEIGHT,
        rate("drag", "1/s", 0.001, 10.0, VISCOUS_DRAG, may_vanish=True),
        rate("spin_drag", "1/s", 0.01, 20.0, "how fast spin fades", may_vanish=True),
        contact("bounce", 0.0, 1.1, RESTITUTION, may_vanish=True, guess=0.6),
        slowest_bounce(3.0),
        contact("recovery", 0.02, 0.95, "share of any sinking undone in a step", guess=0.5),
        contact("firmness", 0.5, 1.0, "1 is a hard ground", guess=0.9),
        Parameter("grip", "", 0.02, 1.0, meaning=GRIP),
    ),
    advance,
    clearance=clearance,
    generations=60,
    cases=120,
)
