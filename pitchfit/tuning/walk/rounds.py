"""Tuning a walk in rounds, each starting from the one before."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, Field, NonNegativeFloat, model_validator

from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, Schedule, TuningRound, VelocityMap, WalkConfig, optional
from pitchfit.gait.controller import BEHAVIOUR
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.platforms import platform_of
from pitchfit.platforms.record import Platform
from pitchfit.tuning.search import Generation, Problem, Search, Tuned, Values, tune
from pitchfit.tuning.walk.envelope import SLOWEST, limited
from pitchfit.tuning.walk.learning import Course, Lesson, learn
from pitchfit.tuning.walk.objective import WalkObjective
from pitchfit.tuning.walk.sizing import Size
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
    bounds: Bounds = optional({})
    """In this round, they replace those of all rounds."""
    learn: Lesson | None = optional(None)
    """Learn the reflexes on these tasks, and leave the parameters as they are."""
    relative: bool = optional(False)
    """Whether `speeds`, `tuned_speeds` and the tasks' speeds are shares of the forward limit."""
    keeps_speed: float | None = optional(None, gt=0, le=1)
    """Afterwards, the forward limit is this share of the speed that a `ramp` held."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.speeds and list(self.speeds) != sorted(set(self.speeds)):
            raise ValueError("speeds must rise")
        _check_bounds({name: (value, value) for name, value in self.start.items()})
        if self.keeps_speed and not self.ramp:
            raise ValueError("keeps_speed is a share of what a ramp held, so give a `ramp` task")
        return self

    @property
    def ramp(self) -> str | None:
        return next((name for name, task in self.tasks.items() if task.kind == "ramp"), None)

    def at_top_speed(self, top: float) -> "Round":
        """The same round, with its `relative` speeds in m/s."""

        def given(record: Record, *names: str) -> dict[str, Any]:
            shares = record.model_dump(include={*names}, exclude_none=True)
            return {name: np.round(np.multiply(x, top), 3).tolist() for name, x in shares.items()}

        if not self.relative:
            return self
        tasks = {
            name: task.model_copy(update=given(task, "speed", "slowest", "at_least"))
            for name, task in self.tasks.items()
        }
        speeds = given(self, "speeds", "tuned_speeds")
        return Round(**dict(self) | speeds | {"tasks": tasks, "relative": False})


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
    size: Size | None = optional(None)
    """Of the robot that the values suit, if they are to be scaled to the one that is tuned."""
    seed: int = optional(0, ge=0)
    """Added to each round's."""
    finds_limits: bool = optional(False)
    """Whether the limits are lowered at the end, until the gait holds them in MuJoCo."""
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
    limits = settings.limits or config.limits
    settings = settings.at_top_speed(limits.forward)
    schedule = config.schedule.at(settings.speeds or config.schedule.speeds)
    config = config.model_copy(
        update={"schedule": schedule, "limits": limits, "velocity_map": VelocityMap()}
    )
    start = _started(schedule, settings)
    if settings.learn:
        course = Course(with_values(config, start), settings.tasks, settings.learn, settings.search)
        return learn(course, run, checkpoint, on_generation, is_out_of_time)
    bounds = {**bounds, **settings.bounds}
    free = _bounded(start, settings.tuned_speeds or schedule.speeds, bounds, platform_of(config))
    tasks = {name: task.model_dump() for name, task in settings.tasks.items()}
    identity = json.dumps([config.model_dump(), tasks, BEHAVIOUR])
    objective = WalkObjective(config, settings.tasks)
    incumbent = to_values(schedule) if refining else None
    problem = Problem(objective, start, free, identity, ("falls",), incumbent)
    tuned = tune(problem, settings.search, run, checkpoint, on_generation, is_out_of_time)
    config = with_values(config, tuned.values)
    if settings.keeps_speed:
        held = settings.keeps_speed * tuned.score[f"{settings.ramp}_speed"]
        config = limited(config, forward=max(round(held, 2), SLOWEST))
    return config, tuned


def _started(schedule: Schedule, settings: Round) -> Values:
    tuned_speeds = settings.tuned_speeds or schedule.speeds
    if unknown := set(tuned_speeds) - set(schedule.speeds):
        raise PitchfitError(
            f"tuned_speeds has {min(unknown):g}, but the gait is tabulated at "
            f"{', '.join(f'{speed:g}' for speed in schedule.speeds)}; add it to `speeds`"
        )
    given = {key(name, speed): x for name, x in settings.start.items() for speed in tuned_speeds}
    return to_values(schedule) | given


def _bounded(
    start: Values,
    speeds: Sequence[float],
    bounds: Mapping[str, tuple[float, float]],
    platform: Platform,
) -> dict[str, tuple[float, float]]:
    """The bounds of what is free to change at those speeds. `start` is brought within them."""
    free, own = {}, platform.bounds()
    for name, parameter in PARAMETERS.items():
        low, high = bounds.get(name) or own.get(name, (parameter.low, parameter.high))
        for entry in (key(name, speed) for speed in speeds):
            # One that is not tuned by default keeps what an earlier tuning gave it.
            if low < high or name in bounds:
                start[entry] = min(max(start[entry], low), high)
            if low < high:
                free[entry] = (low, high)
    return free


def sized(config: WalkConfig, settings: TuneSettings) -> tuple[WalkConfig, TuneSettings]:
    """The settings in the robot's own size, and the gait with defaults that suit that size."""
    if (size := settings.size) is None:
        return config, settings

    def scaled(values: Mapping[Any, Any]) -> dict[Any, Any]:
        factors = {name: size.factor(name, config.robot) for name in values}
        return {n: np.round(np.multiply(x, factors[n]), 4).tolist() for n, x in values.items()}

    def resized(each: Round) -> Round:
        tasks = {n: x.model_copy(update=scaled({"push": x.push})) for n, x in each.tasks.items()}
        update: dict[str, Any] = {"start": scaled(each.start), "tasks": tasks}
        update["bounds"] = {name: tuple(ends) for name, ends in scaled(each.bounds).items()}
        if each.limits:
            update["limits"] = Limits(**scaled(each.limits.model_dump()))
        if each.learn:
            update["learn"] = each.learn.model_copy(update={"up_to": scaled(each.learn.up_to)})
        return each.model_copy(update=update)

    speeds, tuned = config.schedule.speeds, {n: p for n, p in PARAMETERS.items() if p.low < p.high}
    defaults = scaled({name: [each.default] * len(speeds) for name, each in tuned.items()})
    schedule = Schedule(speeds=speeds, values=defaults | config.schedule.values)
    bounds = scaled({name: (each.low, each.high) for name, each in tuned.items()} | settings.bounds)
    rounds = {name: resized(each) for name, each in settings.rounds.items()}
    own = TuneSettings(**dict(settings) | {"bounds": bounds, "rounds": rounds, "size": None})
    return config.model_copy(update={"schedule": schedule}), own


def summarise(name: str, tuned: Tuned) -> TuningRound:
    return TuningRound(
        name=name,
        best=tuple(round(generation.best, 4) for generation in tuned.history),
        median=tuple(round(generation.median, 4) for generation in tuned.history),
        improved=tuned.improved,
        start_score=tuned.start_score,
        winner_score=tuned.winner_score,
    )
