"""`gait.json`. SI units; x is the robot's forward and y its left."""

import math
import statistics
from collections.abc import Sequence
from typing import Literal

from pitchfit.documents import Document, Record

GRAVITY = 9.81
SUMMARY_ROWS = 12


class Pendulum(Record):
    """c'' = omega^2 (c - p), for the centre of mass c and a pivot p under the supporting foot f.

    Sideways p = f. Forward p = f + offset + roll (c - f), as the pressure moves from heel to toe.
    """

    omega: float
    height: float
    """g / omega^2: the height of the point mass that would move like this."""
    offset: float
    roll: float
    """0 for a point foot, and 1 if the pivot keeps pace with the body."""
    residual: float
    """The root mean square of its error one step ahead, on the frames that it was fitted to."""


class HeldOut(Record):
    """Mean errors of the centre of mass one step ahead, on walks that the fit did not see."""

    predictions: int
    pendulum_error: float
    constant_velocity_error: float


class Footstep(Record):
    t: float
    side: Literal["left", "right"]
    x: float
    y: float


class Walk(Record):
    """One steady stretch."""

    log: str
    run: int
    robot: str
    team: str
    model: str
    game_time_start: float
    game_time_end: float
    t_start: float
    t_end: float
    """On the log's steady clock, which runs on while game time is stopped."""
    frame_interval: float
    speed_x: float
    speed_y: float
    turn_rate: float
    com_height: float
    torso_height: float
    period: float | None = None
    """Of one step. Where it is null, so is all that follows but `reason`."""
    reason: str | None = None
    s_x: float | None = None
    s_y: float | None = None
    s_theta: float | None = None
    step_width: float | None = None
    foot_lift: float | None = None
    pendulum: Pendulum | None = None
    footsteps: list[Footstep] = []
    """The first few, from the centre of mass and the heading at the first of them."""
    com_path: list[tuple[float, float]] = []
    """Over the same steps, in the same frame."""

    @property
    def speed(self) -> float:
        return math.hypot(self.speed_x, self.speed_y)

    @property
    def duration(self) -> float:
        return self.t_end - self.t_start


class Gait(Record):
    """One pendulum for all the walks of a team's robots of one model."""

    team: str
    model: str
    walks: int
    period: float
    """The median."""
    com_height: float
    pendulum: Pendulum
    held_out: HeldOut | None
    """Null with a single walk, as there is none to hold out."""


class GaitReport(Document):
    kind: Literal["gait"] = "gait"
    walks: list[Walk] = []
    gaits: list[Gait] = []
    advice: list[str] = []

    def metrics(self) -> dict[str, float | None]:
        periods = [walk.period for walk in self.walks if walk.period is not None]
        scores = [gait.held_out for gait in self.gaits if gait.held_out]
        count = sum(score.predictions for score in scores)
        pendulum = sum(score.pendulum_error * score.predictions for score in scores)
        steady = sum(score.constant_velocity_error * score.predictions for score in scores)
        return {
            "gait_walks": len(self.walks),
            "gait_top_speed": max((walk.speed for walk in self.walks), default=None),
            "gait_period": statistics.median(periods) if periods else None,
            "gait_pendulum_error": pendulum / count if count else None,
            "gait_constant_velocity_error": steady / count if count else None,
            "gait_pendulum_ratio": pendulum / steady if steady else None,
        }

    def summary(self) -> tuple[Sequence[str], Sequence[Sequence[str]]]:
        """A header, and a row for each of the robots that walked most."""
        by_robot: dict[str, list[Walk]] = {}
        for walk in self.walks:
            name = " ".join(filter(None, [walk.team, walk.robot, walk.model]))
            by_robot.setdefault(name, []).append(walk)
        busiest = sorted(by_robot, key=lambda name: -sum(w.duration for w in by_robot[name]))
        rows = [[name, *_figures(by_robot[name])] for name in sorted(busiest[:SUMMARY_ROWS])]
        if rest := busiest[SUMMARY_ROWS:]:
            walks = [walk for name in rest for walk in by_robot[name]]
            rows.append([f"{len(rest)} more", *_figures(walks)])
        return ["robot", "walks", "top speed, m/s", "period, s", "CoM height, m"], rows


def _figures(walks: Sequence[Walk]) -> list[str]:
    periods = [walk.period for walk in walks if walk.period is not None]
    return [
        str(len(walks)),
        f"{max(walk.speed for walk in walks):.3f}",
        f"{statistics.median(periods):.3f}" if periods else "unresolved",
        f"{statistics.median(walk.com_height for walk in walks):.3f}",
    ]
