"""The walk's compiled controller. Start reading at `cycle.control`.

Throughout, `s` is a record of `STATE` and `p` holds the parameters at the present speed.
"""

from pitchfit.gait.controller.cycle import control
from pitchfit.gait.controller.state import (
    ANGLES,
    GYRO,
    ORIENTATION,
    SETTLE_TIME,
    STANDING,
    STATE,
    STEPPING,
)
from pitchfit.gait.controller.stepping import SIDE_ACCELERATION, TURN_ACCELERATION

__all__ = [
    "ANGLES",
    "GYRO",
    "ORIENTATION",
    "SETTLE_TIME",
    "SIDE_ACCELERATION",
    "STANDING",
    "STATE",
    "STEPPING",
    "TURN_ACCELERATION",
    "control",
]
