"""What a walk is asked to do, and what it did: the same in process and on the real server."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, model_validator

from pitchfit import files
from pitchfit.documents import Document, Record
from pitchfit.gait.config import Velocity

FALLEN_HEIGHT = 0.55
"""A robot has fallen when its torso is below this share of its standing height."""
STAND: Velocity = (0.0, 0.0, 0.0)


class Episode(Record):
    seconds: PositiveFloat
    commands: tuple[tuple[NonNegativeFloat, Velocity], ...] = ()
    """Each velocity holds from its time on. Before the first, the robot stands."""
    start: tuple[float, float, float] = (-45.0, 10.0, 0.0)
    """x, y and heading."""
    pushes: tuple[tuple[NonNegativeFloat, float, float], ...] = ()
    """A time, and the change of velocity along x and y. A real server cannot push."""
    missed: float = Field(0.0, ge=0, lt=1, exclude_if=lambda share: share == 0)
    """The share of the actions that miss their cycle."""
    varied: float = Field(0.0, ge=0, le=0.5, exclude_if=lambda share: share == 0)
    """In a search, the share by which masses, torque limits and grip may be off."""
    seed: NonNegativeInt | None = Field(None, exclude_if=lambda seed: seed is None)
    """It picks those actions, and in process varies a twin within its intervals."""

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if any(first[0] >= second[0] for first, second in pairwise(self.commands)):
            raise ValueError("the commands' times must rise")
        return self

    def velocity_at(self, index: int, cycle: float) -> Velocity:
        given = [velocity for time, velocity in self.commands if round(time / cycle) <= index]
        return given[-1] if given else STAND

    def missed_cycles(self, cycle: float) -> list[bool]:
        """For each cycle, whether its action comes too late."""
        draws = np.random.default_rng([1, self.seed or 0]).random(round(self.seconds / cycle))
        return [*(draws < self.missed).tolist()]


class Plan(Document):
    """Episodes for `pitchfit agent --plan` to walk, one after another."""

    kind: Literal["walk plan"] = "walk plan"
    episodes: tuple[Episode, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Trace:
    cycle: float
    poses: np.ndarray
    """The torso's position and quaternion, a row a cycle."""
    fell: bool
    started: float = 0.0
    """The server's time at the first row."""

    @property
    def seconds(self) -> float:
        return len(self.poses) * self.cycle

    @cached_property
    def heading(self) -> np.ndarray:
        w, x, y, z = self.poses[:, 3:7].T
        return np.unwrap(np.arctan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z))

    @cached_property
    def velocities(self) -> np.ndarray:
        """Forward, sideways and turning, in the robot's frame, from each cycle to the next."""
        moved = np.diff(self.poses[:, 0] + 1j * self.poses[:, 1])
        local = moved * np.exp(-0.5j * (self.heading[1:] + self.heading[:-1]))
        return np.column_stack([local.real, local.imag, np.diff(self.heading)]) / self.cycle

    def mean_velocity(self, start: float, end: float) -> np.ndarray:
        return self.velocities[round(start / self.cycle) : round(end / self.cycle)].mean(axis=0)

    def steady_velocity(self, start: float, end: float) -> Velocity:
        """A tapered mean, since a plain one depends on where in its sway the robot is."""
        rows = self.velocities[round(start / self.cycle) : round(end / self.cycle)]
        forward, side, turn = np.average(rows, 0, np.hanning(len(rows))).round(4).tolist()
        return forward, side, turn

    def speed_between(self, start: float, end: float) -> float:
        """The straight distance covered, over the time: swaying and veering gain nothing."""
        first, last = round(start / self.cycle), min(round(end / self.cycle), len(self.poses) - 1)
        distance = np.linalg.norm(self.poses[last, :2] - self.poses[first, :2])
        return float(distance / ((last - first) * self.cycle))


def save_traces(traces: Sequence[Trace], path: Path) -> None:
    text = io.StringIO()
    text.write("episode,t,x,y,z,qw,qx,qy,qz,fell\n")
    for number, trace in enumerate(traces):
        rows = np.zeros((len(trace.poses), 10))
        rows[:, 0], rows[:, 1] = number, trace.started + trace.cycle * np.arange(len(rows))
        rows[:, 2:9], rows[-1:, 9] = trace.poses, trace.fell
        np.savetxt(text, rows, "%d" + ",%.3f" * 8 + ",%d")
    files.write_text(path, text.getvalue())


def load_traces(path: Path, cycle: float) -> list[Trace]:
    table = np.loadtxt(io.StringIO(files.read_text(path)), delimiter=",", skiprows=1, ndmin=2)
    episodes = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
    return [Trace(cycle, rows[:, 2:9], bool(rows[-1, 9]), float(rows[0, 1])) for rows in episodes]
