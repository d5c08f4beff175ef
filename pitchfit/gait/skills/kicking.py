"""Going to the ball and kicking it: out of the walk, or after coming to a stand."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION, STEPPING
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.config import Skills, StandingKick, WalkKick
from pitchfit.gait.skills.keyframes import commands
from pitchfit.gait.skills.steering import Course, Pilot, within
from pitchfit.gait.skills.strike import COLUMN, Strike, step_with
from pitchfit.gait.walker import Walker

LEFT, RIGHT = 0, 1
KEEP_GOING = 1.8
"""Once on the run-up, it may stray this many times further than it takes to get on."""
SETTLING_STEPS = 4
"""At the speed of the run-up, before the last stride."""


@dataclass(frozen=True)
class Shot:
    """A kick to make, in the frame of the senses."""

    kick: str
    ball: np.ndarray
    """x, y and z, the ground being at 0."""
    direction: float
    """In which the ball is to leave."""
    power: float = 1.0
    foot: int | None = None
    """By default, the one that suits its approach."""
    ready: bool = True
    """If not, the robot goes to the ball but does not kick it."""
    quick: bool = False
    """Whether it goes by the skills' `quick_steering`."""


def launch_angle(kick: WalkKick | StandingKick, power: float) -> float:
    if not kick.launches:
        return 0.0
    powers, angles = zip(*((each.power, each.angle) for each in kick.launches), strict=True)
    return float(np.interp(power, powers, angles))


def quick_pilot(walk: WalkConfig, skills: Skills, kick: WalkKick) -> Pilot:
    """For open play. A robot with quick steps needs little run-up, and stays close to the ball."""
    steering, (period, acceleration) = skills.quick, _gait_of(walk, kick)
    needed = kick.speed * (kick.speed / (2 * acceleration) + SETTLING_STEPS * period)
    if needed > walk.robot.standing_height:
        return Pilot(steering, walk.limits)
    short = {
        "run_up": min(steering.run_up, needed),
        "shortest_run_up": min(steering.shortest_run_up, 2 / 3 * needed),
        # It closes a gap in two and a half steps.
        "gain": max(steering.gain, 0.4 / period),
    }
    return Pilot(steering.model_copy(update=short), walk.limits, sidles=True)


def _gait_of(walk: WalkConfig, kick: WalkKick) -> tuple[float, float]:
    """The period of a step and the acceleration, at the speed of the run-up."""
    period, acceleration = (
        float(np.interp(kick.speed, walk.schedule.speeds, walk.schedule.column(name)))
        for name in ("period", "acceleration")
    )
    return period, acceleration


class WalkKicker:
    """The paper's three phases: `approach`, `adjust`, and then those of a `Strike`."""

    def __init__(self, walker: Walker, skills: Skills, name: str) -> None:
        self.name, self.kick, self._walker = name, skills.kicks[name], walker
        walk = walker.config
        self._pilots = [Pilot(skills.steering, walk.limits), quick_pilot(walk, skills, self.kick)]
        self._pilot = self._pilots[False]
        self.phase, self.foot = "approach", LEFT
        self.strike: Strike | None = None
        self.shot: Shot | None = None
        self._values = self.kick.at(1.0)
        self._stretch = 1.0
        self._period, self._acceleration = _gait_of(walk, self.kick)

    @property
    def is_committed(self) -> bool:
        return self.strike is not None

    def step(self, senses: np.ndarray, shot: Shot | None) -> np.ndarray:
        """Once it is committed, it ends the kick that it began, and needs no `shot`."""
        if self.strike is None:
            assert shot is not None
            self.shot, self._pilot = shot, self._pilots[shot.quick]
            return self._close_in(senses, shot)
        assert self.shot is not None
        line, aim = self.line(senses, self.shot)
        velocity = self._pilot.run_up(line, self.kick.speed)
        motors = self.strike.step(senses, velocity, self.shot.ball, aim)
        self.phase = self.strike.stage
        if self.phase == "done":
            self.strike = None
        return np.asarray(motors)

    def commit(self, senses: np.ndarray, shot: Shot, foot: int) -> None:
        """Begin the last stride. That foot must just have landed."""
        self.foot, self.shot, self.phase = foot, shot, "stride"
        place, values = self.line(senses, shot)[0].place, self.kick.at(shot.power)
        late = -place.real / (self.kick.speed * self._period) + self._walker.state["phase"][0]
        outside = (1 - 2 * foot) * place.imag / self._walker.config.robot.standing_height
        values["foot_aside"] += values["aside_gain"] * outside
        kick = self.kick
        self.strike = Strike(
            self._walker, values, foot, late, kick.whip, kick.thrust, kick.on_cycle
        )

    def line(self, senses: np.ndarray, shot: Shot) -> tuple[Course, float]:
        """The robot, seen along the aim from where its last stride is to begin; and that aim."""
        aim = shot.direction - (1 - 2 * self.foot) * launch_angle(self.kick, shot.power)
        start = complex(*shot.ball[:2]) - self._ball_on_line() * cmath.rect(1, aim)
        return Course.of(self._walker, senses).seen_from(start, aim), aim

    def _ball_on_line(self) -> complex:
        offset = complex(self._values["lead"], (1 - 2 * self.foot) * self._values["beside"])
        return offset * self._walker.config.robot.standing_height

    def _close_in(self, senses: np.ndarray, shot: Shot) -> np.ndarray:
        walker, pilot, state = self._walker, self._pilot, self._walker.state[0]
        if self.phase != "adjust":
            self.foot = self._foot_for(senses, shot) if shot.foot is None else shot.foot
        line, _ = self.line(senses, shot)
        if not shot.ready:
            # A run-up that is broken off ends on top of the ball, so it waits where one starts.
            self.phase, start = "approach", complex(-pilot.steering.run_up, 0)
            return walker.step(senses, pilot.go_to(line, start, 0.0, self._ball_on_line()))
        on_line = pilot.is_on_run_up(line, KEEP_GOING if self.phase == "adjust" else 1)
        self.phase = "adjust" if on_line else "approach"
        if not on_line:
            return walker.step(senses, pilot.to_run_up(line, self._ball_on_line()))
        pace, steps = self._adjust(line)
        table, support = walker.schedule.copy(), state["support"]
        table[:, COLUMN["period"]] *= self._stretch
        motors = step_with(walker, senses, pilot.run_up(line, pace * self.kick.speed), table)
        if steps == 1 and support != state["support"] == self.foot and state["mode"] == STEPPING:
            errors = (line.place.real, line.place.imag, line.heading)
            if (np.abs(errors) < pilot.steering.tolerance).all():
                self.commit(senses, shot, self.foot)
        return np.asarray(motors)

    def _foot_for(self, senses: np.ndarray, shot: Shot) -> int:
        """That of the side it comes from. A robot still drifting toward its kicking side falls."""
        course = Course.of(self._walker, senses).seen_from(complex(*shot.ball[:2]), shot.direction)
        return LEFT if course.place.imag >= 0 else RIGHT

    def _adjust(self, line: Course) -> tuple[float, int]:
        """Fit a whole number of steps into the way that is left, ending on the kicking foot.

        Their period takes up what it can of the difference, and the speed the rest. Returns the
        share of the speed, and the number of steps, this one included.
        """
        state, steering, speed = self._walker.state[0], self._pilot.steering, self.kick.speed
        if state["mode"] != STEPPING or -line.place.real > 2.5 * steering.run_up:
            self._stretch = 1.0
            return 1.0, 0
        now, left = line.velocity.real, max(-line.place.real, 0)
        gaining = (speed - now) * abs(speed - now) / (2 * self._acceleration)
        seconds = (left + within(gaining, -left / 2, left)) / speed
        phase, odd = float(state["phase"]), int(state["support"] != self.foot)
        steps = max(2 * round((seconds / self._period + phase - odd) / 2) + odd, 2 - odd)
        if steps - phase < 0.4:
            return 1.0, steps
        wanted = seconds / (steps - phase) / self._period
        self._stretch = within(wanted, 1 - steering.period_range, 1 + steering.period_range)
        pace = within(wanted / self._stretch, steering.least_pace, 1.1)
        return pace if steps > 2 else 1.0, steps


class StandingKicker:
    """Walks to its place by the ball (`approach`), stops (`stop`), and plays keyframes (`kick`)."""

    def __init__(self, walker: Walker, skills: Skills, name: str) -> None:
        self.name, self.kick, self._walker = name, skills.standing_kicks[name], walker
        self._mirror, self._pilot = skills.mirror, Pilot(skills.steering, walker.config.limits)
        self.phase, self.foot = "approach", -1
        self.shot: Shot | None = None
        self._script: Iterator[np.ndarray] = iter(())

    @property
    def is_committed(self) -> bool:
        return self.phase == "kick"

    def step(self, senses: np.ndarray, shot: Shot | None) -> np.ndarray:
        walker = self._walker
        if self.is_committed:
            if (motors := next(self._script, None)) is None:
                self.phase = "done"
                return walker.step(senses, STAND)
            # The walk waits, but must know how the torso moves when it takes over.
            walker.state["last_position"] = senses[:ORIENTATION]
            walker.state["last_tilt"] = senses[ORIENTATION:GYRO]
            return motors
        assert shot is not None
        self.shot, course = shot, Course.of(walker, senses)
        if self.foot < 0:
            nearer = min(LEFT, RIGHT, key=lambda foot: self.effort(course, shot, foot))
            self.foot = nearer if shot.foot is None else shot.foot
        place, heading = self.stance(shot, self.foot)
        error, tolerance = course.seen_from(place, heading), self._pilot.steering.stand_tolerance
        slack = KEEP_GOING if self.phase == "stop" else 1
        off = abs(error.place + self._pilot.steering.lag * error.velocity * (slack == 1))
        if off > slack * tolerance[0] or abs(error.heading) > slack * tolerance[1]:
            self.phase = "approach"
            ball, clearance = complex(*shot.ball[:2]), self._pilot.steering.clearance
            # It turns before it closes in, or a foot would sweep the ball away.
            turn = within(abs(error.heading) - 2 * tolerance[1], 0, 0.5)
            place += cmath.rect(turn * clearance, cmath.phase(place - ball))
            avoid = ball if abs(place - course.place) > clearance / 2 else None
            return walker.step(senses, self._pilot.go_to(course, place, heading, avoid))
        self.phase, motors = "stop", walker.step(senses, STAND)
        if walker.is_standing and shot.ready and math.hypot(*senses[GYRO:ANGLES]) < 1.0:
            self.commit(senses, shot, self.foot)
        return motors

    def commit(self, senses: np.ndarray, shot: Shot, foot: int) -> None:
        config, start = self._walker.config, self._walker.motors[:, 0]
        table = commands(
            self.kick.motion, config.robot, self._mirror, start, config.cycle, foot == RIGHT
        )
        self.phase, self.foot, self.shot, self._script = "kick", foot, shot, iter(table)

    def stance(self, shot: Shot, foot: int) -> tuple[complex, float]:
        side, (ahead, beside) = 1 - 2 * foot, self.kick.ball
        heading = shot.direction - side * (self.kick.direction + launch_angle(self.kick, 1.0))
        return complex(*shot.ball[:2]) - complex(ahead, side * beside) * cmath.rect(
            1, heading
        ), heading

    def effort(self, course: Course, shot: Shot, foot: int) -> float:
        error, limits = course.seen_from(*self.stance(shot, foot)), self._pilot.limits
        return abs(error.place) / limits.agile_speed + abs(error.heading) / limits.turn


Kicker = WalkKicker | StandingKicker


def kicker_for(walker: Walker, skills: Skills, name: str) -> Kicker:
    return (WalkKicker if name in skills.kicks else StandingKicker)(walker, skills, name)
