"""One control cycle of the walk: senses and a velocity in, joint commands out.

Everything horizontal is in the torso's heading frame, measured from the pendulum's pivot. The
pendulum runs on by its own law, and adopts a share of what the sensors show; each foot is then
put where it brings the capture point back to the orbit of the stride (s_x, s_y, s_theta).
"""

from typing import Any

import numpy as np

from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.controller.legs import supporting_leg, swinging_leg
from pitchfit.gait.controller.sensing import remember, sense
from pitchfit.gait.controller.servos import drive
from pitchfit.gait.controller.state import (
    ANGLES,
    STANDING,
    STEPPING,
    side_of,
)
from pitchfit.gait.controller.stepping import follow, stand, step
from pitchfit.gait.parameters import VALUES


@cached
def control(
    states: Any, legs: Any, joints: Any, schedule: Any, senses: Any, wanted: Any, out: Any
) -> None:
    """Fill `out`, a row a joint: angle, speed, stiffness, damping and torque."""
    s = states[0]
    p = _parameters_at(schedule, s)
    if s.age == 0:
        _begin(s, p, joints, senses)
    sense(s, p, legs, senses)
    follow(s, p, wanted)
    if s.mode == STANDING:
        stand(s, p, legs[0])
    else:
        step(s, p, legs)
    remember(s)
    supporting_leg(s, p, legs, s.support, s.x, s.y, s.foot_yaw)
    if s.mode == STEPPING:
        swinging_leg(s, p, legs[1 - s.support])
    else:
        supporting_leg(s, p, legs, 1 - s.support, s.x - s.other_x, s.y - s.other_y, s.other_yaw)
    drive(s, p, legs, joints, out)
    s.age += s.cycle


@inner
def _parameters_at(schedule: Any, s: Any) -> Any:
    """`schedule` has a row a speed: the speed, then the parameters."""
    speed, upper = s.command[0], 0
    while upper < len(schedule) - 1 and schedule[upper, 0] < speed:
        upper += 1
    lower = max(upper - 1, 0)
    span = schedule[upper, 0] - schedule[lower, 0]
    share = min((speed - schedule[lower, 0]) / span, 1.0) if span > 0 else 0.0
    values = np.empty(schedule.shape[1] - 1)
    for i in range(len(values)):
        values[i] = (1 - share) * schedule[lower, i + 1] + share * schedule[upper, i + 1]
    return values.view(VALUES)[0]


@inner
def _begin(s: Any, p: Any, joints: Any, senses: Any) -> None:
    s.other_y = -2 * side_of(s.support) * (p.half_width - p.pivot_inset)
    s.y = s.other_y / 2
    for i in range(len(joints)):
        joints[i].target = senses[ANGLES + i]
