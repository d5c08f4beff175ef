"""The GoverPod hexapod's parameters, and the tripod controller that plays them."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from pitchfit.documents import Record

LEGS = ("lf", "lm", "lr", "rf", "rm", "rr")
"""Left and right; front, middle and rear."""
SWING_PHASE = (0, 1, 0, 0, 1, 0)
"""Which phase swings each leg. Both legs of a segment turn the same way about the vertical."""
LIFT_PHASE = (0, 1, 0, 1, 0, 1)
"""Which phase lifts each foot: the two tripods."""
CENTIMETRE = 0.01

Articulation = Literal["yawOnly", "pitchOnly", "yawAndPitch", "free", "locked"]


class HexapodConfig(Record):
    """The 17 values of the Unreal actor, in its units. A title is the name in Unreal's editor."""

    rotation_joint_stiffness: float = Field(1.0, ge=0, le=1000, title="Rotation Joint Stiffness")
    drive_period: float = Field(2.0, ge=0.05, le=100, title="Drive Period")
    lift_drive_amp: float = Field(6000.0, ge=0, le=30_000, title="Lift Drive Amp")
    swing_drive_amp: float = Field(2000.0, ge=0, le=100_000, title="Swing Drive Amp")
    drive_threshold: float = Field(0.5, ge=0, le=1, title="Drive Threshold")
    body_angle_limit: float = Field(10.0, gt=0, le=60, title="Body Angle Limit")
    leg_angle_limit: float = Field(15.0, gt=0, le=60, title="Leg Angle Limit")
    head_mass: float = Field(0.5, ge=0.01, le=100, title="Head Mass")
    midl_mass: float = Field(0.5, ge=0.01, le=100, title="Midl Mass")
    tail_mass: float = Field(0.5, ge=0.01, le=100, title="Tail Mass")
    leg_mass: float = Field(0.1, ge=0.005, le=10, title="Leg Mass")
    foot_damping: float = Field(0.01, ge=0, le=1000, title="Foot Damping")
    foot_mass: float = Field(0.05, ge=0.005, le=10, title="Foot Mass")
    run_time: float = Field(1000.0, gt=0, title="Run Time")
    z_motion_limit: float = Field(10.0, gt=0, le=50, title="ZMotion Limit")
    linear_joint_stiffness: float = Field(1.0, ge=0, le=10_000, title="Linear Joint Stiffness")
    articulation_type: Articulation = Field("yawOnly", title="Articulation Type")

    def for_unreal(self) -> dict[str, float | str]:
        return {str(field.title): getattr(self, name) for name, field in _FIELDS.items()}


_FIELDS = HexapodConfig.model_fields


class TripodController:
    """Open-loop drives, from two phases half a turn apart, until `run_time`.

    phase_k = sin(2 pi t / period + k pi),  k = 0, 1
    lift_k  = lift_amp  * (1 if phase_k > 0 else -1)
    swing_k = swing_amp * (1 if phase_k > threshold, -1 if phase_k < -threshold, else 0)

    `t` is a time in seconds or an array of times; the last axis of a result is the phase or leg.
    """

    def __init__(self, config: HexapodConfig) -> None:
        self.config = config

    def phases(self, t: ArrayLike) -> NDArray[np.float64]:
        angle = 2 * np.pi / self.config.drive_period * np.asarray(t, float)
        return np.stack([np.sin(angle), np.sin(angle + np.pi)], axis=-1)

    def swing(self, t: ArrayLike) -> NDArray[np.float64]:
        """Each leg's angular acceleration in rad/s^2, clockwise from above as in Unreal."""
        phase = self.phases(t)[..., SWING_PHASE]
        direction = np.sign(phase) * (np.abs(phase) > self.config.drive_threshold)
        return direction * np.radians(self.config.swing_drive_amp) * self._running(t)

    def lift(self, t: ArrayLike) -> NDArray[np.float64]:
        """The upward force on each foot from its leg, in newtons."""
        direction = np.where(self.phases(t)[..., LIFT_PHASE] > 0, 1.0, -1.0)
        return direction * self.config.lift_drive_amp * CENTIMETRE * self._running(t)

    def _running(self, t: ArrayLike) -> NDArray[np.bool_]:
        return np.asarray(t, float)[..., None] < self.config.run_time
