"""The model of the ODENS 2013 paper, in 3D and in closed form.

    x(t) = x0 + vx0 (1 - exp(-alpha t)) / alpha                          (5), and y alike
    z(t) = z0 + (vz0 + g / alpha) (1 - exp(-alpha t)) / alpha - g t / alpha   (6)
    at a bounce: vx' = e_t vx, vz' = -e_n vz, and e_n grows by e_n_growth     (3, 4)

The paper does not say when bouncing ends. Here a ball that lands slower than `min_bounce_speed`,
or has made `max_bounces`, rolls; and e_n never passes 0.95.
"""

import math

from pitchfit.ball.models.base import (
    GRAVITY,
    REST_HEIGHT,
    RESTITUTION,
    VISCOUS_DRAG,
    Model,
    Parameter,
    contact,
    rate,
    slowest_bounce,
)
from pitchfit.ball.state import BOUNCES, VX, VY, VZ, Array, X, Y, Z, kernel

MOST_ELASTIC = 0.95


@kernel
def glide(s: Array, alpha: float, gravity: float, duration: float) -> None:
    reach = -math.expm1(-alpha * duration) / alpha
    s[X] += s[VX] * reach
    s[Y] += s[VY] * reach
    s[Z] += s[VZ] * reach - gravity * (duration - reach) / alpha
    s[VX] -= alpha * reach * s[VX]
    s[VY] -= alpha * reach * s[VY]
    s[VZ] -= reach * (alpha * s[VZ] + gravity)


@kernel
def time_to_land(height: float, climb: float, alpha: float, gravity: float) -> float:
    """The later root of equation 6, by Newton's method; the apex if the ball stays below ground."""
    apex = math.log1p(alpha * max(climb, 0.0) / gravity) / alpha
    top = height + (max(climb, 0.0) - gravity * apex) / alpha
    if top <= 1e-9:
        return apex
    time = apex + math.sqrt(2.0 * top / gravity)
    for _ in range(30):
        reach = -math.expm1(-alpha * time) / alpha
        above = height + climb * reach - gravity * (time - reach) / alpha
        change = above / (climb - reach * (alpha * climb + gravity))
        time -= change
        if abs(change) < 1e-7:
            break
    return time


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    gravity, rest_height, alpha_flying, alpha_rolling, e_n, e_t, growth, min_speed, max_bounces = p
    while s[Z] != rest_height or s[VZ] != 0.0:
        landing = time_to_land(s[Z] - rest_height, s[VZ], alpha_flying, gravity)
        if not landing < duration:
            glide(s, alpha_flying, gravity, duration)
            return
        glide(s, alpha_flying, gravity, landing)
        duration -= landing
        s[Z] = rest_height
        if -s[VZ] > min_speed and s[BOUNCES] < max_bounces:
            s[VX] *= e_t
            s[VY] *= e_t
            s[VZ] *= -min(e_n * growth ** s[BOUNCES], MOST_ELASTIC)
            s[BOUNCES] += 1.0
        else:
            s[VZ] = 0.0
    glide(s, alpha_rolling, 0.0, duration)


MODEL = Model(
    "paper",
    "viscous drag and restitution (ODENS 2013)",
    (
        GRAVITY,
        REST_HEIGHT,
        rate("alpha_flying", "1/s", 0.001, 10.0, VISCOUS_DRAG, may_vanish=True, guess=0.1),
        rate("alpha_rolling", "1/s", 0.01, 10.0, "deceleration on the ground, over speed"),
        contact("e_n", 0.05, MOST_ELASTIC, RESTITUTION, guess=0.6),
        contact("e_t", 0.2, 1.2, "share of the horizontal speed that a bounce keeps", guess=0.8),
        contact("e_n_growth", 0.5, 1.3, "factor on e_n from one bounce to the next", guess=1.0),
        slowest_bounce(5.0),
        Parameter("max_bounces", "", 0.0, 100.0, choices=(100.0,), meaning="then it rolls"),
    ),
    advance,
    spins=False,
)
