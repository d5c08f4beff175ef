"""The model of the ODENS 2013 paper, in 3D and in closed form.

    x(t) = x0 + vx0 (1 - exp(-alpha t)) / alpha                          (5), and y alike
    z(t) = z0 + (vz0 + g / alpha) (1 - exp(-alpha t)) / alpha - g t / alpha   (6)
    at a bounce: vx' = e_t vx, vz' = -e_n vz, and e_n grows by e_n_growth     (3, 4)

The paper does not say when bouncing ends. Here a ball that lands slower than `min_bounce_speed`,
or has made `max_bounces`, rolls; and e_n never passes 0.95.
"""

import math

from pitchfit.ball.models.base import GRAVITY, REST_HEIGHT, Model, Parameter
from pitchfit.ball.state import BOUNCES, Array, kernel


@kernel
def glide(s: Array, alpha: float, gravity: float, duration: float) -> None:
    reach = -math.expm1(-alpha * duration) / alpha
    s[0] += s[3] * reach
    s[1] += s[4] * reach
    s[2] += s[5] * reach - gravity * (duration - reach) / alpha
    s[3] -= alpha * reach * s[3]
    s[4] -= alpha * reach * s[4]
    s[5] -= reach * (alpha * s[5] + gravity)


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
    while s[2] != rest_height or s[5] != 0.0:
        landing = time_to_land(s[2] - rest_height, s[5], alpha_flying, gravity)
        if not landing < duration:
            glide(s, alpha_flying, gravity, duration)
            return
        glide(s, alpha_flying, gravity, landing)
        duration -= landing
        s[2] = rest_height
        if -s[5] > min_speed and s[BOUNCES] < max_bounces:
            s[3] *= e_t
            s[4] *= e_t
            s[5] *= -min(e_n * growth ** s[BOUNCES], 0.95)
            s[BOUNCES] += 1.0
        else:
            s[5] = 0.0
    glide(s, alpha_rolling, 0.0, duration)


MODEL = Model(
    "paper",
    "viscous drag and restitution (ODENS 2013)",
    (
        GRAVITY,
        REST_HEIGHT,
        Parameter("alpha_flying", "1/s", 0.001, 10.0, logarithmic=True, may_vanish=True),
        Parameter("alpha_rolling", "1/s", 0.01, 10.0, logarithmic=True),
        Parameter("e_n", "", 0.05, 0.95, rugged=True),
        Parameter("e_t", "", 0.2, 1.2, rugged=True),
        Parameter("e_n_growth", "", 0.5, 1.3, rugged=True),
        Parameter("min_bounce_speed", "m/s", 0.05, 5.0, may_vanish=True, rugged=True),
        Parameter("max_bounces", "", 0.0, 100.0, choices=(100.0,)),
    ),
    advance,
    spins=False,
)
