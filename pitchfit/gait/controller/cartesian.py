"""The rival of the joint-space swing: the same cubics and arch, for the ankle's pose."""

from typing import Any

import numpy as np

from pitchfit.gait import kinematics, swing
from pitchfit.gait.compiled import inner
from pitchfit.gait.rotations import from_angles, to_angles, vector


@inner
def swing_foot(s: Any, p: Any, leg: Any) -> None:
    """`leg.solution` holds the angles at landing, and `leg.later` those a cycle after it."""
    # The pose at lift-off and at landing, each followed by the pose a cycle later.
    poses, angles = np.empty((5, 6)), np.empty(6)
    for row in range(4):
        for j in range(6):
            lifting = leg.first_angle[j] + row * s.cycle * leg.first_speed[j]
            angles[j] = lifting if row < 2 else leg.solution[j] if row == 2 else leg.later[j]
        position, rotation = kinematics.forward(leg, angles)
        turned = to_angles(rotation)
        for k in range(3):
            poses[row, k], poses[row, k + 3] = position[k], turned[k]
    lift, pose, cycles = (
        (p.lift_forward, 0.0, p.lift, 0.0, p.lift_pitch, 0.0),
        poses[4],
        p.period / s.cycle,
    )
    for ahead in range(2):
        phase = s.phase + ahead / cycles
        for k in range(6):
            leaving = p.leaving_speed * (poses[1, k] - poses[0, k]) * cycles
            landing = p.landing_speed * (poses[3, k] - poses[2, k]) * cycles
            pose[k] = swing.hermite(poses[0, k], leaving, poses[2, k], landing, phase)
            pose[k] += lift[k] * swing.arch(phase, p.lift_peak)
            angles[k] = leg.angle[k]
        rotation = from_angles(pose[3], pose[4], pose[5])
        kinematics.solve(leg, vector(pose), rotation, angles, 3 - ahead)
        kinematics.keep_near_limits(leg, angles)
        for j in range(6):
            if ahead:
                leg.speed[j] = (angles[j] - leg.angle[j]) / s.cycle
            else:
                leg.angle[j] = angles[j]
