"""From the legs' angles to a command for every joint."""

from typing import Any

from pitchfit.gait import kinematics, pendulum, swing
from pitchfit.gait.compiled import inner
from pitchfit.gait.controller.state import STEPPING, side_of
from pitchfit.gait.rotations import (
    clip,
    from_angles,
    rotate,
)

CROUCH_TIME = 0.5


@inner
def drive(s: Any, p: Any, legs: Any, joints: Any, out: Any) -> None:
    """Servo commands, with the torque -J^T F that carries the weight fed forward."""
    left_ahead = left_gaining = 0.0
    for index in range(2):
        for j in range(3):
            reach = -side_of(index) * legs[index].axis[j, 1] * s.drop
            left_ahead += reach * legs[index].angle[j]
            left_gaining += reach * legs[index].speed[j]
    for i in range(len(joints)):
        joint = joints[i]
        out[i, 0] = joint.rest + joint.swing * p.arm_swing * left_ahead
        out[i, 1] = joint.swing * p.arm_swing * left_gaining
        out[i, 2], out[i, 3], out[i, 4] = joint.stiffness, joint.damping, 0.0
    weight = s.mass * pendulum.GRAVITY
    for index in range(2):
        leg = legs[index]
        load = (0.0, 0.0, weight / 2)
        if s.mode == STEPPING:
            carried = weight if index == s.support else 0.0
            load = (carried * s.x / s.drop, carried * s.y / s.drop, carried)
        force = rotate(from_angles(0.0, -p.lean, 0.0), load)
        for j in range(6):
            i = leg.joint[j]
            torque = 0.0
            for k in range(3):
                torque -= leg.jacobian[k, j] * force[k]
            out[i, 0], out[i, 1] = leg.angle[j], leg.speed[j]
            if j < kinematics.KNEE:
                # A joint that turns the leg about its length has little inertia to damp.
                damping = p.yaw_damping if abs(leg.axis[j, 2]) > 0.9 else p.hip_damping
                out[i, 2], out[i, 3], out[i, 4] = p.hip_stiffness, damping, p.hip_support * torque
            elif j == kinematics.KNEE:
                out[i, 2], out[i, 3] = p.knee_stiffness, p.knee_damping
                out[i, 4] = p.knee_support * torque
            else:
                out[i, 2], out[i, 3] = p.ankle_stiffness, p.ankle_damping
                if s.mode != STEPPING:
                    # Standing, the two ankles must outweigh gravity's negative stiffness, m g h.
                    out[i, 2], out[i, 3] = weight * s.drop, max(p.ankle_damping, 2.0)
    risen = swing.ease(s.age / CROUCH_TIME)
    for i in range(len(joints)):
        joint = joints[i]
        angle = joint.target + risen * (out[i, 0] - joint.target)
        out[i, 0] = clip(angle, joint.low, joint.high)
        out[i, 1] = out[i, 1] * risen if out[i, 0] == angle else 0.0
        out[i, 4] *= risen
