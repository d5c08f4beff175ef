"""Learned corrections to the pendulum gait: a small network from what is felt to the legs.

It sees the robot as if the left foot were always the supporting one, so both steps share what is
learned. The order of its inputs and outputs is part of the stored format.
"""

import math
from typing import Any

import numpy as np

from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.controller.state import ANGLES, GYRO, POSITION, STANDING, side_of
from pitchfit.gait.rotations import clip, within

_LEGS = (2, 6)
FELT = np.dtype(
    [(name, float) for name in ("stepping", "side", "phase")]
    + [("beat", float, 2)]
    # Forward, sideways and turning: the command, what is still to come of it, and what is missed.
    + [(name, float, 3) for name in ("command", "coming", "missed")]
    + [(name, float, 3) for name in ("velocity", "attitude", "gyro")]
    + [("pendulum", float, 4), ("next_foot", float, 2), ("trim", float, 2)]
    # The supporting leg, then the other.
    + [(name, float, _LEGS) for name in ("angle", "speed", "lag", "offset")]
)
INPUTS, OUTPUTS = FELT.itemsize // 8, 14
"""The outputs are an offset for each joint of the legs, and a nudge to the pendulum's velocity."""
_FOR_THE_TUNER = ("noise", float, OUTPUTS), ("felt", float, INPUTS)
"""What is added to the outputs, and the latest inputs."""
MEMORY = np.dtype(
    [(name, float, _LEGS) for name in ("angle", "offset")]
    + [("height", float), ("is_muted", np.int64), *_FOR_THE_TUNER]
)
OFFSET_UNIT, NUDGE_UNIT, LARGEST_OUTPUT = 0.1, 0.05, 4.0
"""Radians and m/s for an output of 1."""
SMOOTHING = 0.6
"""The share of the way to its new value that an offset goes in a cycle."""


@cached
def react(
    states: Any, legs: Any, memories: Any, layers: Any, senses: Any, wanted: Any, out: Any
) -> None:
    """Correct `out`, which `control` has just filled. Standing needs no corrections."""
    s, memory = states[0], memories[0]
    felt = np.empty(INPUTS)
    _feel(s, legs, memory, senses, wanted, felt.view(FELT)[0])
    answer = np.zeros(OUTPUTS)
    if s.mode != STANDING and not memory.is_muted:
        answer = _through(layers[2], _bent(_through(layers[1], _bent(_through(layers[0], felt)))))
        for k in range(OUTPUTS):
            answer[k] = within(answer[k] + memory.noise[k], LARGEST_OUTPUT)
    for k in range(INPUTS):
        memory.felt[k] = felt[k]
    for index in range(2):
        leg, first = legs[index], 6 * (index != s.support)
        for j in range(6):
            aim = OFFSET_UNIT * answer[first + j] * _as_left(legs, index, j)
            memory.offset[index, j] += SMOOTHING * (aim - memory.offset[index, j])
            i = leg.joint[j]
            out[i, 0] = clip(out[i, 0] + memory.offset[index, j], leg.low[j], leg.high[j])
    s.vx += NUDGE_UNIT * answer[12]
    s.vy += NUDGE_UNIT * answer[13] * side_of(s.support)


@inner
def _feel(s: Any, legs: Any, memory: Any, senses: Any, wanted: Any, felt: Any) -> None:
    side, phase = side_of(s.support), min(s.phase, 1.0)
    felt.stepping, felt.side, felt.phase = s.mode != STANDING, side, phase
    felt.beat[0], felt.beat[1] = math.sin(2 * math.pi * phase), math.cos(2 * math.pi * phase)
    for k in range(3):
        # Mirrored, a velocity changes sign along y and about z; a rotation, about x and z.
        linear, angular = 1.0 if k == 0 else side, 1.0 if k == 1 else side
        felt.command[k] = linear * s.command[k]
        felt.coming[k] = linear * within(wanted[k] - s.command[k], 0.3)
        felt.gyro[k] = angular * senses[GYRO + k]
        if k < 2:
            felt.missed[k] = linear * (s.mean_command[k] - s.mean_velocity[k])
            felt.velocity[k], felt.trim[k] = linear * s.velocity[k], linear * s.trim[k]
    felt.missed[2] = side * (s.heading - s.facing)
    felt.velocity[2] = (senses[POSITION + 2] - memory.height) / s.cycle * (s.age > s.cycle)
    memory.height = senses[POSITION + 2]
    felt.attitude[0], felt.attitude[1], felt.attitude[2] = side * s.roll, s.pitch, side * s.twist
    felt.pendulum[0], felt.pendulum[1] = s.x, side * s.y
    felt.pendulum[2], felt.pendulum[3] = s.vx, side * s.vy
    felt.next_foot[0], felt.next_foot[1] = s.other_x, side * s.other_y
    for index in range(2):
        leg, row = legs[index], int(index != s.support)
        for j in range(6):
            sign, angle = _as_left(legs, index, j), senses[ANGLES + leg.joint[j]]
            moved = (angle - memory.angle[index, j]) * (s.age > s.cycle)
            felt.angle[row, j], felt.speed[row, j] = sign * angle, sign * moved / s.cycle
            felt.lag[row, j] = sign * (leg.angle[j] - angle)
            felt.offset[row, j] = sign * memory.offset[index, j]
            memory.angle[index, j] = angle


@inner
def _as_left(legs: Any, index: int, j: int) -> float:
    """The sign that makes a joint's angle that of its twin in the left leg."""
    own, left = legs[index].axis[j], legs[0].axis[j]
    return 1.0 if index == 0 else own[1] * left[1] - own[0] * left[0] - own[2] * left[2]


@inner
def _through(layer: Any, inputs: Any) -> Any:
    """`layer` has a row for each input, and then the biases."""
    sums = layer[-1].copy()
    for i in range(len(inputs)):
        for k in range(len(sums)):
            sums[k] += inputs[i] * layer[i, k]
    return sums


@inner
def _bent(sums: Any) -> Any:
    """tanh, to 1e-4, by Lambert's continued fraction, which takes a tenth of the time."""
    for k in range(len(sums)):
        x = min(max(sums[k], -4.97), 4.97)
        y = x * x
        sums[k] = x * (135135 + y * (17325 + y * (378 + y)))
        sums[k] /= 135135 + y * (62370 + y * (3150 + y * 28))
    return sums
