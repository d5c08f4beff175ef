"""Varying one parameter, with all others held."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.simulation import MAX_SECONDS, Unstable, simulate


class Sweep(Record):
    parameter: str = "drive_period"
    low: float = 0.4
    high: float = 4.0
    points: int = Field(10, ge=2, le=1000)
    seconds: float = Field(20.0, ge=1, le=MAX_SECONDS)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"low is {self.low:g} and high is {self.high:g}; low must be less")
        return self


class SweepPoint(Record):
    """Without figures where the simulation is unstable."""

    value: float
    speed: float | None = None
    drift: float | None = None
    power: float | None = None


def run_sweep(setup: Setup, sweep: Sweep) -> list[SweepPoint]:
    if isinstance(setup.value(sweep.parameter, "the sweep"), str):
        raise PitchfitError(f"the sweep: {sweep.parameter} is not a number; simulate each choice")
    values = [float(f"{value:.10g}") for value in np.linspace(sweep.low, sweep.high, sweep.points)]
    setups = [setup.changed({sweep.parameter: value}, "the sweep") for value in values]
    points = []
    for value, each in zip(values, setups, strict=True):
        try:
            run = simulate(each, sweep.seconds)
            points.append(
                SweepPoint(value=value, speed=run.speed, drift=run.drift, power=run.power)
            )
        except Unstable:
            points.append(SweepPoint(value=value))
    return points


def sweep_csv(points: list[SweepPoint]) -> str:
    rows = [",".join("" if cell is None else f"{cell:.6g}" for _, cell in each) for each in points]
    return "\n".join([",".join(SweepPoint.model_fields), *rows, ""])
