"""A solid ball as MuJoCo moves it: soft contact in a friction pyramid, and the drag of a box.

The contact has two edges, n + y and n - y, for each of five slips u (two sliding, two rolling, one
twisting): n = az + damping vz + stiffness d (z - r), y = mu (du/dt + damping u). Each edge pushes
with -D min(0, n +- y), and damping is 2 damping_ratio sqrt(stiffness). The edges lie along the
field's axes, which bends a ball's path toward the diagonals. Air acts on each of the ball's own
axes apart; without an orientation, on their mean.
"""

import math

from pitchfit.ball.models.base import GRAVITY, RADIUS, Model, Parameter
from pitchfit.ball.state import Array, has_stopped, kernel, spin_for

SOLID = 0.4
BOX_SPIN_DRAG = 0.5809475
"""Drag on spin over drag on speed, per metre of radius, for the box with the ball's inertia."""
SOFT_DEPTH = 0.001
"""Over this depth the impedance d rises by half of what it lacks of 1."""


@kernel
def box_drag(s: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    """The sum of |c| c e over the ball's axes e, where c is the vector's part along e."""
    w, i, j, k = s[9], s[10], s[11], s[12]
    if w * w + i * i + j * j + k * k < 0.5:
        mean = 0.75 * math.sqrt(x * x + y * y + z * z)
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
def couple(
    a11: float, a12: float, a22: float, k1: float, k2: float, first: float, second: float
) -> tuple[float, float]:
    """Solve (1 + A diag(k)) y = (first, second) for the sliding and rolling slips of one plane."""
    m11, m12, m21, m22 = 1.0 + a11 * k1, a12 * k2, a12 * k1, 1.0 + a22 * k2
    scale = 1.0 / (m11 * m22 - m12 * m21)
    return scale * (m22 * first - m12 * second), scale * (m11 * second - m21 * first)


@kernel
def advance(p: Array, s: Array, duration: float) -> None:
    h, gravity, radius, air_drag, viscous_drag, mu, mu_roll, stiffness, ratio, impedance = p
    per_inertia = 1.0 / (SOLID * radius * radius)
    spin_drag = BOX_SPIN_DRAG * radius * air_drag
    hardest = 0.5 + 0.5 * impedance
    brake = 2.0 * ratio * math.sqrt(stiffness) / hardest
    # The edges that pushed in one step are the first guess for the next.
    k1 = k2 = k3 = k4 = k5 = 2.0
    s1 = s2 = s3 = s4 = s5 = 0.0
    for _ in range(round(duration / h)):
        ax, ay, az = box_drag(s, s[3], s[4], s[5])
        bx, by, bz = box_drag(s, s[6], s[7], s[8])
        ax = -air_drag * ax - viscous_drag * s[3]
        ay = -air_drag * ay - viscous_drag * s[4]
        az = -air_drag * az - viscous_drag * s[5] - gravity
        bx = -spin_drag * bx - 2.0 * viscous_drag * s[6]
        by = -spin_drag * by - 2.0 * viscous_drag * s[7]
        bz = -spin_drag * bz - 2.0 * viscous_drag * s[8]
        if s[2] < radius:
            depth = min((radius - s[2]) / SOFT_DEPTH, 1.0)
            rise = 2.0 * depth * depth if depth < 0.5 else 1.0 - 2.0 * (1.0 - depth) ** 2
            d = impedance + rise * (hardest - impedance)
            gain = d / ((1.0 - d) * 2.0 * mu * mu * (1.0 + mu * mu))
            lever = 0.5 * (radius + s[2])
            a11 = gain * mu * mu * (1.0 + lever * lever * per_inertia)
            a12 = -gain * mu * mu_roll * lever * per_inertia
            a22 = gain * mu_roll * mu_roll * per_inertia
            n0 = az + brake * s[5] + stiffness / (hardest * hardest) * d * (s[2] - radius)
            c1 = mu * (ax - lever * by + brake * (s[3] - lever * s[7]))
            c2 = mu_roll * (by + brake * s[7])
            c3 = mu * (ay + lever * bx + brake * (s[4] + lever * s[6]))
            c4 = -mu_roll * (bx + brake * s[6])
            c5 = mu_roll * (bz + brake * s[8])
            n = y1 = y2 = y3 = y4 = y5 = 0.0
            for _ in range(20):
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
                before = s1 + 3.0 * s2 + 9.0 * s3 + 27.0 * s4 + 81.0 * s5
                before += 243.0 * (k1 + k2 + k3 + k4 + k5)
                k1, s1 = edges(n, y1)
                k2, s2 = edges(n, y2)
                k3, s3 = edges(n, y3)
                k4, s4 = edges(n, y4)
                k5, s5 = edges(n, y5)
                after = s1 + 3.0 * s2 + 9.0 * s3 + 27.0 * s4 + 81.0 * s5
                if before == after + 243.0 * (k1 + k2 + k3 + k4 + k5):
                    break
            push_x, push_y = -gain * mu * (s1 * n + k1 * y1), -gain * mu * (s3 * n + k3 * y3)
            ax += push_x
            ay += push_y
            az += n - n0
            bx += per_inertia * (lever * push_y + gain * mu_roll * (s4 * n + k4 * y4))
            by -= per_inertia * (lever * push_x + gain * mu_roll * (s2 * n + k2 * y2))
            bz -= per_inertia * gain * mu_roll * (s5 * n + k5 * y5)
        s[3], s[4], s[5] = s[3] + h * ax, s[4] + h * ay, s[5] + h * az
        s[6], s[7], s[8] = s[6] + h * bx, s[7] + h * by, s[8] + h * bz
        s[0], s[1], s[2] = s[0] + h * s[3], s[1] + h * s[4], s[2] + h * s[5]
        spin_for(s, h)
        # A resting ball trembles on this contact for ever.
        if has_stopped(s, radius) and abs(s[2] - radius) < 2 * SOFT_DEPTH and abs(s[5]) < 0.05:
            return


MODEL = Model(
    "pyramid",
    "soft contact in a friction pyramid, bending toward the diagonals (MuJoCo, rcsssmj)",
    (
        Parameter("step", "s", 0.002, 0.01, choices=(0.01, 0.005, 0.004, 0.002)),
        GRAVITY,
        RADIUS,
        Parameter("air_drag", "1/m", 0.0005, 0.5, logarithmic=True, may_vanish=True),
        Parameter("viscous_drag", "1/s", 0.0, 2.0, may_vanish=True),
        Parameter("friction", "", 0.05, 2.0, logarithmic=True, rugged=True),
        Parameter("rolling_friction", "m", 0.0002, 0.1, logarithmic=True),
        Parameter("stiffness", "1/s²", 300.0, 40000.0, logarithmic=True, rugged=True),
        Parameter("damping_ratio", "", 0.015, 1.2, logarithmic=True, rugged=True),
        Parameter("impedance", "", 0.5, 0.98, rugged=True),
    ),
    advance,
    generations=6,
    cases=120,
)
