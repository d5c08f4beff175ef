"""The stand-in's ball: MuJoCo physics under the auto-reposition rule. It is not USARSim's."""

import math
from typing import Annotated

import mujoco
import numpy as np
from pydantic import Field

from pitchfit.documents import Record
from pitchfit.gamebots import Vector
from pitchfit.recording.reposition import Cause, RepositionTimers
from pitchfit.usarsim.ini import UNITS_PER_METRE, BallSection

RADIUS, MASS = 0.04, 0.03
PHYSICS_STEP, STEPS_A_TICK = 0.004, 5
TICK = PHYSICS_STEP * STEPS_A_TICK

KickSpeed = Annotated[float, Field(ge=0.05, le=10)]


class HiddenPhysics(Record):
    """What a client cannot read from the socket, and must measure."""

    drag: float = Field(0.7, ge=0.05, le=5)
    """Per second: dv/dt = -drag v, on the ground and in the air."""
    kick_speeds: tuple[KickSpeed, KickSpeed, KickSpeed] = (0.7, 1.3, 2.1)
    """In m/s, at Speed 1, 2 and 3."""


class StandInSettings(HiddenPhysics):
    units_per_metre: float = Field(UNITS_PER_METRE, gt=0)
    z_down: bool = True


class StandInBall:
    """A ball on an endless floor, z up. The yellow goal is at +x and the blue at -x."""

    def __init__(self, settings: StandInSettings, section: BallSection, position: Vector) -> None:
        self.settings = settings
        self.rule = section.rule(settings.units_per_metre)
        self._timers = RepositionTimers(self.rule)
        self._model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <option timestep="{PHYSICS_STEP}" cone="elliptic"/>
              <default><geom friction="0.8" solref="-20000 -80"/></default>
              <worldbody>
                <geom type="plane" size="0 0 1"/>
                <body><freejoint/><geom type="sphere" size="{RADIUS}" mass="{MASS}"/></body>
              </worldbody>
            </mujoco>""")
        inertia = 0.4 * MASS * RADIUS**2
        # MuJoCo divides the speed by 1 + step * rate, and this rate makes that exp(drag * step).
        self._rate = math.expm1(settings.drag * PHYSICS_STEP) / PHYSICS_STEP
        self._model.dof_damping[:] = self._rate * np.repeat([MASS, inertia], 3)
        self._data = mujoco.MjData(self._model)
        self._ticks = 0
        self.place(position)

    @property
    def time(self) -> float:
        return self._ticks * TICK

    @property
    def position(self) -> Vector:
        x, y, z = self._data.qpos[:3].tolist()
        return x, y, z

    @property
    def orientation(self) -> Vector:
        """Roll, pitch and yaw."""
        w, x, y, z = self._data.qpos[3:].tolist()
        return (
            math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
            math.asin(max(-1.0, min(1.0, 2 * (w * y - z * x)))),
            math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
        )

    def place(self, position: Vector) -> None:
        """Set the ball down without speed or spin, and never inside the floor."""
        x, y, z = position
        self._data.qpos[:] = x, y, max(z, RADIUS), 1, 0, 0, 0
        self._data.qvel[:] = 0
        self._timers.restart()

    def kick(self, goal: str, speed: float) -> None:
        """Send the ball towards the middle of a goal, already rolling."""
        x, y, _ = self.position
        bearing = math.atan2(-y, self.rule.frontier_x * (1 if goal == "Y" else -1) - x)
        launch = float(np.interp(speed, (1, 2, 3), self.settings.kick_speeds))
        # A step slows the ball before it moves it, which would cost half a step's travel.
        launch *= self._rate / self.settings.drag
        vx, vy = launch * math.cos(bearing), launch * math.sin(bearing)
        # MuJoCo keeps a free body's spin in the body's own axes.
        axes = np.empty(9)
        mujoco.mju_quat2Mat(axes, self._data.qpos[3:])
        self._data.qvel[:] = vx, vy, 0, *np.array([-vy, vx, 0]) / RADIUS @ axes.reshape(3, 3)
        self._timers.restart()

    def tick(self) -> Cause | None:
        """Advance by `TICK` seconds; the cause, if the ball was repositioned."""
        mujoco.mj_step(self._model, self._data, STEPS_A_TICK)
        self._ticks += 1
        cause = self._timers.update(self.time, self.position)
        if cause:
            self.place(self.rule.target)
        return cause
