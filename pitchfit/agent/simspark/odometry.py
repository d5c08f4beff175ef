"""The torso's pose on a server that does not tell it.

Dead reckoning runs every cycle. A Kalman filter follows its errors (a small turn about the world's
axes, position, velocity), and removes them with the flags and lines in view and with the feet.
"""

import math
from collections.abc import Sequence

import numpy as np

from pitchfit.agent.localisation import Camera, Field, locate, to_cartesian, turn
from pitchfit.agent.simspark import inertial
from pitchfit.agent.simspark.nao import CAMERA, NECK
from pitchfit.gait.controller import ANGLES
from pitchfit.gait.pendulum import GRAVITY
from pitchfit.gait.rotations import multiply
from pitchfit.robot.description import Robot, pack_legs
from pitchfit.servers.simspark import protocol

LOOK_SECONDS = 0.35
"""Between fixes. One costs several cycles of everything else, and the reckoning drifts slowly."""
STILL_CYCLES, LARGEST_TILT_ERROR = 5, 0.05
JUMP_DISTANCE, JUMP_ANGLE = 0.2, 0.08
"""A fix that is further than this from the reckoning is wrong, or the robot has been moved."""

_TURN, _POSITION, _VELOCITY = slice(0, 3), slice(3, 6), slice(6, 9)
_DRIFT = np.diag(np.repeat([3e-4, 1e-3, 0.01], 3) ** 2)
"""Variances gained in a second."""
_FIX_FLOOR = np.diag(np.repeat([5e-4, 0.01], 3) ** 2)
_FEET_ROWS, _FEET_NOISE = [5, 6, 7, 8], np.diag([0.02, 0.3, 0.3, 0.3]) ** 2
_PLACED = np.diag(np.repeat([2e-3, 0.01, 0.03], 3) ** 2)
_LOST = np.diag(np.repeat([0.01, 0.1, 0.5], 3) ** 2)


class Odometry:
    def __init__(self, robot: Robot, cycle: float) -> None:
        self._cycle, self._field, self._legs = cycle, Field(), pack_legs(robot)
        self._head = [ANGLES + robot.joint_names.index(name) for name in ("he1", "he2")]
        self._states = np.zeros(1, inertial.STATE)
        self._state = self._states[0]
        self._senses = np.zeros(ANGLES + len(robot.joints))
        self.place((0.0, 0.0, robot.standing_height), 0.0)
        self._covariance, self.is_localised = _LOST, False

    def place(self, position: Sequence[float], heading: float) -> None:
        """The robot is known to be there, upright and at rest."""
        self._states[:] = np.zeros(1, inertial.STATE)
        self._state["cycle"], self._state["position"] = self._cycle, position
        self._state["orientation"] = math.cos(heading / 2), 0, 0, math.sin(heading / 2)
        self._covariance, self._elapsed, self.is_localised = _PLACED, 0.0, True
        self._doubts = 0

    def update(self, seen: protocol.Perception, angles: np.ndarray, message: bytes) -> np.ndarray:
        """The senses, as `Walker.step` takes them. Small corrections reach them gradually."""
        senses = self._senses = np.empty(len(self._senses))
        senses[ANGLES:] = angles
        inertial.reckon(self._states, self._legs, np.array(seen.readings), senses)
        self._elapsed += self._cycle
        is_due = self._elapsed >= LOOK_SECONDS or self._doubts or not self.is_localised
        if is_due and (seen.has_vision or self._elapsed >= 2 * LOOK_SECONDS):
            self._grow_errors()
            self._level(seen.readings[protocol.ACCELERATION : protocol.ACCELERATION + 3])
            self._use_vision(message)
            self._use_feet()
        return senses

    @property
    def ankles(self) -> np.ndarray:
        """Each ankle's place from the torso, along the world's axes, and its rotation."""
        return np.array(self._state["ankles"])

    def camera(self) -> Camera:
        """Where the reckoning puts it, as of the last `update`."""
        torso = _matrix(self._state["orientation"])
        yaw, pitch = self._senses[self._head]
        head = torso @ turn((0, 0, yaw)) @ turn((0, -pitch, 0))
        place = self._state["position"] + self._cycle * self._state["lead"]
        return Camera(
            place + NECK * torso[:, 2] + CAMERA * head[:, 2], head, self._covariance[:6, :6]
        )

    def sighted(self, polar: np.ndarray) -> np.ndarray:
        """Where a thing that is seen lies, in the frame of the last senses."""
        camera = self.camera()
        seen = camera.position + camera.rotation @ to_cartesian(polar)
        return np.asarray(seen - self._state["withheld"])

    def _grow_errors(self) -> None:
        """A tilt error leaks gravity into the velocity, and that into the position."""
        time, self._elapsed = self._elapsed, 0.0
        change = np.eye(9)
        change[3, 6] = change[4, 7] = change[5, 8] = time
        change[6, 1], change[7, 0] = GRAVITY * time, -GRAVITY * time
        change[3, 1], change[4, 0] = GRAVITY * time**2 / 2, -GRAVITY * time**2 / 2
        self._covariance = change @ self._covariance @ change.T + time * _DRIFT

    def _level(self, felt: Sequence[float]) -> None:
        """At rest the accelerometer points up, which shows a move that vision has missed."""
        if self._state["still"] < STILL_CYCLES:
            return
        up = _matrix(self._state["orientation"]) @ felt
        tilt = math.atan2(math.hypot(up[0], up[1]), up[2])
        if tilt > LARGEST_TILT_ERROR:
            toward = math.atan2(up[1], up[0])
            self._jump(np.array([tilt * math.sin(toward), -tilt * math.cos(toward), 0, 0, 0, 0]))
            self.is_localised = False

    def _use_vision(self, message: bytes) -> None:
        expected = self.camera()
        near = expected.position if self.is_localised and not self._doubts else None
        fix = locate(*protocol.seen_landmarks(message), self._field, near=near)
        if fix is None:
            return
        twist = _rotation_vector(fix.rotation @ expected.rotation.T)
        arm = expected.position - self._state["position"]
        miss = np.concatenate([twist, fix.position - expected.position + arm - turn(twist) @ arm])
        spread = np.sqrt(np.diag(fix.covariance) + np.diag(self._covariance)[:6])
        agrees = (abs(miss) < 4 * spread + np.repeat([JUMP_ANGLE, JUMP_DISTANCE], 3)).all()
        if agrees and self.is_localised:
            self._doubts = 0
            self._correct(list(range(6)), miss, fix.covariance + _FIX_FLOOR)
        elif self._doubts or not self.is_localised:
            self._jump(miss)
            self._doubts, self.is_localised = 0, True
        else:
            self._doubts = 1

    def _use_feet(self) -> None:
        """The feet slip both ways, but hardly on average. This bounds the drift when blind."""
        state = self._state
        if count := state["contacts"]:
            miss = -np.array([state["height"], *state["slip"]]) / count
            if abs(miss[0]) > JUMP_DISTANCE / 2:
                state["position"][2] += miss[0]
            else:
                self._correct(_FEET_ROWS, miss, _FEET_NOISE * max(10 / count, 1))
        self._forget_feet()

    def _forget_feet(self) -> None:
        self._state["slip"], self._state["height"], self._state["contacts"] = 0, 0, 0

    def _correct(self, rows: list[int], miss: np.ndarray, noise: np.ndarray) -> None:
        shared = self._covariance[rows]
        gain = np.linalg.solve(shared[:, rows] + noise, shared).T
        covariance = self._covariance - gain @ shared
        self._covariance = (covariance + covariance.T) / 2
        error = gain @ miss
        self._shift(error)
        self._state["withheld"] += error[_POSITION]
        self._state["velocity"] += error[_VELOCITY]

    def _jump(self, miss: np.ndarray) -> None:
        """Whoever moves a robot leaves it at rest."""
        self._shift(miss)
        self._forget_feet()
        for name in ("velocity", "lead", "withheld", "touching"):
            self._state[name] = 0
        self._covariance = _LOST

    def _shift(self, error: np.ndarray) -> None:
        angle = float(np.linalg.norm(error[_TURN]))
        x, y, z = error[_TURN] * math.sin(angle / 2) / (angle or 1.0)
        # `py_func` spares compiling a function that runs three times a second.
        product = getattr(multiply, "py_func", multiply)
        self._state["orientation"] = product(
            (math.cos(angle / 2), x, y, z), self._state["orientation"].tolist()
        )
        self._state["position"] += error[_POSITION]


def _matrix(quaternion: np.ndarray) -> np.ndarray:
    w, x, y, z = quaternion.tolist()
    axis = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * axis + 2 * axis @ axis


def _rotation_vector(matrix: np.ndarray) -> np.ndarray:
    """The inverse of `turn`, sound up to half a turn, which a beam often makes."""
    outer = np.empty((4, 4))
    outer[0, 0] = 1 + matrix.trace()
    outer[0, 1:] = outer[1:, 0] = (matrix - matrix.T)[[2, 0, 1], [1, 2, 0]]
    outer[1:, 1:] = matrix + matrix.T + (1 - matrix.trace()) * np.eye(3)
    # That is 4 q q', and its largest row is the most exact multiple of q.
    q = outer[np.argmax(outer.diagonal())]
    sine = float(np.linalg.norm(q[1:]))
    return q[1:] * math.copysign(2 * math.atan2(sine, abs(q[0])) / (sine or 1.0), q[0])
