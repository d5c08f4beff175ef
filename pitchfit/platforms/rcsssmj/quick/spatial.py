"""Spatial vectors: an angular part and then a linear one, about the torso, in the world's axes."""

from typing import Any

from pitchfit.gait.compiled import unordered
from pitchfit.gait.rotations import Vector, vector


@unordered
def halves(spatial: Any) -> tuple[Vector, Vector]:
    return vector(spatial), (spatial[3], spatial[4], spatial[5])


@unordered
def put(spatial: Any, angular: Vector, linear: Vector) -> None:
    for k in range(3):
        spatial[k], spatial[3 + k] = angular[k], linear[k]


@unordered
def dot(a: Any, b: Any) -> float:
    total = 0.0
    for k in range(6):
        total += a[k] * b[k]
    return total


@unordered
def row(rows: Any, i: int) -> tuple[float, ...]:
    return rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3], rows[i, 4], rows[i, 5]


@unordered
def times(inertia: Any, spatial: Any) -> tuple[Vector, Vector]:
    def part(i: int) -> float:
        return dot(row(inertia, i), spatial)

    return (part(0), part(1), part(2)), (part(3), part(4), part(5))
