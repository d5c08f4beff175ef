"""Tuning a walk in rounds, each starting from the one before."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeFloat, model_validator

from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, WalkConfig
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.tuning.search import Generation, Problem, Search, Tuned, tune
from pitchfit.tuning.walk.episodes import Task
from pitchfit.tuning.walk.objective import WalkObjective, to_values, with_values
from pitchfit.tuning.workers import Workers


def _check_bounds(bounds: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    for name, (low, high) in bounds.items():
        if name not in PARAMETERS:
            raise ValueError(f"unknown parameter {name}{suggestion(name, PARAMETERS)}")
        if low > high:
            raise ValueError(f"the bounds of {name} are {low} and {high}; give the lower first")
        if low <= 0 < PARAMETERS[name].low:
            raise ValueError(f"the bounds of {name} must be above 0")
    return bounds


Bounds = Annotated[dict[str, tuple[float, float]], AfterValidator(_check_bounds)]
"""A parameter that is left out has its own bounds; equal bounds fix it."""


class Round(Record):
    tasks: dict[Annotated[str, Field(pattern=r"^\w+$")], Task] = Field(min_length=1)
    search: Search = Search()
    speeds: tuple[NonNegativeFloat, ...] | None = None
    """Tabulate the gait at these speeds first."""
    tuned_speeds: tuple[float, ...] | None = Field(None, min_length=1)
    """Tune the parameters at only these."""
    limits: Limits | None = None
    """Give the gait these limits first."""

    @model_validator(mode="after")
    def _speeds_rise(self) -> Self:
        if self.speeds is not None and (
            not self.speeds or list(self.speeds) != sorted({*self.speeds})
        ):
            raise ValueError("speeds must rise")
        return self


def tune_round(
    config: WalkConfig,
    settings: Round,
    bounds: Mapping[str, tuple[float, float]],
    run: Workers,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
) -> tuple[WalkConfig, Tuned]:
    schedule = config.schedule.at(settings.speeds or config.schedule.speeds)
    config = config.model_copy(
        update={"schedule": schedule, "limits": settings.limits or config.limits}
    )
    if unknown := set(settings.tuned_speeds or ()) - set(schedule.speeds):
        raise PitchfitError(
            f"tuned_speeds has {min(unknown):g}, but the gait is tabulated at "
            f"{', '.join(f'{speed:g}' for speed in schedule.speeds)}; add it to `speeds`"
        )
    start, free = to_values(schedule), {}
    for name, parameter in PARAMETERS.items():
        low, high = bounds.get(name, (parameter.low, parameter.high))
        for speed in schedule.speeds:
            key = f"{name}@{speed:g}"
            start[key] = min(max(start[key], low), high)
            if low < high and speed in (settings.tuned_speeds or schedule.speeds):
                free[key] = (low, high)
    identity = json.dumps(
        [config.model_dump(), {k: t.model_dump() for k, t in settings.tasks.items()}]
    )
    problem = Problem(WalkObjective(config, settings.tasks), start, free, identity, ("falls",))
    tuned = tune(problem, settings.search, run, checkpoint, on_generation)
    return with_values(config, tuned.values), tuned
