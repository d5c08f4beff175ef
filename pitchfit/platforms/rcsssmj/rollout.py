"""Walking in this process, on the server's own model, with its rate, rounding and action delay."""

import math
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

import mujoco
import numpy as np

from pitchfit.gait.compiled import cached
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO
from pitchfit.gait.episodes import FALLEN_HEIGHT, STAND, Episode, Trace
from pitchfit.gait.walker import Walker
from pitchfit.servers.rcsssmj.model import SUBSTEPS, load_model


@dataclass(frozen=True)
class Simulator:
    model: Any
    data: Any
    wiring: np.ndarray
    """A row a joint: its torque, position and velocity actuators, and its sensor."""
    torso_sensors: np.ndarray


def simulator(robot: str) -> Simulator:
    """One for each thread, since a Dask worker may run several rollouts at once."""
    return _simulator(robot, threading.get_ident())


@cache
def _simulator(robot: str, thread: int) -> Simulator:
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
    commands = {round(time / config.cycle): velocity for time, velocity in episode.commands}
    pushes = {round(time / config.cycle): change for time, *change in episode.pushes}
    history = np.zeros((cycles, ANGLES + len(sim.wiring)))
    physics = (data.sensordata, data.ctrl, model.actuator_gainprm, model.actuator_biasprm)
    arguments = (walker.motors, *physics, sim.wiring, sim.torso_sensors)
    lowest, velocity = FALLEN_HEIGHT * config.robot.standing_height, STAND
    for index, senses in enumerate(history):
        if _exchange(senses, *arguments) <= lowest:
            return Trace(config.cycle, history[: index + 1, :GYRO], fell=True)
        velocity = commands.get(index, velocity)
        walker.step(senses, velocity)
        if index in pushes:
            data.qvel[:2] += pushes[index]
        mujoco.mj_step(model, data, SUBSTEPS)
        if poses is not None:
            poses.append(data.qpos.copy())
    return Trace(config.cycle, history[:, :GYRO], fell=False)


@cached
def _exchange(
    senses: Any,
    motors: Any,
    sensors: Any,
    ctrl: Any,
    gain: Any,
    bias: Any,
    wiring: Any,
    torso_sensors: Any,
) -> float:
    """As the server does: read the sensors, and apply the answer to the cycle before.

    Returns the torso's height.
    """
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
    return senses[2]
