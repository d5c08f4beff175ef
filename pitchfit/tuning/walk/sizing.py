"""Carrying values from one size of robot to another, so that both move alike under gravity.

Lengths go with the leg, times and speeds with its square root, and servo gains with the mass.
"""

from pydantic import PositiveFloat

from pitchfit.documents import Record
from pitchfit.robot.description import Robot

_LENGTHS = (
    *("com_height", "half_width", "pivot_inset", "pivot_ahead", "crouch", "bounce_sine"),
    *("bounce_cosine", "push_off", "lift", "lift_forward", "landing_height", "probe_height"),
)
_TIMES_AND_SPEEDS = (
    *("period", "hip_pitch_damping", "hip_roll_damping"),
    *("forward", "backward", "sideways", "agile_speed", "push", "speed"),
)
_GAINS = (
    *("hip_stiffness", "hip_damping", "yaw_damping", "knee_stiffness", "knee_damping"),
    *("ankle_stiffness", "ankle_damping"),
)


class Size(Record):
    leg: PositiveFloat
    """From the hip to the sole (m)."""
    mass: PositiveFloat

    def factor(self, name: str, robot: Robot) -> float:
        """What a value of that name, given for this size, is multiplied by for `robot`."""
        longer = robot.leg_length / self.leg
        factors = dict.fromkeys(_LENGTHS, longer) | dict.fromkeys(_TIMES_AND_SPEEDS, longer**0.5)
        factors |= dict.fromkeys(_GAINS, robot.mass / self.mass) | {"arm_swing": 1 / longer}
        return round(factors.get(name, 1.0), 2)
