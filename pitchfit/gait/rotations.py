"""Vectors and unit quaternions (w, x, y, z) as tuples, which compiled code keeps off the heap."""

import math
from typing import Any

from pitchfit.gait.compiled import compiled

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@compiled
def vector(array: Any) -> Vector:
    return array[0], array[1], array[2]


@compiled
def quaternion(array: Any) -> Quaternion:
    return array[0], array[1], array[2], array[3]


@compiled
def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


@compiled
def inverse(q: Quaternion) -> Quaternion:
    return q[0], -q[1], -q[2], -q[3]


@compiled
def rotate(q: Quaternion, v: Vector) -> Vector:
    """v + 2 w (u x v) + 2 u x (u x v), for q = (w, u)."""
    axis = (q[1], q[2], q[3])
    once = cross(axis, v)
    twice = cross(axis, once)
    return (
        v[0] + 2 * (q[0] * once[0] + twice[0]),
        v[1] + 2 * (q[0] * once[1] + twice[1]),
        v[2] + 2 * (q[0] * once[2] + twice[2]),
    )


@compiled
def about(axis: Vector, angle: float) -> Quaternion:
    sine = math.sin(angle / 2)
    return math.cos(angle / 2), axis[0] * sine, axis[1] * sine, axis[2] * sine


@compiled
def from_angles(roll: float, pitch: float, yaw: float) -> Quaternion:
    """Rz(yaw) Ry(pitch) Rx(roll)."""
    tilt = multiply(about((0.0, 1.0, 0.0), pitch), about((1.0, 0.0, 0.0), roll))
    return multiply(about((0.0, 0.0, 1.0), yaw), tilt)


@compiled
def to_angles(q: Quaternion) -> Vector:
    """Roll, pitch and yaw. `q` need not have unit length, as a server rounds it."""
    w, x, y, z = q
    return (
        math.atan2(2 * (w * x + y * z), w * w - x * x - y * y + z * z),
        math.asin(within(2 * (w * y - z * x) / (w * w + x * x + y * y + z * z), 1.0)),
        math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z),
    )


@compiled
def turn(x: float, y: float, angle: float) -> tuple[float, float]:
    cosine, sine = math.cos(angle), math.sin(angle)
    return cosine * x - sine * y, sine * x + cosine * y


@compiled
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@compiled
def within(value: float, limit: float) -> float:
    return clip(value, -limit, limit)
