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

BEHAVIOUR = "e2efd61900d24ec27e3c72ba4fea57f739377216a355ba6908150c39d71c4ca0"
"""Names what the controller does with a config; checkpoints and measurements are tied to it.

Give it a new value when a stored config comes to walk differently, which a test notices.
"""

__all__ = [
    "ANGLES",
    "BEHAVIOUR",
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
