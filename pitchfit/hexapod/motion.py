"""The motion of body, legs and feet, simulated or logged, and where it puts each part."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from pitchfit.agent.hexapod import LEGS
from pitchfit.hexapod.setup import Geometry

Floats = NDArray[np.float64]

SIDES = np.array([1.0 if leg[0] == "l" else -1.0 for leg in LEGS])
"""The sign of each leg's y."""
ENDS = np.array([{"f": 1.0, "m": 0.0, "r": -1.0}[leg[1]] for leg in LEGS])
"""The sign of each leg's x."""


@dataclass(frozen=True)
class Limbs:
    """World positions and directions, by frame, leg and coordinate."""

    hip: Floats
    tip: Floats
    foot: Floats
    up: Floats
    """The axis that the leg turns about and the foot slides along."""


@dataclass(frozen=True)
class Motion:
    """A row a frame. Angles come in threes as yaw, pitch, roll: about z, the new y, the new x."""

    t: Floats
    position: Floats
    attitude: Floats
    head: Floats
    tail: Floats
    """Relative to the middle segment."""
    legs: Floats
    """Radians forward of straight out."""
    feet: Floats
    """Metres above the middle of their travel."""

    def __getitem__(self, frames: slice | NDArray[Any]) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[frames] for f in fields(self)})

    @property
    def interval(self) -> float:
        return float(np.median(np.diff(self.t)))

    @property
    def forward_speed(self) -> float:
        """The mean speed along the robot's own heading, in m/s."""
        yaw, moves = self.attitude[:-1, 0], np.diff(self.position, axis=0)
        distance = moves[:, 0] @ np.cos(yaw) + moves[:, 1] @ np.sin(yaw)
        return float(distance / (self.t[-1] - self.t[0]))

    def at(self, times: Floats) -> Self:
        """Interpolated."""
        parts = {f.name: getattr(self, f.name) for f in fields(self)}
        parts["attitude"] = np.unwrap(self.attitude, axis=0)
        index = np.searchsorted(self.t, times).clip(1, len(self.t) - 1)
        share = ((times - self.t[index - 1]) / (self.t[index] - self.t[index - 1]))[:, None]
        del parts["t"]
        mixed = {
            k: (1 - share) * part[index - 1] + share * part[index] for k, part in parts.items()
        }
        return replace(self, t=times, **mixed)

    def mirrored(self) -> Self:
        """With left and right exchanged."""
        sideways, other_side = np.array([-1, 1, -1]), np.roll(np.arange(6), 3)
        return replace(
            self,
            position=self.position * [1, -1, 1],
            legs=self.legs[:, other_side],
            feet=self.feet[:, other_side],
            **{name: getattr(self, name) * sideways for name in ("attitude", "head", "tail")},
        )

    def with_noise(self, metres: float, radians: float, seed: int) -> Self:
        random = np.random.default_rng(seed)
        spreads = dict.fromkeys(["attitude", "head", "tail", "legs"], radians)
        spreads |= dict.fromkeys(["position", "feet"], metres)
        return replace(self, **{k: random.normal(getattr(self, k), s) for k, s in spreads.items()})

    def limbs(self, geometry: Geometry) -> Limbs:
        middle = Rotation.from_euler("ZYX", self.attitude)
        head, tail = (middle * Rotation.from_euler("ZYX", end) for end in (self.head, self.tail))
        segments = {1: head.as_matrix(), 0: middle.as_matrix(), -1: tail.as_matrix()}
        axes = np.stack([segments[int(end)] for end in ENDS], axis=1)
        forward, left, up = np.moveaxis(axes, -1, 0)
        # An end segment turns about the point half-way to the middle one.
        along = (ENDS * geometry.segment_spacing / 2)[:, None] * (
            forward + segments[0][:, None, :, 0]
        )
        width = np.where(ENDS == 0, geometry.middle_hip_offset, geometry.end_hip_offset)
        outward = SIDES[:, None] * left
        hip = self.position[:, None] + along + width[:, None] * outward
        angle = self.legs[..., None]
        tip = hip + geometry.leg_length * (np.cos(angle) * outward + np.sin(angle) * forward)
        return Limbs(hip, tip, tip + (self.feet[..., None] - geometry.foot_drop) * up, up)
