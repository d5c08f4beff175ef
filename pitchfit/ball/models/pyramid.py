"""A solid ball as MuJoCo moves it: soft contact in a friction pyramid, and the drag of a box.

The contact has two edges, n + y and n - y, for each of five slips u (two sliding, two rolling, one
twisting): n = az + damping vz + stiffness d (z - r), y = mu (du/dt + damping u). Each edge pushes
with -D min(0, n +- y), and damping is 2 damping_ratio sqrt(stiffness). The edges lie along the
field's axes, which bends a ball's path toward the diagonals. Air acts on each of the ball's own
axes apart; without an orientation, on their mean. It is then unknown how deep a step ends in
the ground after a fast flight, so the mean depth stands in, and the path does not jump by chance.
"""

import math

from pitchfit.ball.models.base import (
    AIR_DRAG,
    GRAVITY,
    RADIUS,
    VISCOUS_DRAG,
    Model,
    Parameter,
    contact,
    rate,
    time_step,
)
from pitchfit.ball.state import (
    BOUNCES,
    QW,
    QX,
    QY,
    QZ,
    SOLID,
    VX,
    VY,
    VZ,
    WX,
    WY,
    WZ,
    Array,
    X,
    Y,
    Z,
    has_orientation,
    has_stopped,
    kernel,
    spin_for,
)

BOX_SPIN_DRAG = 0.5809475
"""Drag on spin over drag on speed, per metre of radius, for the box with the ball's inertia."""
MEAN_BOX_DRAG = 0.75
"""The sum of the cubes of a direction's three parts, over all directions."""
TREMBLE = 0.05
"""A resting ball trembles on this contact for ever, slower than this in m/s."""
MOST_EDGE_GUESSES = 20
SOFT_DEPTH = 0.001
"""Over this depth the impedance d rises by half of what it lacks of 1."""
DOUBT = BOUNCES
"""It counts no bounces, so that entry holds how unsure the vertical speed is, in m/s."""
WHOLLY_UNSURE, SLOW_LANDING = 0.1, 0.5
"""In m/s: the doubt at which a contact's depth is unknown, and a landing that is left as it is."""


@kernel
def box_drag(s: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    """The sum of |c| c e over the ball's axes e, where c is the vector's part along e."""
    w, i, j, k = s[QW], s[QX], s[QY], s[QZ]
    if not has_orientation(s):
        mean = MEAN_BOX_DRAG * math.sqrt(x * x + y * y + z * z)
        return mean * x, mean * y, mean * z
    xx, xy, xz = 1.0 - 2.0 * (j * j + k * k), 2.0 * (i * j + w * k), 2.0 * (i * k - w * j)
    yx, yy, yz = 2.0 * (i * j - w * k), 1.0 - 2.0 * (i * i + k * k), 2.0 * (j * k + w * i)
    zx, zy, zz = 2.0 * (i * k + w * j), 2.0 * (j * k - w * i), 1.0 - 2.0 * (i * i + j * j)
    a, b, c = xx * x + xy * y + xz * z, yx * x + yy * y + yz * z, zx * x + zy * y + zz * z
    a, b, c = a * abs(a), b * abs(b), c * abs(c)
    return a * xx + b * yx + c * zx, a * xy + b * yy + c * zy, a * xz + b * yz + c * zz


@kernel
def edges(n: float, y: float) -> tuple[float, float]:
    """How many of a slip's two edges push, and the sum of their signs."""
    plus, minus = 1.0 if n + y < 0.0 else 0.0, 1.0 if n - y < 0.0 else 0.0
    return plus + minus, plus - minus


@kernel
def pattern(s1: float, s2: float, s3: float, s4: float, s5: float, pushing: float) -> float:
    """Which edges push, as one number: the five signs are its digits in base 3."""
    return s1 + 3.0 * (s2 + 3.0 * (s3 + 3.0 * (s4 + 3.0 * (s5 + 3.0 * pushing))))


@kernel
def couple(
    a11: float, a12: float, a22: float, k1: float, k2: float, first: float, second: float
) -> tuple[float, float]:
    """Solve (1 + A diag(k)) y = (first, second) for the sliding and rolling slips of one plane."""
    m11, m12, m21, m22 = 1.0 + a11 * k1, a12 * k2, a12 * k1, 1.0 + a22 * k2
    scale = 1.0 / (m11 * m22 - m12 * m21)
    return scale * (m22 * first - m12 * second), scale * (m11 * second - m21 * first)


@kernel
def land_typically(s: Array, h: float, gravity: float, radius: float) -> None:
    """Move a first contact toward the mean depth, as far as its own is in doubt."""
    share = min((s[DOUBT] / WHOLLY_UNSURE) ** 2, 1.0) * min(-s[VZ] - SLOW_LANDING, 1.0)
    rise = share * (radius + 0.5 * h * s[VZ] - s[Z])
    s[Z] += rise
    s[VZ] = -math.sqrt(s[VZ] * s[VZ] - 2.0 * gravity * rise)


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    h, gravity, radius, air_drag, viscous, mu, mu_roll, stiffness, ratio, impedance, unsure = p
    per_inertia = 1.0 / (SOLID * radius * radius)
    spin_drag = BOX_SPIN_DRAG * radius * air_drag
    hardest = 0.5 + 0.5 * impedance
    brake = 2.0 * ratio * math.sqrt(stiffness) / hardest
    # The edges that pushed in one step are the first guess for the next.
    k1 = k2 = k3 = k4 = k5 = 2.0
    s1 = s2 = s3 = s4 = s5 = 0.0
    for _ in range(round(duration / h)):
        ax, ay, az = box_drag(s, s[VX], s[VY], s[VZ])
        bx, by, bz = box_drag(s, s[WX], s[WY], s[WZ])
        if not has_orientation(s):
            s[DOUBT] += h * unsure * air_drag * abs(az)
        ax = -air_drag * ax - viscous * s[VX]
        ay = -air_drag * ay - viscous * s[VY]
        az = -air_drag * az - viscous * s[VZ] - gravity
        bx = -spin_drag * bx - 2.0 * viscous * s[WX]
        by = -spin_drag * by - 2.0 * viscous * s[WY]
        bz = -spin_drag * bz - 2.0 * viscous * s[WZ]
        if s[Z] < radius:
            depth = min((radius - s[Z]) / SOFT_DEPTH, 1.0)
            rise = 2.0 * depth * depth if depth < 0.5 else 1.0 - 2.0 * (1.0 - depth) ** 2
            d = impedance + rise * (hardest - impedance)
            gain = d / ((1.0 - d) * 2.0 * mu * mu * (1.0 + mu * mu))
            lever = 0.5 * (radius + s[Z])
            a11 = gain * mu * mu * (1.0 + lever * lever * per_inertia)
            a12 = -gain * mu * mu_roll * lever * per_inertia
            a22 = gain * mu_roll * mu_roll * per_inertia
            n0 = az + brake * s[VZ] + stiffness / (hardest * hardest) * d * (s[Z] - radius)
            c1 = mu * (ax - lever * by + brake * (s[VX] - lever * s[WY]))
            c2 = mu_roll * (by + brake * s[WY])
            c3 = mu * (ay + lever * bx + brake * (s[VY] + lever * s[WX]))
            c4 = -mu_roll * (bx + brake * s[WX])
            c5 = mu_roll * (bz + brake * s[WZ])
            n = y1 = y2 = y3 = y4 = y5 = 0.0
            for _ in range(MOST_EDGE_GUESSES):
                # With the pushing edges known, each y is linear in n: y - n e.
                y1, y2 = couple(a11, a12, a22, k1, k2, c1, c2)
                e1, e2 = couple(a11, a12, a22, k1, k2, a11 * s1 + a12 * s2, a12 * s1 + a22 * s2)
                y3, y4 = couple(a11, a12, a22, k3, k4, c3, c4)
                e3, e4 = couple(a11, a12, a22, k3, k4, a11 * s3 + a12 * s4, a12 * s3 + a22 * s4)
                y5, e5 = c5 / (1.0 + a22 * k5), a22 * s5 / (1.0 + a22 * k5)
                pushed = s1 * y1 + s2 * y2 + s3 * y3 + s4 * y4 + s5 * y5
                eased = s1 * e1 + s2 * e2 + s3 * e3 + s4 * e4 + s5 * e5
                n = (n0 - gain * pushed) / (1.0 + gain * (k1 + k2 + k3 + k4 + k5 - eased))
                y1, y2, y3, y4, y5 = y1 - n * e1, y2 - n * e2, y3 - n * e3, y4 - n * e4, y5 - n * e5
                before = pattern(s1, s2, s3, s4, s5, k1 + k2 + k3 + k4 + k5)
                k1, s1 = edges(n, y1)
                k2, s2 = edges(n, y2)
                k3, s3 = edges(n, y3)
                k4, s4 = edges(n, y4)
                k5, s5 = edges(n, y5)
                if before == pattern(s1, s2, s3, s4, s5, k1 + k2 + k3 + k4 + k5):
                    break
            push_x, push_y = -gain * mu * (s1 * n + k1 * y1), -gain * mu * (s3 * n + k3 * y3)
            ax += push_x
            ay += push_y
            az += n - n0
            bx += per_inertia * (lever * push_y + gain * mu_roll * (s4 * n + k4 * y4))
            by -= per_inertia * (lever * push_x + gain * mu_roll * (s2 * n + k2 * y2))
            bz -= per_inertia * gain * mu_roll * (s5 * n + k5 * y5)
        s[VX], s[VY], s[VZ] = s[VX] + h * ax, s[VY] + h * ay, s[VZ] + h * az
        s[WX], s[WY], s[WZ] = s[WX] + h * bx, s[WY] + h * by, s[WZ] + h * bz
        s[X], s[Y], s[Z] = s[X] + h * s[VX], s[Y] + h * s[VY], s[Z] + h * s[VZ]
        if has_orientation(s):
            spin_for(s, h)
        elif s[VZ] < -SLOW_LANDING and s[Z] < radius and s[Z] - h * s[VZ] >= radius:
            land_typically(s, h, gravity, radius)
        if has_stopped(s, radius) and abs(s[Z] - radius) < 2 * SOFT_DEPTH and abs(s[VZ]) < TREMBLE:
            return


MODEL = Model(
    "pyramid",
    "soft contact in a friction pyramid, bending toward the diagonals (MuJoCo, rcsssmj)",
    (
        time_step(0.01, 0.005, 0.004, 0.002),
        GRAVITY,
        RADIUS,
        rate("air_drag", "1/m", 0.0005, 0.5, AIR_DRAG, may_vanish=True),
        Parameter("viscous_drag", "1/s", 0.0, 2.0, may_vanish=True, meaning=VISCOUS_DRAG),
        rate("friction", "", 0.05, 2.0, "coefficient of sliding friction", rugged=True),
        rate("rolling_friction", "m", 0.0002, 0.1, "lever of the rolling resistance"),
        rate("stiffness", "1/s²", 300.0, 40000.0, "of the contact, over mass", rugged=True),
        rate("damping_ratio", "", 0.015, 1.2, "of the contact: less bounces higher", rugged=True),
        contact("impedance", 0.5, 0.98, "1 is a hard contact"),
        Parameter(
            "unsure_drag",
            "",
            0.0,
            1.0,
            choices=(0.25,),
            meaning="share of the drag that an unseen orientation leaves open",
            formerly=0.0,
        ),
    ),
    advance,
    feels_orientation=True,
    generations=6,
    cases=120,
)
