"""A whole episode in compiled code, with the server's rounding and action delay."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from pitchfit.gait import controller
from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION, reflexes
from pitchfit.gait.episodes import FALLEN_HEIGHT, Episode, Trace
from pitchfit.gait.rotations import from_angles, inverse, quaternion, rotate, vector
from pitchfit.gait.walker import Walker
from pitchfit.platforms.rcsssmj.physics import as_sent, variant_of
from pitchfit.platforms.rcsssmj.quick import constraints, dynamics
from pitchfit.platforms.rcsssmj.quick.figure import Figure
from pitchfit.robot.from_model import twin_model
from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.model import SUBSTEPS

TRIPPING_OVERLAP = 0.02
"""Legs this far inside each other count as a fall, as a share of the standing height."""
CYCLE = np.dtype(
    [
        *(("command", float, 3), ("push", float, 2), ("is_missed", np.int64)),
        *(("noise", np.float32, reflexes.OUTPUTS), ("felt", np.float32, reflexes.INPUTS)),
        *(("pose", float, GYRO), ("overlap", float)),
    ],
    align=True,
)
_NO_LAYERS = (np.zeros((0, 0)),) * 3


@dataclass(frozen=True)
class Walked:
    trace: Trace
    cycles: np.ndarray
    """A record of `CYCLE` for each one in which the controller ran."""


def walk(config: WalkConfig, episode: Episode, noise: np.ndarray | None = None) -> Walked:
    """Walk `episode` to its end or to a fall. `noise` is added to the reflexes, a row a cycle."""
    random = np.random.default_rng([3, episode.seed or 0])
    figure = _figure(config.physics, variant_of(config.physics, episode.seed))
    figure, walker = figure.varied(episode.varied, random), Walker(config)
    torso, (x, y, heading) = figure.links[0], episode.start
    torso["offset"][:2], torso["orientation"] = (x, y), from_angles(0.0, 0.0, heading)
    cycles = np.zeros(round(episode.seconds / config.cycle), CYCLE)
    for time, velocity in episode.commands:
        cycles["command"][round(time / config.cycle) :] = config.command_for(velocity)
    for time, *change in episode.pushes:
        cycles["push"][round(time / config.cycle) :][:1] = change
    cycles["is_missed"] = episode.missed_cycles(config.cycle)
    if noise is not None:
        cycles["noise"] = noise
    answers = np.zeros((config.physics.delay_cycles + 1, *walker.motors.shape))
    height, layers = config.robot.standing_height, walker.layers or _NO_LAYERS
    given: list[Any] = [*figure, *walker.arrays, walker.schedule, layers, answers, cycles, height]
    count = _walk(*given)
    poses = cycles["pose"][: count + 1].copy()
    # A violent push can blow the integration up, which counts as a fall.
    is_sane = np.abs(np.diff(poses[:, :3], axis=0)).max(axis=1) < height
    if not (is_sane := is_sane & np.isfinite(poses[1:]).all(axis=1)).all():
        count = int(is_sane.argmin())
    trace = Trace(config.cycle, poses[: count + 1], fell=count < len(cycles))
    return Walked(trace, cycles[:count])


@lru_cache(maxsize=64)
def _figure(twin: Twin, variant: int | None) -> Figure:
    return Figure.of(twin_model(twin if variant is None else twin.varied(variant)))


@cached
def _walk(
    links: Any,
    points: Any,
    rows: Any,
    bumpers: Any,
    timestep: float,
    state: Any,
    legs: Any,
    joints: Any,
    motors: Any,
    memory: Any,
    schedule: Any,
    layers: Any,
    answers: Any,
    cycles: Any,
    height: float,
) -> int:
    """The cycles before it fell. `answers` are the one in force, and those still on their way."""
    senses, overlap = np.zeros(ANGLES + len(joints)), 0.0
    _sense(links, senses)
    for index, cycle in enumerate(cycles):
        for k in range(GYRO):
            cycle.pose[k] = senses[k]
        if not senses[2] > FALLEN_HEIGHT * height or overlap > TRIPPING_OVERLAP * height:
            return index
        wanted = cycle.command.copy()
        controller.control(state, legs, joints, schedule, senses, wanted, motors)
        if len(layers[0]):
            for k in range(reflexes.OUTPUTS):
                memory[0].noise[k] = cycle.noise[k]
            reflexes.react(state, legs, memory, layers, senses, wanted, motors)
            for k in range(reflexes.INPUTS):
                cycle.felt[k] = memory[0].felt[k]
        for age in range(len(answers) - cycle.is_missed):
            newer = answers[age + 1] if age + 1 < len(answers) else motors
            for i, k in np.ndindex(motors.shape):
                answers[age, i, k] = newer[i, k]
        for k in range(2):
            links[0].velocity[3 + k] += cycle.push[k]
        for substep in range(SUBSTEPS):
            # As in MuJoCo, the senses are those of the start of the last step.
            if substep == SUBSTEPS - 1:
                _sense(links, senses)
            dynamics.step(links, points, rows, answers[0], timestep)
        cycle.overlap = overlap = constraints.overlap(links, bumpers)
    return len(cycles)


@inner
def _sense(links: Any, senses: Any) -> None:
    torso = links[0]
    gyro = rotate(inverse(quaternion(torso.orientation)), vector(torso.velocity))
    for k in range(3):
        senses[k], senses[GYRO + k] = torso.offset[k], gyro[k]
    for k in range(4):
        senses[ORIENTATION + k] = torso.orientation[k]
    for index in range(1, len(links)):
        senses[ANGLES + links[index].motor] = links[index].angle
    for k in range(len(senses)):
        senses[k] = as_sent(k, senses[k])
