"""The kicking phase: the last stride, the step on the pivot leg, and the step that recovers.

The walk goes on throughout, with changed parameters, so the mass stays on the pendulum. Only the
kicking leg is taken from it, to follow a path that is laid out from the ball.
"""

import cmath
import math
from typing import Any

import numpy as np

from pitchfit.gait import kinematics
from pitchfit.gait.compiled import cached
from pitchfit.gait.config import Velocity
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.gait.rotations import from_angles, inverse, multiply, rotate, vector
from pitchfit.gait.skills.config import Thrust
from pitchfit.gait.skills.kick_parameters import GAIT_CHANGES, POSTURE, STEPS
from pitchfit.gait.skills.steering import within, wrapped
from pitchfit.gait.walker import Walker

COLUMN = {name: number for number, name in enumerate(PARAMETERS, 1)}
"""Of each parameter in `Walker.schedule`."""
_LOW, _HIGH = np.array([(-np.inf, np.inf), *((p.low, p.high) for p in PARAMETERS.values())]).T
TAKE_OVER = 0.6
"""The kick has the whole leg after this share of the wind-up."""


def step_with(walker: Walker, senses: np.ndarray, velocity: Velocity, table: np.ndarray) -> Any:
    """One cycle of the walk under another schedule."""
    own, walker.schedule = walker.schedule, table
    try:
        return walker.step(senses, velocity)
    finally:
        walker.schedule = own


class Strike:
    """Begins as the foot that will kick lands for the last time."""

    def __init__(
        self,
        walker: Walker,
        values: dict[str, float],
        foot: int,
        late: float,
        whip: tuple[float, ...] | None = None,
        thrust: Thrust | None = None,
        on_cycle: bool = False,
    ) -> None:
        """`late` is how many ordinary steps the robot is short of where it should be."""
        self._walker, self._values, self.foot = walker, values, foot
        self._size = walker.config.robot.standing_height
        self._late, self._on_cycle = late, on_cycle
        self._number = 0
        self._legs = walker.legs.copy()
        self._angles = np.zeros((2, 6))
        self._knots: np.ndarray | None = None
        # An axis is mirrored as (-x, y, -z), which tells the sign that each joint's twin takes.
        twins = (self._legs[0]["axis"] * (-1, 1, -1) * self._legs[1]["axis"]).sum(axis=1)
        signs = twins if foot else 1
        self._whip = None if whip is None else np.array(whip) * signs
        self._thrust = None if thrust is None else np.array([thrust.wind_up, thrust.speeds]) * signs

    @property
    def stage(self) -> str:
        return STEPS[self._number] if self._number < len(STEPS) else "done"

    def step(self, senses: np.ndarray, velocity: Velocity, ball: np.ndarray, aim: float) -> Any:
        state = self._walker.state[0]
        support = state["support"]
        # The reflexes know only walking, and would take the kicking leg for a stumble.
        self._walker.memory["is_muted"] = self.stage == "kick"
        motors = step_with(self._walker, senses, velocity, self._schedule(state["phase"]))
        self._number += int(state["support"] != support)
        if self.stage == "kick":
            self._swing(motors, senses, ball, aim)
        return motors

    def _schedule(self, phase: float) -> np.ndarray:
        values, step, plain = self._values, self.stage, self._walker.schedule
        shares = {name: values[f"{step}.{name}"] for name in GAIT_CHANGES[step]}
        for name in POSTURE:
            stride = values[f"stride.{name}"]
            ends = (0.0, stride, values.get(f"kick.{name}", stride), 0.0)
            shares[name] = (1 - phase) * ends[self._number] + phase * ends[self._number + 1]
        table = plain.copy()
        for name, share in shares.items():
            column = COLUMN[name]
            table[:, column] += share * (_HIGH[column] - _LOW[column])
        table = np.clip(table, np.minimum(_LOW, plain), np.maximum(_HIGH, plain))
        if step == "kick":
            table[:, COLUMN["bounce_cosine"]] = -values["com_lift"] * self._size / 2
        if self._on_cycle and step == "stride":
            table[:, COLUMN["cycle_lock"]] = 1
        catch_up = within(values["stride_gain"] * self._late, -0.3, 0.3) * (step == "stride")
        table[:, COLUMN["period"]] *= values[f"{step}_period"] + catch_up
        return table

    def _swing(self, motors: np.ndarray, senses: np.ndarray, ball: np.ndarray, aim: float) -> None:
        walker, values, state = self._walker, self._values, self._walker.state[0]
        cycle, joints = walker.config.cycle, self._legs[self.foot]["joint"]
        period, lean = (
            np.interp(state["command"][0], walker.schedule[:, 0], walker.schedule[:, COLUMN[name]])
            for name in ("period", "lean")
        )
        period *= values["kick_period"]
        if self._knots is None:
            self._knots = self._lay_out(period, ball[2])
            self._angles[0] = motors[joints, 0]
        time, (wind, contact, follow, release) = state["phase"] * period, self._knots[:, 0]
        share = _ease(time / (TAKE_OVER * wind)) * _ease((release - time) / (release - follow))
        # Everything from here on is in the frame of the aim, with the ball's centre at the origin.
        back, side = cmath.rect(1, -aim), 1 - 2 * self.foot
        place = complex(senses[0] - ball[0], senses[1] - ball[1]) * back
        speed = complex(*state["mean_velocity"]) * cmath.rect(1, state["facing"]) * back
        torso = np.array(
            [
                values["follow_tilt"] * state["roll"],
                lean + values["follow_tilt"] * (state["pitch"] - lean),
                wrapped(state["facing"] - aim) + values["follow_twist"] * state["twist"],
            ]
        )

        def reach(point: np.ndarray, later: float, angles: np.ndarray) -> None:
            """The angles for a point of the ankle's path, from where the torso will be `later`."""
            x, z, pitch = point
            y = side * (values["foot_aside"] * self._size + values["foot_slant"] * (x + ball[2]))
            then = place + speed * (values["foresight"] + later)
            target = np.array([x - then.real, y - then.imag, z + ball[2] - senses[2]])
            foot = np.array([0.0, pitch, side * values["foot_yaw"]])
            _reach(self._legs, self.foot, torso, target, foot, angles)

        if self._whip is None:
            for ahead in range(2):
                self._angles[1] = self._angles[0]
                reach(_along(self._knots, time + ahead * cycle), ahead * cycle, self._angles[ahead])
            angles = self._angles
        else:
            # The server sees contact only at the end of a cycle, and the toe covers the ball's
            # width in one. So a cycle is made to end with the toe just inside the ball.
            time = contact - math.ceil((contact - time) / cycle) * cycle
            if time < wind + cycle / 2:
                reach(self._knots[1, 1:4], contact - time, self._angles[0])
            times = np.clip([time, time + cycle], wind, follow) - contact
            angles = self._angles[0] + np.outer(times, self._whip)
        self._drive_kicking_leg(motors, angles, share)
        if self._thrust is not None:
            wound, speeds = self._thrust
            added = wound * _ease(time / wind) + speeds * within(time - wind, 0, follow - wind)
            self._push_pivot_leg(motors, share * added)

    def _drive_kicking_leg(self, motors: np.ndarray, angles: np.ndarray, share: float) -> None:
        """`angles` are for now and a cycle on. The walk keeps what `share` leaves."""
        leg = self._legs[self.foot]
        angles, own = np.clip(angles, leg["low"], leg["high"]), motors[leg["joint"]]
        own[:, 0], own[:, 1] = angles[0], (angles[1] - angles[0]) / self._walker.config.cycle
        own[:, 2:4] *= self._values["stiffness"], self._values["damping"]
        motors[leg["joint"]] += share * (own - motors[leg["joint"]])

    def _push_pivot_leg(self, motors: np.ndarray, added: np.ndarray) -> None:
        leg = self._legs[1 - self.foot]
        motors[leg["joint"], 0] = np.clip(motors[leg["joint"], 0] + added, leg["low"], leg["high"])

    def _lay_out(self, period: float, radius: float) -> np.ndarray:
        """A row a knot: the time, the ankle's x and z and the foot's pitch, and their rates."""
        v, size, times = self._values, self._size, [0.0]
        for name in ("wind", "contact", "follow", "release"):
            times.append(times[-1] + v[f"{name}_time"] * (period - times[-1]))
        x = v["contact_ahead"] * size - radius - self._legs[self.foot]["toe"]
        z, pitch, speed = v["contact_up"] * size, v["contact_pitch"], v["toe_speed"] * size
        wind = (x - v["wind_back"] * size, z + v["wind_up"] * size, v["wind_pitch"])
        follow = (x + v["follow_ahead"] * size, z + v["follow_up"] * size, pitch, 0, 0, 0)
        return np.array(
            [
                (times[1], *wind, v["wind_speed"] * speed, 0, 0),
                (times[2], x, z, pitch, speed, v["toe_rise"] * speed, 0),
                (times[3], *follow),
                (times[4], *follow),
            ]
        )


def _ease(phase: float) -> float:
    return (1 - math.cos(math.pi * within(phase, 0, 1))) / 2


def _along(knots: np.ndarray, time: float) -> np.ndarray:
    """The cubic Hermite spline through the knots, held at its ends."""
    later = int(within(np.searchsorted(knots[:, 0], time).item(), 1, len(knots) - 1))
    a, b = knots[later - 1], knots[later]
    span = b[0] - a[0]
    s = within((time - a[0]) / span, 0, 1)
    leaving = (1 - s) ** 2 * (a[1:4] * (1 + 2 * s) + a[4:] * span * s)
    return np.asarray(leaving + s * s * (b[1:4] * (3 - 2 * s) - b[4:] * span * (1 - s)))


@cached
def _reach(legs: Any, index: int, torso: Any, target: Any, foot: Any, angles: Any) -> None:
    """Move `angles` to put the ankle at `target` from the torso. Attitudes are three angles."""
    to_torso = inverse(from_angles(torso[0], torso[1], torso[2]))
    rotation = multiply(to_torso, from_angles(foot[0], foot[1], foot[2]))
    kinematics.solve(legs[index], rotate(to_torso, vector(target)), rotation, angles, 4)
    kinematics.keep_near_limits(legs[index], angles)


def compile_now(walker: Walker) -> None:
    """Before joining, because a server does not wait for the compiler."""
    _reach(walker.legs.copy(), 0, np.zeros(3), -np.ones(3), np.zeros(3), np.ones(6))
