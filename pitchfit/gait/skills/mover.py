"""The whole body: give it the senses and what to do, and it walks, kicks or gets up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import Velocity, VelocityMap, WalkConfig
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.config import Skills
from pitchfit.gait.skills.diving import DIVE_SECONDS, Dive, dive_motors
from pitchfit.gait.skills.dribbling import Dribble, dribble
from pitchfit.gait.skills.gaze import Gaze
from pitchfit.gait.skills.kicking import Kicker, Shot, WalkKicker, kicker_for
from pitchfit.gait.skills.recovery import Recovery
from pitchfit.gait.skills.steering import Course, Pilot
from pitchfit.gait.walker import Walker

STEADY_SECONDS = 1.0
"""A robot that is down again sooner than this after a get-up never stood."""
CALM_SECONDS, CALM_PACE = 0.9, 0.2
"""After a kick from the walk it goes straight on, at this share of the run-up's speed."""


@dataclass(frozen=True)
class GoTo:
    """In the frame of the senses."""

    place: complex
    heading: float | None = None
    avoid: complex | None = None
    stop: bool = True
    """If not, it runs through the place at full speed."""


Intent = Velocity | GoTo | Shot | Dribble | Dive


class Mover:
    def __init__(self, walk: WalkConfig, skills: Skills) -> None:
        # Steering closes its own loop, and the kicks were tuned without the calibration.
        self.walker = Walker(walk.model_copy(update={"velocity_map": VelocityMap()}))
        self.skills = skills
        self.recovery = Recovery(walk, skills.get_ups, skills.mirror)
        self._pilot = Pilot(skills.steering, walk.limits)
        self.gaze = Gaze(skills.head, walk)
        self.kicker: Kicker | None = None
        self.is_down = False
        self.top_speed = math.inf
        """For dribbling and going to a place."""
        self.falls = self.failed_get_ups = self.kicks = 0
        """`falls` has the dives and the failed get-ups too."""
        self._seconds_up = self._calm_seconds = 0.0
        self._calm = STAND

    def reset(self) -> None:
        """Start again, as after being put down somewhere else."""
        self.walker.reset()
        self.kicker, self.is_down, self._seconds_up = None, False, 0.0
        self._calm_seconds = 0.0

    @property
    def is_kicking(self) -> bool:
        """A kick that has begun is ended, whatever is asked."""
        return self.kicker is not None and self.kicker.is_committed

    def step(
        self, senses: np.ndarray, intent: Intent, look: np.ndarray | None = None
    ) -> np.ndarray:
        """As `Walker.step`, with the head turned to `look`: by default, to the ball of a kick.

        The height in `senses` must be that above the ground.
        """
        walk = self.walker.config
        if not self.is_down and isinstance(intent, Dive):
            self._go_down(
                [dive_motors(walk.robot, self.skills.blocking, self.walker.motors, intent.left)]
                * round(DIVE_SECONDS / walk.cycle)
            )
        if not self.is_down and self.recovery.is_falling(senses, self._seconds_up):
            self._go_down()
        if self.is_down:
            if (motors := self.recovery.step(senses)) is not None:
                return motors
            self.reset()
        self._seconds_up += self.walker.config.cycle
        if self._calm_seconds > 0:
            self._calm_seconds -= self.walker.config.cycle
            motors, look = self.walker.step(senses, self._calm), None
        elif isinstance(intent, Shot) or self.is_kicking:
            motors = self._kick(senses, intent if isinstance(intent, Shot) else None)
            if self.kicker and self.kicker.shot and (look is None or self.is_kicking):
                look = self.kicker.shot.ball
        else:
            self.kicker = None
            motors = self.walker.step(senses, self._velocity(senses, intent))
        self.gaze.turn(motors, senses, look)
        return motors

    def _go_down(self, first: Sequence[np.ndarray] = ()) -> None:
        has_failed = self.falls > 0 and self._seconds_up < STEADY_SECONDS
        self.failed_get_ups += has_failed
        self.recovery.failures = self.recovery.failures + 1 if has_failed else 0
        self.kicker, self.is_down, self.falls = None, True, self.falls + 1
        self.recovery.begin(first)

    def _kick(self, senses: np.ndarray, shot: Shot | None) -> np.ndarray:
        if shot and not self.is_kicking and (not self.kicker or self.kicker.name != shot.kick):
            self.kicker = kicker_for(self.walker, self.skills, shot.kick)
        assert self.kicker is not None
        motors = self.kicker.step(senses, shot)
        if self.kicker.phase == "done":
            if isinstance(self.kicker, WalkKicker):
                self._calm = (CALM_PACE * self.kicker.kick.speed, 0.0, 0.0)
                self._calm_seconds = CALM_SECONDS
            self.kicker, self.kicks = None, self.kicks + 1
        return motors

    def _velocity(self, senses: np.ndarray, intent: Intent) -> Velocity:
        if not isinstance(intent, GoTo | Dribble):
            return intent if isinstance(intent, tuple) else STAND
        forward, side, turn = self._steered(Course.of(self.walker, senses), intent)
        share = min(self.top_speed / (math.hypot(forward, side) or 1), 1)
        return share * forward, share * side, turn

    def _steered(self, course: Course, intent: GoTo | Dribble) -> Velocity:
        if isinstance(intent, Dribble):
            return dribble(course, intent, self.skills.dribbling, self.walker.config)
        if intent.stop:
            return self._pilot.go_to(course, intent.place, intent.heading, intent.avoid)
        bearing = float(np.angle(intent.place - course.place))
        return self._pilot.run(course, bearing, self._pilot.limits.forward)
