"""Where an agent's camera is, from what it sees. NumPy only, so that the agent can use it.

The camera's frame has x forward, y left and z up. A sighting is (distance, azimuth, elevation),
in metres and radians.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_GATE = 4.0
"""Standard deviations beyond which a line is not the one it seems to be."""
_WORST_POSITION = 0.5
_YAWS = np.radians(np.arange(0, 360, 5.0))
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
"""For a cross product: `np.cross` is slow on small arrays."""


@dataclass(frozen=True)
class Noise:
    """Standard deviations of a sighting; the defaults are SimSpark's."""

    distance_share: float = 0.000965
    angle: float = np.radians(0.14)
    floor: float = 0.004
    """Metres: rounding, and the camera's fixed offset."""

    def variance(self, rays: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """Of points at `rays` from the camera, each along its unit direction."""
        along = (rays * directions).sum(axis=-1) ** 2
        across = (rays * rays).sum(axis=-1) - along
        return self.floor**2 + self.distance_share**2 * along + self.angle**2 * across


@dataclass(frozen=True)
class Field:
    """A SimSpark field; the defaults are the league's."""

    length: float = 30.0
    width: float = 20.0
    goal_width: float = 2.1
    goal_height: float = 0.8
    penalty_length: float = 1.8
    penalty_width: float = 6.0
    circle_radius: float = 2.0

    @cached_property
    def flags(self) -> dict[str, np.ndarray]:
        kinds = {"F": (self.width, 0.0), "G": (self.goal_width, self.goal_height)}
        return {
            f"{kind}{number}{side}": np.array([x * self.length / 2, y * width / 2, height])
            for kind, (width, height) in kinds.items()
            for number, y in ((1, 1), (2, -1))
            for side, x in (("L", -1), ("R", 1))
        }

    @cached_property
    def lines(self) -> np.ndarray:
        """Both ends of each line, as x + iy. The circle is drawn as ten."""
        x, y, box = self.length / 2, self.width / 2 * 1j, self.penalty_width / 2 * 1j
        front = x - self.penalty_length
        half = [(x + y, x - y), (x + y, -x + y), (front + box, front - box)]
        half += [(front + box, x + box), (front - box, x - box)]
        circle = self.circle_radius * np.exp(1j * np.radians(np.arange(0, 361, 36)))
        ring = np.column_stack([circle[:-1], circle[1:]])
        return np.vstack([half, -np.array(half), [(y, -y)], ring])


@dataclass(frozen=True)
class Camera:
    position: np.ndarray
    rotation: np.ndarray
    """From the camera's frame to the world's."""
    covariance: np.ndarray
    """Of a small turn about the world's axes, then of the position."""

    def to_world(self, sighting: Sequence[float] | np.ndarray) -> np.ndarray:
        return self.position + to_cartesian(sighting) @ self.rotation.T

    def covariance_at(self, sighting: Sequence[float] | np.ndarray, noise: Noise) -> np.ndarray:
        """Of `to_world(sighting)`: the camera's doubt and the sighting's noise together."""
        ray = self.rotation @ to_cartesian(sighting)
        slopes = np.hstack([-_cross_matrix(ray), np.eye(3)])
        own = (noise.floor**2 + noise.angle**2 * ray @ ray) * np.eye(3)
        own += (noise.distance_share**2 - noise.angle**2) * np.outer(ray, ray)
        return slopes @ self.covariance @ slopes.T + own


def to_cartesian(sightings: Sequence[float] | np.ndarray) -> np.ndarray:
    """d (cos e cos a, cos e sin a, sin e), for one sighting or an array of them."""
    distance, azimuth, elevation = np.asarray(sightings, float).T
    level = distance * np.cos(elevation)
    return np.array(
        [level * np.cos(azimuth), level * np.sin(azimuth), distance * np.sin(elevation)]
    ).T


def turn(vector: Sequence[float] | np.ndarray) -> np.ndarray:
    """The rotation about `vector` by its length: I + sin(a) K + (1 - cos(a)) K^2."""
    angle = float(np.linalg.norm(vector))
    axis = _cross_matrix(np.asarray(vector) / (angle or 1.0))
    return np.eye(3) + np.sin(angle) * axis + (1 - np.cos(angle)) * axis @ axis


def _cross_matrix(v: np.ndarray) -> np.ndarray:
    return np.array([[0, -v[2], v[1]], [v[2], 0, -v[0]], [-v[1], v[0], 0]])


def camera_on_head(
    torso_position: Sequence[float] | np.ndarray,
    torso_quaternion: Sequence[float] | np.ndarray,
    head_yaw: float,
    head_pitch: float,
    offsets: np.ndarray,
) -> Camera:
    """For rcsssmj, which tells the torso's pose to three decimals.

    `offsets` has three rows, each in the frame before it: neck, head and camera.
    """
    w, *vector = np.asarray(torso_quaternion) / np.linalg.norm(torso_quaternion)
    axis = _cross_matrix(np.array(vector))
    torso = np.eye(3) + 2 * w * axis + 2 * axis @ axis
    neck = torso @ turn((0, 0, head_yaw))
    head = neck @ turn((0, head_pitch, 0))
    position = torso_position + torso @ offsets[0] + neck @ offsets[1] + head @ offsets[2]
    return Camera(position, head, np.diag([1e-3] * 3 + [5e-4] * 3) ** 2)


def locate(
    flags: Mapping[str, Sequence[float] | np.ndarray],
    lines: Sequence[Sequence[Sequence[float]]] | np.ndarray = (),
    field: Field = Field(),
    noise: Noise = Noise(),
    near: np.ndarray | None = None,
) -> Camera | None:
    """For SimSpark: the pose that best explains the flags and the ends of the lines in view.

    It minimises the sum of (n . (R p + c) - b)^2 / variance over planes (n, b) that each point p
    must lie on. Lines are near, so they cut the error tenfold. With no flag in view it needs
    `near`, the last position. None if what is seen does not settle the pose.
    """
    names = [name for name in flags if name in field.flags]
    seen = to_cartesian(np.reshape([flags[name] for name in names], (-1, 3)))
    places = np.reshape([field.flags[name] for name in names], (-1, 3))
    ends = to_cartesian(np.reshape(lines, (-1, 2, 3)))
    start = _first_guess(seen, places, ends, field, near)
    if start is None:
        return None
    position, rotation = start
    # The first steps allow for the error of the guess when they match lines.
    for slack in (0.3, 0.05, 0.01):
        rays, normals, offsets = _planes(
            seen @ rotation.T, places, ends @ rotation.T, position, field, noise, slack
        )
        weights = noise.variance(rays, normals) ** -0.5
        misses = weights * (offsets - ((rays + position) * normals).sum(axis=1))
        turning = rays[:, _NEXT] * normals[:, _LAST] - rays[:, _LAST] * normals[:, _NEXT]
        slopes = weights[:, None] * np.hstack([turning, normals])
        covariance = np.linalg.inv(slopes.T @ slopes + 1e-3 * np.eye(6))
        step = covariance @ slopes.T @ misses
        position, rotation = position + step[3:], turn(step[:3]) @ rotation
    settled = len(misses) > 7 and np.trace(covariance[3:, 3:]) < _WORST_POSITION**2
    agrees = settled and np.mean((misses - slopes @ step) ** 2) < _GATE
    if not len(seen) and near is not None and np.linalg.norm(position - near) > _WORST_POSITION:
        return None
    return Camera(position, rotation, covariance) if agrees else None


def _first_guess(
    seen: np.ndarray, places: np.ndarray, ends: np.ndarray, field: Field, near: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray] | None:
    ground = _ground(np.vstack([ends.reshape(-1, 3), seen[places[:, 2] == 0]]))
    if ground is None:
        return _rigid_fit(seen, places) if len(seen) >= 3 else None
    level, height = ground

    def flat(points: np.ndarray) -> np.ndarray:
        return points @ level[0] + 1j * (points @ level[1])

    known, spots = flat(seen), places[:, 0] + 1j * places[:, 1]
    if not len(seen):
        if near is None:
            return None
        known, spots = np.zeros(1), np.array([complex(near[0], near[1])])
    centre, spot = known.mean(), spots.mean()
    if np.abs(spots - spot).max() > field.goal_width:
        yaw = float(np.angle(np.sum((spots - spot) * np.conj(known - centre))))
    else:
        # One point, or one goal, fixes the pose but for a turn about it, which the lines settle.
        points, yaw = flat(ends) - centre, 0.0
        for trials in (_YAWS, np.radians(np.arange(-3, 3.1, 0.5))):
            turns = np.exp(1j * (yaw + trials))
            gaps = _gaps(spot + points * turns[:, None, None], field.lines).min(axis=-1)
            astray = abs(spot + (known - centre) * turns[:, None] - spots).sum(axis=1)
            yaw += trials[np.argmin(np.minimum(gaps, 2).sum(axis=-1) + 3 * astray)]
    place = spot - centre * np.exp(1j * yaw)
    return np.array([place.real, place.imag, height]), turn((0, 0, yaw)) @ level


def _ground(points: np.ndarray) -> tuple[np.ndarray, float] | None:
    """The rotation that levels the plane through `points`, and the camera's height above it."""
    if len(points) < 3:
        return None
    weights = 1 / (1 + (points * points).sum(axis=1))
    centre = weights @ points / weights.sum()
    _, spread, axes = np.linalg.svd((points - centre) * weights[:, None] ** 0.5, False)
    if spread[1] < 0.05:
        return None
    up = -axes[2] if axes[2] @ centre > 0 else axes[2]
    return np.array([axes[0], _cross_matrix(up) @ axes[0], up]), float(-up @ centre)


def _rigid_fit(seen: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    left, _, right = np.linalg.svd((places - places.mean(axis=0)).T @ (seen - seen.mean(axis=0)))
    rotation = left * [1, 1, np.linalg.det(left @ right)] @ right
    return places.mean(axis=0) - rotation @ seen.mean(axis=0), rotation


def _gaps(ends: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For pairs of ends (..., 2), the larger of their distances from each of the field's lines."""
    span = lines[:, 1] - lines[:, 0]
    local = (ends[..., None] - lines[:, 0]) / span
    return abs(local - np.clip(local.real, 0, 1)).max(axis=-2) * abs(span)


def _planes(
    flag_rays: np.ndarray,
    places: np.ndarray,
    end_rays: np.ndarray,
    position: np.ndarray,
    field: Field,
    noise: Noise,
    slack: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rays, and the unit normal and offset of a plane that each must end on."""
    # A flag's errors along and across the line of sight are independent.
    sight = flag_rays[:, 0] + 1j * flag_rays[:, 1]
    along = np.exp(1j * np.angle(sight))
    spots = places[:, 0] + 1j * places[:, 1]

    ends = end_rays[..., 0] + position[0] + 1j * (end_rays[..., 1] + position[1])
    gaps = _gaps(ends, field.lines)
    reach = np.linalg.norm(end_rays, axis=-1).max(axis=-1, initial=0)
    matched = gaps.min(axis=-1) < slack + _GATE * (noise.floor + noise.angle * reach)
    lines = np.repeat(field.lines[gaps.argmin(axis=-1)[matched]], 2, axis=0)
    across = 1j * (lines[:, 1] - lines[:, 0]) / abs(lines[:, 1] - lines[:, 0])

    upright = np.concatenate([along, 1j * along, across])
    through = np.concatenate([spots, spots, lines[:, 0]])
    heights = np.concatenate([places[:, 2], np.zeros(2 * len(ends))])
    rays = [flag_rays, flag_rays, end_rays[matched], flag_rays, end_rays]
    normals = np.zeros((len(upright) + len(heights), 3))
    normals[: len(upright), 0], normals[: len(upright), 1] = upright.real, upright.imag
    normals[len(upright) :, 2] = 1
    offsets = np.concatenate([(through * upright.conj()).real, heights])
    return np.vstack([each.reshape(-1, 3) for each in rays]), normals, offsets
