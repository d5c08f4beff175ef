"""Walking in this process, on the server's own model, with its rate, rounding and action delay."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import mujoco
import numpy as np

from pitchfit.gait.compiled import cached
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, control
from pitchfit.gait.walker import Walker
from pitchfit.servers.rcsssmj.model import SUBSTEPS, load_model
from pitchfit.tuning.walk.episodes import FALLEN_HEIGHT, Episode, Trace


@dataclass(frozen=True)
class Simulator:
    model: Any
    data: Any
    wiring: np.ndarray
    """A row a joint: its torque, position and velocity actuators, and its sensor."""
    torso_sensors: np.ndarray


@cache
def simulator(robot: str) -> Simulator:
    model = load_model(robot)
    angle_sensors = model.sensor_type == mujoco.mjtSensor.mjSENS_JOINTPOS
    sensor_of = dict(
        zip(model.sensor_objid[angle_sensors], model.sensor_adr[angle_sensors], strict=True)
    )
    names = [model.actuator(index).name for index in range(model.nu)]
    wiring = [
        [model.actuator(name[:-3] + kind).id for kind in ("tau", "pos", "vel")]
        + [sensor_of[model.actuator(name).trnid[0]]]
        for name in names
        if name.endswith("_pos")
    ]
    torso = [model.sensor(f"torso_{name}") for name in ("pos", "quat", "gyro")]
    addresses = np.concatenate([sensor.adr[0] + np.arange(sensor.dim[0]) for sensor in torso])
    return Simulator(model, mujoco.MjData(model), np.array(wiring, np.int64), addresses)


def roll_out(config: WalkConfig, episode: Episode, poses: list[np.ndarray] | None = None) -> Trace:
    """Walk `episode` to its end or to a fall. `poses` collects each cycle's `qpos`."""
    sim, walker = simulator(config.robot.name), Walker(config)
    model, data = sim.model, sim.data
    mujoco.mj_resetData(model, data)
    x, y, yaw = episode.start
    data.qpos[:2], data.qpos[3:7] = (x, y), (math.cos(yaw / 2), 0, 0, math.sin(yaw / 2))
    mujoco.mj_forward(model, data)
    cycles = round(episode.seconds / config.cycle)
    commands, pushes = np.zeros((cycles, 3)), np.zeros((cycles, 2))
    for time, velocity in episode.commands:
        commands[round(time / config.cycle) :] = config.command_for(velocity)
    for time, *change in episode.pushes:
        pushes[min(round(time / config.cycle), cycles - 1)] = change
    senses = np.zeros((cycles, ANGLES + len(sim.wiring)))
    gait = (walker.state, walker.legs, walker.joints, walker.schedule, walker.motors)
    physics = (
        data.sensordata,
        data.qvel,
        data.ctrl,
        model.actuator_gainprm,
        model.actuator_biasprm,
    )
    arguments = (*gait, *physics, sim.wiring, sim.torso_sensors, commands, pushes, senses)
    lowest, step = FALLEN_HEIGHT * config.robot.standing_height, mujoco.mj_step
    for index in range(cycles):
        if not _cycle(index, lowest, *arguments):
            return Trace(config.cycle, senses[: index + 1, :GYRO], fell=True)
        step(model, data, SUBSTEPS)
        if poses is not None:
            poses.append(data.qpos.copy())
    return Trace(config.cycle, senses[:, :GYRO], fell=False)


@cached
def _cycle(
    index: int,
    lowest: float,
    state: Any,
    legs: Any,
    joints: Any,
    schedule: Any,
    motors: Any,
    sensors: Any,
    qvel: Any,
    ctrl: Any,
    gain: Any,
    bias: Any,
    wiring: Any,
    torso_sensors: Any,
    commands: Any,
    pushes: Any,
    history: Any,
) -> bool:
    """Apply the last cycle's answer, as the server does, and work out the next. False on a fall."""
    senses = history[index]
    hundredth_degree = math.radians(0.01)
    for k in range(ANGLES):
        unit = 0.001 if k < GYRO else hundredth_degree
        senses[k] = np.trunc(sensors[torso_sensors[k]] / unit) * unit
    for i in range(len(wiring)):
        torque, position, velocity = wiring[i, 0], wiring[i, 1], wiring[i, 2]
        senses[ANGLES + i] = np.trunc(sensors[wiring[i, 3]] / hundredth_degree) * hundredth_degree
        ctrl[position], ctrl[velocity], ctrl[torque] = motors[i, 0], motors[i, 1], motors[i, 4]
        gain[position, 0], bias[position, 1] = motors[i, 2], -motors[i, 2]
        gain[velocity, 0], bias[velocity, 2] = motors[i, 3], -motors[i, 3]
    qvel[0] += pushes[index, 0]
    qvel[1] += pushes[index, 1]
    control(state, legs, joints, schedule, senses, commands[index], motors)
    return senses[2] > lowest
