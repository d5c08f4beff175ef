"""A real ball: it flies, bounces, slides until speed and spin agree, and then rolls.

flying:   a = -air_drag |v| v - g
sliding:  a = -sliding along the slip, which also spins the ball up
rolling:  a = -(rolling + rolling_drag v^2) along v
bounce:   vz' = -e_n vz, and the share `grip` of the slip vanishes
"""

import math

from pitchfit.ball.models.base import (
    AIR_DRAG,
    GRAVITY,
    GRIP,
    RADIUS,
    RESTITUTION,
    Model,
    Parameter,
    contact,
    rate,
    slowest_bounce,
)
from pitchfit.ball.state import (
    SOLID,
    VX,
    VY,
    VZ,
    WX,
    WY,
    Array,
    X,
    Y,
    Z,
    grip,
    has_orientation,
    kernel,
    spin_for,
)

LONGEST_STEP = 0.02


@kernel
def fly(s: Array, drag: float, gravity: float, duration: float) -> None:
    speed = math.sqrt(s[VX] * s[VX] + s[VY] * s[VY] + (s[VZ] - 0.5 * gravity * duration) ** 2)
    kept = 1.0 / (1.0 + drag * speed * duration)
    climb = kept * s[VZ] - 0.5 * (1.0 + kept) * gravity * duration
    s[X] += 0.5 * (1.0 + kept) * s[VX] * duration
    s[Y] += 0.5 * (1.0 + kept) * s[VY] * duration
    s[Z] += 0.5 * (s[VZ] + climb) * duration
    s[VX] *= kept
    s[VY] *= kept
    s[VZ] = climb


@kernel
def roll(p: Array, s: Array, duration: float) -> None:
    _gravity, radius, _air, sliding, rolling, rolling_drag, _e_n, _grip, inertia, _slowest = p
    old_x, old_y = s[VX], s[VY]
    slip = math.sqrt((s[VX] - radius * s[WY]) ** 2 + (s[VY] + radius * s[WX]) ** 2)
    removed = sliding * (1.0 + 1.0 / inertia) * duration
    grip(s, radius, inertia, 1.0 if slip <= removed else removed / slip)
    speed = math.sqrt(s[VX] * s[VX] + s[VY] * s[VY])
    slower = max(speed - rolling * duration, 0.0) / (1.0 + rolling_drag * speed * duration)
    kept = slower / speed if speed > 0.0 else 0.0
    moving = duration if slower > 0.0 or slip > removed else speed / rolling
    s[WX] += (1.0 - kept) * s[VY] / radius
    s[WY] -= (1.0 - kept) * s[VX] / radius
    s[VX] *= kept
    s[VY] *= kept
    s[X] += 0.5 * (old_x + s[VX]) * moving
    s[Y] += 0.5 * (old_y + s[VY]) * moving


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    gravity, radius, air_drag, _sliding, _rolling, _drag, e_n, share, inertia, slowest = p
    while duration > 1e-9:
        step = min(duration, LONGEST_STEP)
        if s[Z] == radius and s[VZ] == 0.0:
            if abs(s[VX]) + abs(s[VY]) + abs(s[WX]) + abs(s[WY]) < 1e-9:
                return
            roll(p, s, step)
        else:
            impact = math.sqrt(max(s[VZ] * s[VZ] + 2.0 * gravity * (s[Z] - radius), 0.0))
            landing = max(s[VZ] + impact, 0.0) / gravity
            lands = landing < step
            step = landing if lands else step
            fly(s, air_drag, gravity, step)
            if lands:
                s[Z] = radius
                if s[VZ] < -slowest:
                    s[VZ] *= -e_n
                    grip(s, radius, inertia, share)
                else:
                    s[VZ] = 0.0
        if has_orientation(s):
            spin_for(s, 0.5 * step)
            spin_for(s, 0.5 * step)
        duration -= step


MODEL = Model(
    "slide_roll",
    "slide, then roll against constant and quadratic resistance (real balls)",
    (
        GRAVITY,
        RADIUS,
        rate("air_drag", "1/m", 0.0002, 1.0, AIR_DRAG, may_vanish=True, guess=0.03),
        rate("sliding", "m/s²", 0.2, 100.0, "added deceleration while it slides", rugged=True),
        rate("rolling", "m/s²", 0.005, 10.0, "constant deceleration on the ground"),
        rate("rolling_drag", "1/m", 0.0002, 2.0, "the same, over speed squared", may_vanish=True),
        contact("e_n", 0.05, 0.97, RESTITUTION, guess=0.6),
        contact("grip", 0.0, 1.6, GRIP, may_vanish=True, guess=0.7),
        Parameter("inertia", "", 0.2, 1.0, meaning="0.4 if solid, 0.67 if hollow", guess=SOLID),
        slowest_bounce(5.0),
    ),
    advance,
    cases=120,
)
