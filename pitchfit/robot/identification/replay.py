"""Running logged commands again on a model, from a logged state.

A state is MuJoCo's `qpos` followed by its `qvel`. A difference of states has one entry fewer, as
the torso's turn takes three numbers: place, turn and angles, then the rate of each.
"""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from pitchfit.robot.values import Values
from pitchfit.servers.rcsssmj.model import SUBSTEPS

PLACE, TURN, QUATERNION = slice(0, 3), slice(3, 6), slice(3, 7)
TORSO_FREEDOMS = 6


@dataclass(frozen=True)
class Drive:
    """Commands as MuJoCo's actuators take them, by window and cycle."""

    control: np.ndarray
    gain: np.ndarray
    bias: np.ndarray

    def __getitem__(self, windows: Any) -> "Drive":
        return Drive(self.control[windows], self.gain[windows], self.bias[windows])


class Replay:
    def __init__(self, model: Any) -> None:
        # A trial value may be unstable, and MuJoCo would say so in a file in the user's folder.
        mujoco.set_mju_user_warning(lambda message: None)
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_SENSOR)
        self.model, self.data, self.values = model, mujoco.MjData(model), Values(model)
        joints = self.values.joints
        self.effectors = sorted(joints, key=lambda effector: joints[effector].id)
        """In the order of the state."""
        self._actuators = [
            np.array([model.actuator(f"{effector}_{kind}").id for effector in self.effectors])
            for kind in ("pos", "vel", "tau")
        ]
        position, velocity, _ = self._actuators
        self.idle = np.zeros((len(joints), 5))
        """The command that a joint is under until it is given one."""
        self.idle[:, 2:4] = model.actuator_gainprm[[position, velocity], 0].T
        self.angles = np.arange(TORSO_FREEDOMS, model.nv)
        self.velocity = model.nv + np.arange(3)
        self.spin = self.velocity + 3
        self.speeds = model.nv + self.angles
        """These four index a difference of states."""
        self.in_legs = np.isin(self.effectors, self.values.legs)

    def drive(self, commands: np.ndarray) -> Drive:
        """From rows of angle, speed, stiffness, damping and torque, by window, cycle and joint."""
        angle, speed, stiffness, damping, torque = np.moveaxis(commands, -1, 0)
        position, velocity, motor = self._actuators
        control = np.zeros((*commands.shape[:2], self.model.nu))
        gain, bias = np.ones_like(control), np.zeros((*control.shape, 2))
        control[..., position], control[..., velocity], control[..., motor] = angle, speed, torque
        gain[..., position], gain[..., velocity] = stiffness, damping
        bias[..., position, 0], bias[..., velocity, 1] = -stiffness, -damping
        return Drive(control, gain, bias)

    def run(self, starts: np.ndarray, drive: Drive) -> np.ndarray:
        """The states that the sensors would show, by window and frame, with the start first.

        Sensors are read one physics step before a cycle ends. So the first of the drive's cycles
        has one step left, and there are as many frames as cycles.
        """
        model, data, split, step = self.model, self.data, self.model.nq, mujoco.mj_step
        qpos, qvel, ctrl, warm = data.qpos, data.qvel, data.ctrl, data.qacc_warmstart
        gain, bias = model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3]
        cycles = drive.control.shape[1]
        states = np.empty((len(starts), cycles, starts.shape[1]))
        states[:, 0] = starts
        for frames, *inputs in zip(states, drive.control, drive.gain, drive.bias, strict=True):
            qpos[:], qvel[:], warm[:] = frames[0, :split], frames[0, split:], 0
            for cycle, (ctrl[:], gain[:], bias[:]) in enumerate(zip(*inputs, strict=True)):
                if cycle:
                    step(model, data, SUBSTEPS - 1)
                    frames[cycle, :split], frames[cycle, split:] = qpos, qvel
                if cycle < cycles - 1:
                    step(model, data)
        return states

    def peak_demands(self, starts: np.ndarray, drive: Drive) -> np.ndarray:
        """By window and joint, the most torque that the commands ask for, before any limit."""
        model, data = self.model, self.data
        forces = np.empty((len(starts), (drive.control.shape[1] - 1) * SUBSTEPS, model.nu))
        for window, start in enumerate(starts):
            data.qpos, data.qvel = np.split(start, [model.nq])
            for step in range(forces.shape[1]):
                at = window, (step + SUBSTEPS - 1) // SUBSTEPS
                data.ctrl, model.actuator_gainprm[:, 0] = drive.control[at], drive.gain[at]
                model.actuator_biasprm[:, 1:3] = drive.bias[at]
                mujoco.mj_step(model, data)
                forces[window, step] = data.actuator_force
        return np.abs(forces[..., self._actuators].sum(axis=2)).max(axis=1)


def difference(states: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`states` less `others`, with the turn about the torso's own axes."""
    plain = states - others
    turn = (_rotation(others).inv() * _rotation(states)).as_rotvec()
    plain[..., QUATERNION.start + 1 : QUATERNION.stop] = turn.reshape(*plain.shape[:-1], 3)
    return np.delete(plain, QUATERNION.start, axis=-1)


def moved(states: np.ndarray, by: np.ndarray) -> np.ndarray:
    """`states` plus a difference each."""
    result = states + np.insert(by, QUATERNION.start, 0, axis=-1)
    turned = _rotation(states) * Rotation.from_rotvec(by[:, TURN])
    result[:, QUATERNION] = turned.as_quat(scalar_first=True)
    return result


def _rotation(states: np.ndarray) -> Rotation:
    return Rotation.from_quat(states[..., QUATERNION].reshape(-1, 4), scalar_first=True)
