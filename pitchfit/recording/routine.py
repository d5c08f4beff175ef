"""Movements that show every joint's inertia, friction and torque limit, and the soles' grip.

It needs no balance. Each bout is over before the robot has hit the ground, and a beam then puts it
back on its feet. Where the referee allows no beam, the bouts go on where it lies.
"""

import math
from collections.abc import Callable

import numpy as np

from pitchfit.agent.body import Body
from pitchfit.agent.walking import beam
from pitchfit.robot.description import Robot, knees_bent
from pitchfit.robot.twin import CYCLE

BOUT_CYCLES, SETTLING_CYCLES, JERK_CYCLES = 60, 15, 2
_HOLDING = {"leg": (150.0, 1.0), "other": (30.0, 0.4)}
"""Stiffness and damping. Both are within what the server's step bears on the lightest joint."""
_JERK_TORQUE = 400.0
"""N m, which is beyond any joint's limit."""
_SWAY = {"leg": 0.12, "other": 0.4}
"""Radians."""
_JERKED_AT_ONCE = 3


def perform(
    body: Body, robot: Robot, seconds: float, seed: int, say: Callable[[str], object]
) -> None:
    random, count = np.random.default_rng(seed), len(robot.joints)
    legs = knees_bent(robot.left) | knees_bent(robot.right)
    kinds = ["leg" if name in legs else "other" for name in robot.joint_names]
    low, high = np.array([(joint.low, joint.high) for joint in robot.joints]).T
    # Arms half raised, so that they swing clear of the body.
    pose = [0.6 * legs.get(joint.name, joint.rest) for joint in robot.joints]
    bouts = math.ceil(seconds / CYCLE / BOUT_CYCLES)
    waiting: list[int] = []
    for bout in range(bouts):
        say(f"bout {bout + 1} of {bouts}")
        beam(body, -10.0, 5.0, random.uniform(-math.pi, math.pi))
        hertz, phase = random.uniform(0.8, 3.5, count), random.uniform(0, math.tau, count)
        sway = random.uniform(0.3, 1, count) * [_SWAY[kind] for kind in kinds]
        jerked: list[int] = []
        for cycle in range(BOUT_CYCLES):
            body.sense()
            eased = min(cycle / SETTLING_CYCLES, 1)
            angles = eased * (
                pose + eased * sway * np.sin(math.tau * hertz * cycle * CYCLE + phase)
            )
            motors = np.zeros((count, 5))
            motors[:, 0] = np.clip(angles, low + 0.05, high - 0.05)
            motors[:, 2:4] = [_HOLDING[kind] for kind in kinds]
            step = cycle % (5 * JERK_CYCLES)
            if cycle > 2 * SETTLING_CYCLES - 1 and step == 0:
                waiting = waiting or random.permutation(count).tolist()
                jerked, waiting = waiting[:_JERKED_AT_ONCE], waiting[_JERKED_AT_ONCE:]
            if step < JERK_CYCLES:
                # Toward the middle of the range, and then back, so that no stop is hit.
                toward = np.where(motors[:, 0] < (low + high) / 2, 1, -1) * (-1) ** step
                motors[jerked, 4] = _JERK_TORQUE * toward[jerked]
            body.act(motors)
