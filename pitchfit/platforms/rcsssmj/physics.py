"""One robot and the ball in this process, with the server's model, rounding and action delay."""

import math
import threading
from collections.abc import Sequence
from functools import cache

import mujoco
import numpy as np

from pitchfit.gait.controller import GYRO
from pitchfit.servers.rcsssmj.model import SUBSTEPS, load_model

Pose = tuple[float, float, float]
"""x, y and heading."""
Snapshot = tuple[np.ndarray, np.ndarray, np.ndarray]
_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


class Physics:
    def __init__(self, robot: str, ball: bool) -> None:
        self.model = model = load_model(robot, ball=ball)
        self.data = mujoco.MjData(model)
        names = [model.actuator(index).name for index in range(model.nu)]
        self.effectors = [name[:-4] for name in names if name.endswith("_pos")]
        self._position, self._velocity, self._torque = (
            np.array([model.actuator(f"{name}_{kind}").id for name in self.effectors])
            for kind in ("pos", "vel", "tau")
        )
        angles = model.sensor_type == mujoco.mjtSensor.mjSENS_JOINTPOS
        sensor_of = dict(zip(model.sensor_objid[angles], model.sensor_adr[angles], strict=True))
        torso = [model.sensor(f"torso_{name}") for name in ("pos", "quat", "gyro")]
        self._sensors = np.concatenate(
            [sensor.adr[0] + np.arange(sensor.dim[0]) for sensor in torso]
            + [[sensor_of[joint] for joint in model.actuator_trnid[self._position, 0]]]
        )
        self._units = np.where(np.arange(len(self._sensors)) < GYRO, 0.001, math.radians(0.01))
        self._pending = np.zeros((len(self.effectors), 5))
        self.root = self.data.joint("root")
        self.ball = self.data.joint("ball-root") if ball else None
        self.ball_geom = model.geom("ball").id if ball else -1
        ankles = [model.actuator(f"{side}le6_pos").trnid[0] for side in "lr"]
        self.feet: list[int] = model.jnt_bodyid[ankles].tolist()
        """Their bodies, the left first."""

    def reset(self, pose: Pose) -> None:
        mujoco.mj_resetData(self.model, self.data)
        x, y, heading = pose
        self.root.qpos[:2] = x, y
        self.root.qpos[3:] = math.cos(heading / 2), 0, 0, math.sin(heading / 2)
        self._pending = np.zeros_like(self._pending)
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
        return np.trunc(self.data.sensordata[self._sensors] / self._units) * self._units

    def act(self, motors: np.ndarray) -> None:
        """Run a cycle under the commands before these, as the server does."""
        angle, speed, stiffness, damping, torque = self._pending.T
        ctrl, gain, bias = self.data.ctrl, self.model.actuator_gainprm, self.model.actuator_biasprm
        ctrl[self._position], ctrl[self._velocity], ctrl[self._torque] = angle, speed, torque
        gain[self._position, 0], bias[self._position, 1] = stiffness, -stiffness
        gain[self._velocity, 0], bias[self._velocity, 2] = damping, -damping
        mujoco.mj_step(self.model, self.data, SUBSTEPS)
        self._pending = motors.copy()

    def save(self) -> Snapshot:
        state = np.empty(mujoco.mj_stateSize(self.model, _STATE))
        mujoco.mj_getState(self.model, self.data, state, _STATE)
        return state, self.data.sensordata.copy(), self._pending

    def restore(self, snapshot: Snapshot) -> None:
        state, self.data.sensordata[:], self._pending = snapshot
        mujoco.mj_setState(self.model, self.data, state, _STATE)


def physics(robot: str, *, ball: bool) -> Physics:
    """One for each thread, since a Dask worker may run several rollouts at once."""
    return _physics(robot, ball, threading.get_ident())


@cache
def _physics(robot: str, ball: bool, thread: int) -> Physics:
    return Physics(robot, ball)
