"""A real ball: it flies, bounces, slides until speed and spin agree, and then rolls.

flying:   a = -air_drag |v| v - g
sliding:  a = -sliding along the slip, which also spins the ball up
rolling:  a = -(rolling + rolling_drag v^2) along v
bounce:   vz' = -e_n vz, and the share `grip` of the slip vanishes
"""

import math

from pitchfit.ball.models.base import GRAVITY, RADIUS, Model, Parameter
from pitchfit.ball.state import Array, grip, kernel, spin_for

LONGEST_STEP = 0.02


@kernel
def fly(s: Array, drag: float, gravity: float, duration: float) -> None:
    speed = math.sqrt(s[3] * s[3] + s[4] * s[4] + (s[5] - 0.5 * gravity * duration) ** 2)
    kept = 1.0 / (1.0 + drag * speed * duration)
    climb = kept * s[5] - 0.5 * (1.0 + kept) * gravity * duration
    s[0] += 0.5 * (1.0 + kept) * s[3] * duration
    s[1] += 0.5 * (1.0 + kept) * s[4] * duration
    s[2] += 0.5 * (s[5] + climb) * duration
    s[3] *= kept
    s[4] *= kept
    s[5] = climb


@kernel
def roll(p: Array, s: Array, duration: float) -> None:
    radius, sliding, rolling, rolling_drag, inertia = p[1], p[3], p[4], p[5], p[8]
    old_x, old_y = s[3], s[4]
    slip = math.sqrt((s[3] - radius * s[7]) ** 2 + (s[4] + radius * s[6]) ** 2)
    removed = sliding * (1.0 + 1.0 / inertia) * duration
    grip(s, radius, inertia, 1.0 if slip <= removed else removed / slip)
    speed = math.sqrt(s[3] * s[3] + s[4] * s[4])
    slower = max(speed - rolling * duration, 0.0) / (1.0 + rolling_drag * speed * duration)
    kept = slower / speed if speed > 0.0 else 0.0
    moving = duration if slower > 0.0 or slip > removed else speed / rolling
    s[6] += (1.0 - kept) * s[4] / radius
    s[7] -= (1.0 - kept) * s[3] / radius
    s[3] *= kept
    s[4] *= kept
    s[0] += 0.5 * (old_x + s[3]) * moving
    s[1] += 0.5 * (old_y + s[4]) * moving


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    gravity, radius, air_drag, e_n, share, inertia = p[0], p[1], p[2], p[6], p[7], p[8]
    while duration > 1e-9:
        step = min(duration, LONGEST_STEP)
        if s[2] == radius and s[5] == 0.0:
            if abs(s[3]) + abs(s[4]) + abs(s[6]) + abs(s[7]) < 1e-9:
                return
            roll(p, s, step)
        else:
            impact = math.sqrt(max(s[5] * s[5] + 2.0 * gravity * (s[2] - radius), 0.0))
            landing = max(s[5] + impact, 0.0) / gravity
            lands = landing < step
            step = landing if lands else step
            fly(s, air_drag, gravity, step)
            if lands:
                s[2] = radius
                if s[5] < -p[9]:
                    s[5] *= -e_n
                    grip(s, radius, inertia, share)
                else:
                    s[5] = 0.0
        spin_for(s, 0.5 * step)
        spin_for(s, 0.5 * step)
        duration -= step


MODEL = Model(
    "slide_roll",
    "slide, then roll against constant and quadratic resistance (real balls)",
    (
        GRAVITY,
        RADIUS,
        Parameter("air_drag", "1/m", 0.0002, 1.0, logarithmic=True, may_vanish=True),
        Parameter("sliding", "m/s²", 0.2, 100.0, logarithmic=True, rugged=True),
        Parameter("rolling", "m/s²", 0.005, 10.0, logarithmic=True),
        Parameter("rolling_drag", "1/m", 0.0002, 2.0, logarithmic=True, may_vanish=True),
        Parameter("e_n", "", 0.05, 0.97, rugged=True),
        Parameter("grip", "", 0.0, 1.6, may_vanish=True, rugged=True),
        Parameter("inertia", "", 0.2, 1.0),
        Parameter("min_bounce_speed", "m/s", 0.05, 5.0, may_vanish=True, rugged=True),
    ),
    advance,
    cases=120,
)
