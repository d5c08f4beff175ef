"""Tuning the four drive parameters for straight speed across floors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.documents import Document, Provenance, Record
from pitchfit.hexapod.setup import TIMESTEP, Floor, Geometry, Setup
from pitchfit.hexapod.simulation import Unstable, simulate
from pitchfit.tuning.search import Generation, Problem, Score, Search, Tuned, Values, tune
from pitchfit.workers import Workers, in_process

Range = tuple[float, float]

DRIFT_SECONDS = 20.0
FREE_DRIFT = 3.0
"""Degrees in `DRIFT_SECONDS` that cost nothing."""
UNSTABLE_COST = 100.0
DRIVE_STEPS = {
    # A whole number of timesteps a half period, or the model itself would favour one tripod.
    "drive_period": 2 * TIMESTEP,
    "drive_threshold": 0.01,
    "swing_drive_amp": 10.0,
    "lift_drive_amp": 10.0,
}
"""Values are tried rounded to these, so that what is typed into Unreal is what was scored."""


class Ranges(Record):
    @model_validator(mode="after")
    def _rise(self) -> Self:
        for name, (low, high) in self:
            if low > high:
                raise ValueError(f"{name} is [{low}, {high}]; give the lower bound first")
        return self


class DriveBounds(Ranges):
    drive_period: Range = (0.15, 0.5)
    drive_threshold: Range = (0.0, 0.8)
    swing_drive_amp: Range = (4000, 20000)
    lift_drive_amp: Range = (800, 3000)


class Floors(Ranges):
    friction: Range = (0.5, 1.2)
    contact_time: Range = (0.005, 0.025)

    def draw(self, seed: int) -> Floor:
        random = np.random.default_rng(seed)
        contact_time = np.exp(random.uniform(*np.log(self.contact_time)))
        return Floor(
            friction=random.uniform(*self.friction),
            contact_time=np.clip(contact_time, *self.contact_time),
        )


class Task(Record):
    bounds: DriveBounds = DriveBounds()
    floors: Floors = Floors()
    max_power: float = Field(100.0, gt=0)
    """Mean positive mechanical power, in watts."""
    drift_cost: float = Field(0.2, ge=0)
    """The speed, in m/s, that a degree of drift is worth. Fast gaits veer on rare floors."""
    seconds: float = Field(10.0, ge=1, le=120)

    @model_validator(mode="after")
    def _within_the_model(self) -> Self:
        for end in (0, 1):
            ranges = (*self.bounds, *self.floors)
            Setup().changed({name: ends[end] for name, ends in ranges}, "a tuning range")
        return self


class TunedHexapod(Document):
    kind: Literal["tuned hexapod"] = "tuned hexapod"
    config: HexapodConfig
    geometry: Geometry = Geometry()
    """The sizes that it was tuned for."""
    search: Tuned | None = None
    """Null if the starting point was kept without a search."""


def drive_values(config: HexapodConfig) -> Values:
    return {name: getattr(config, name) for name in DRIVE_STEPS}


def with_drive(setup: Setup, values: Mapping[str, float]) -> Setup:
    rounded = {name: round(values[name] / step) * step for name, step in DRIVE_STEPS.items()}
    return setup.changed({name: round(value, 6) for name, value in rounded.items()})


@dataclass(frozen=True)
class StraightWalk:
    """cost = -speed + drift_cost max(0, drift - 3) + 5 max(0, power / max_power - 1)"""

    setup: Setup
    task: Task

    def __call__(self, values: Values, seed: int) -> Score:
        setup = with_drive(self.setup, values).changed(dict(self.task.floors.draw(seed)))
        try:
            run = simulate(setup, self.task.seconds)
        except Unstable:
            return {"cost": UNSTABLE_COST}
        drift = run.drift * DRIFT_SECONDS / self.task.seconds
        cost = -run.speed + self.task.drift_cost * max(0, drift - FREE_DRIFT)
        cost += 5 * max(0, run.power / self.task.max_power - 1)
        return {"cost": cost, "speed": run.speed, "drift": drift, "power": run.power}


def tune_drive(
    setup: Setup,
    start: Values | None,
    task: Task,
    search: Search,
    run: Workers = in_process,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
) -> TunedHexapod:
    """Search from `start`, or from the middle of the bounds. Equal bounds fix a value."""
    bounds = dict(task.bounds)
    values = {
        name: min(max(start[name], low), high) if start else (low + high) / 2
        for name, (low, high) in bounds.items()
    }
    tuned = None
    if search.generations:
        free = {name: (low, high) for name, (low, high) in bounds.items() if low < high}
        identity = setup.model_dump_json() + task.model_dump_json()
        problem = Problem(StraightWalk(setup, task), values, free, identity)
        tuned = tune(problem, search, run, checkpoint, on_generation)
    return TunedHexapod(
        config=with_drive(setup, tuned.values if tuned else values).config,
        geometry=setup.geometry,
        search=tuned,
        provenance=Provenance(
            parameters={"task": task.model_dump(), "search": search.model_dump(), "start": values}
        ),
    )
