"""One robot and the ball in this process, with the server's model, rounding and action delay."""

import math
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from pitchfit.gait.compiled import cached, inner
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO
from pitchfit.platforms.ground import Pose
from pitchfit.robot.from_model import twin_model
from pitchfit.robot.skeleton import Skeleton
from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.model import SUBSTEPS

Snapshot = tuple[np.ndarray, np.ndarray, tuple[np.ndarray, ...]]
VARIANTS = 4
"""Seeds share this many draws of a twin, since each takes a tenth of a second to compile."""
_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


class Physics:
    """The world of one robot, given by its name on the stock server or as a twin."""

    def __init__(self, robot: str | Twin, ball: bool) -> None:
        twin = Twin(robot=robot) if isinstance(robot, str) else robot
        self.model = model = twin_model(twin, ball=ball)
        self.skeleton = Skeleton.of(model)
        hinges = {name: hinge.id for name, hinge in self.skeleton.hinges.items()}
        self.effectors = list(hinges)
        self.data = data = mujoco.MjData(model)
        angles = model.sensor_type == mujoco.mjtSensor.mjSENS_JOINTPOS
        sensor_of = dict(zip(model.sensor_objid[angles], model.sensor_adr[angles], strict=True))
        self.wiring = np.array(
            [
                [model.actuator(f"{name}_{kind}").id for kind in ("tau", "pos", "vel")]
                + [sensor_of[hinge]]
                for name, hinge in hinges.items()
            ],
            np.int64,
        )
        """A row a joint: its torque, position and velocity actuators, and its sensor."""
        torso = [model.sensor(f"torso_{name}") for name in ("pos", "quat", "gyro")]
        self.torso_sensors = np.concatenate([s.adr[0] + np.arange(s.dim[0]) for s in torso])
        self._sensors = data.sensordata, np.append(self.torso_sensors, self.wiring[:, 3])
        self._servos = data.ctrl, model.actuator_gainprm, model.actuator_biasprm, self.wiring
        self._limp = (np.zeros((len(hinges), 5)),) * (twin.delay_cycles + 1)
        self._answers = self._limp
        """The one in force, and those still on their way."""
        self.root = data.joint("root")
        self.ball = data.joint("ball-root") if ball else None
        self.ball_geom = model.geom("ball").id if ball else -1
        self.feet: list[int] = [model.jnt_bodyid[hinges[leg[-1]]] for leg in self.skeleton.legs]
        """Their bodies, the left first."""

    def reset(self, pose: Pose) -> None:
        """Stand the robot there, limp and with every joint at zero."""
        mujoco.mj_resetData(self.model, self.data)
        x, y, heading = pose
        self.root.qpos[:2] = x, y
        self.root.qpos[3:] = math.cos(heading / 2), 0, 0, math.sin(heading / 2)
        self._answers = self._limp
        mujoco.mj_forward(self.model, self.data)

    def put_ball(self, position: Sequence[float], velocity: Sequence[float] = (0, 0, 0)) -> None:
        """On the ground, at x and y."""
        assert self.ball is not None
        self.ball.qpos[:3] = position[0], position[1], self.model.geom("ball").size[0]
        self.ball.qvel[:] = *velocity, 0, 0, 0

    def ball_state(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Its position, velocity and spin, in the field's frame."""
        assert self.ball is not None
        spin = np.zeros(3)
        mujoco.mju_rotVecQuat(spin, self.ball.qvel[3:], self.ball.qpos[3:])
        return self.ball.qpos[:3].copy(), self.ball.qvel[:3].copy(), spin

    def sense(self) -> np.ndarray:
        """The senses as `Walker.step` takes them, cut to the digits that the server sends."""
        senses = np.empty(ANGLES + len(self.wiring))
        _read(senses, *self._sensors)
        return senses

    def act(self, motors: np.ndarray | None) -> None:
        """Answer, and run a cycle under the answer that is due. None is one that came too late."""
        newest = self._answers[-1] if motors is None else motors.copy()
        self._answers = (*self._answers[1:], newest)
        _drive(self._answers[0], *self._servos)
        mujoco.mj_step(self.model, self.data, SUBSTEPS)

    def save(self) -> Snapshot:
        state = np.empty(mujoco.mj_stateSize(self.model, _STATE))
        mujoco.mj_getState(self.model, self.data, state, _STATE)
        return state, self.data.sensordata.copy(), self._answers

    def restore(self, snapshot: Snapshot) -> None:
        state, self.data.sensordata[:], self._answers = snapshot
        mujoco.mj_setState(self.model, self.data, state, _STATE)


def physics(robot: str | WalkConfig, *, ball: bool, seed: int | None = None) -> Physics:
    """The world that a walk was tuned for, or that of a robot's name on the stock server.

    With a `seed`, the walk's twin is varied within its intervals. Worlds are kept and reused, one
    for each thread, since a Dask worker may run several rollouts at once.
    """
    twin = Twin(robot=robot) if isinstance(robot, str) else robot.physics
    return _physics(twin, variant_of(twin, seed), ball, threading.get_ident())


def variant_of(twin: Twin, seed: int | None) -> int | None:
    return None if seed is None or not twin.changes else seed % VARIANTS


@lru_cache(maxsize=64)
def _physics(twin: Twin, variant: int | None, ball: bool, thread: int) -> Physics:
    return Physics(twin if variant is None else twin.varied(variant), ball)


@inner
def as_sent(sense: int, value: float) -> float:
    unit = 0.001 if sense < GYRO else math.radians(0.01)
    return float(np.trunc(value / unit) * unit)


@cached
def _read(senses: Any, readings: Any, addresses: Any) -> None:
    for k in range(len(senses)):
        senses[k] = as_sent(k, readings[addresses[k]])


@cached
def _drive(motors: Any, ctrl: Any, gain: Any, bias: Any, wiring: Any) -> None:
    for i in range(len(wiring)):
        torque, position, velocity = wiring[i, 0], wiring[i, 1], wiring[i, 2]
        ctrl[position], ctrl[velocity], ctrl[torque] = motors[i, 0], motors[i, 1], motors[i, 4]
        gain[position, 0], bias[position, 1] = motors[i, 2], -motors[i, 2]
        gain[velocity, 0], bias[velocity, 2] = motors[i, 3], -motors[i, 3]
