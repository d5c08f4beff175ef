"""Tuning a walk in rounds, each starting from the one before."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeFloat, model_validator

from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, Schedule, TuningRound, VelocityMap, WalkConfig, optional
from pitchfit.gait.controller import BEHAVIOUR
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.platforms import platform_of
from pitchfit.tuning.search import Generation, Problem, Search, Tuned, tune
from pitchfit.tuning.walk.learning import Course, Lesson, learn
from pitchfit.tuning.walk.objective import WalkObjective
from pitchfit.tuning.walk.space import key, to_values, with_values
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers


def _check_bounds(bounds: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    for name, (low, high) in bounds.items():
        if name not in PARAMETERS:
            raise ValueError(f"unknown parameter {name}{suggestion(name, PARAMETERS)}")
        if low > high:
            raise ValueError(f"the bounds of {name} are {low} and {high}; give the lower first")
        if low <= 0 < PARAMETERS[name].low:
            raise ValueError(f"the bounds of {name} must be above 0")
        if name == "lift_peak" and high >= 1:
            raise ValueError("the bounds of lift_peak must be below 1")
    return bounds


Name = Annotated[str, Field(pattern=r"^\w+$")]
Bounds = Annotated[dict[str, tuple[float, float]], AfterValidator(_check_bounds)]


class Round(Record):
    tasks: dict[Name, Task] = Field(min_length=1)
    search: Search = Search()
    limits: Limits | None = None
    """Give the gait these limits first."""
    speeds: tuple[NonNegativeFloat, ...] | None = Field(None, min_length=1)
    """Tabulate the gait at these speeds first."""
    tuned_speeds: tuple[float, ...] | None = Field(None, min_length=1)
    """Tune the parameters at only these."""
    start: dict[str, float] = {}
    """Set these parameters first, at the speeds that are tuned."""
    learn: Lesson | None = optional(None)
    """Learn the reflexes on these tasks, and leave the parameters as they are."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.speeds and list(self.speeds) != sorted(set(self.speeds)):
            raise ValueError("speeds must rise")
        _check_bounds({name: (value, value) for name, value in self.start.items()})
        return self


DEFAULT_TASKS = {
    "sprint": Task(kind="sprint", seconds=14, stop_seconds=4, push=0.05),
    "commands": Task(kind="commands", seconds=14, stop_seconds=2, push=0.05),
    "pushes": Task(kind="sprint", speed=1.3, seconds=16, push=0.2),
}


class TuneSettings(Record):
    """The `tune` section of params.yaml."""

    bounds: Bounds = {}
    """A parameter that is left out has its own bounds; equal bounds fix it."""
    rounds: dict[Name, Round] = Field(
        {"tune": Round(tasks=DEFAULT_TASKS, search=Search(sigma=0.03))}, min_length=1
    )
    adapt_minutes: float = optional(9.0, gt=0, le=1e5)
    """What the stage spends instead of the rounds, when the robot has changed."""


def tune_round(
    config: WalkConfig,
    settings: Round,
    bounds: Mapping[str, tuple[float, float]],
    run: Workers,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
    refining: bool = False,
    is_out_of_time: Callable[[], bool] = lambda: False,
) -> tuple[WalkConfig, Tuned]:
    """The tuned gait has no velocity map: one that was measured on another gait would mislead.

    When `refining`, the winner must beat `config` as it is, even if that lies out of bounds.
    """
    schedule = config.schedule.at(settings.speeds or config.schedule.speeds)
    limits = settings.limits or config.limits
    config = config.model_copy(
        update={"schedule": schedule, "limits": limits, "velocity_map": VelocityMap()}
    )
    start, free = _space(
        schedule, settings, {} if settings.learn else bounds, platform_of(config).bounds()
    )
    if settings.learn:
        config = with_values(config, start) if settings.start else config
        course = Course(config, settings.tasks, settings.learn, settings.search)
        return learn(course, run, checkpoint, on_generation, is_out_of_time)
    tasks = {name: task.model_dump() for name, task in settings.tasks.items()}
    identity = json.dumps([config.model_dump(), tasks, BEHAVIOUR])
    objective = WalkObjective(config, settings.tasks)
    incumbent = to_values(schedule) if refining else None
    problem = Problem(objective, start, free, identity, ("falls",), incumbent)
    tuned = tune(problem, settings.search, run, checkpoint, on_generation, is_out_of_time)
    return with_values(config, tuned.values), tuned


def _space(
    schedule: Schedule,
    settings: Round,
    bounds: Mapping[str, tuple[float, float]],
    own: Mapping[str, tuple[float, float]],
) -> tuple[dict[str, float], dict[str, tuple[float, float]]]:
    tuned_speeds = settings.tuned_speeds or schedule.speeds
    if unknown := set(tuned_speeds) - set(schedule.speeds):
        raise PitchfitError(
            f"tuned_speeds has {min(unknown):g}, but the gait is tabulated at "
            f"{', '.join(f'{speed:g}' for speed in schedule.speeds)}; add it to `speeds`"
        )
    start, free = to_values(schedule), {}
    for name, parameter in PARAMETERS.items():
        low, high = bounds.get(name) or own.get(name, (parameter.low, parameter.high))
        for speed in tuned_speeds:
            entry = key(name, speed)
            start[entry] = settings.start.get(name, start[entry])
            # One that is not tuned by default keeps what an earlier tuning gave it.
            if low < high or name in bounds:
                start[entry] = min(max(start[entry], low), high)
            if low < high:
                free[entry] = (low, high)
    return start, free


def summarise(name: str, tuned: Tuned) -> TuningRound:
    return TuningRound(
        name=name,
        best=tuple(round(generation.best, 4) for generation in tuned.history),
        median=tuple(round(generation.median, 4) for generation in tuned.history),
        improved=tuned.improved,
        start_score=tuned.start_score,
        winner_score=tuned.winner_score,
    )
