"""The values that a fit may give a model, mapped onto the unit cube."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pitchfit.ball.models.base import Model, Parameter
from pitchfit.ball.state import Array

Range = tuple[float, float]


@dataclass(frozen=True)
class Space:
    model: Model
    free: tuple[Parameter, ...]
    fixed: Mapping[str, float]

    @classmethod
    def of(cls, model: Model, ranges: Mapping[str, Range]) -> "Space":
        """`ranges` narrows what the logs show directly. A discrete value takes its first choice."""
        free, fixed = [], {}
        for parameter in model.parameters:
            limits = (parameter.low, parameter.high)
            given = ranges.get(f"{model.name}.{parameter.name}") or ranges.get(parameter.name)
            low, high = np.clip(given or limits, *limits).tolist()
            if parameter.choices or low == high:
                fixed[parameter.name] = parameter.choices[0] if parameter.choices else low
            else:
                free.append(replace(parameter, low=low, high=high))
        return cls(model, tuple(free), fixed)

    def with_choices_of(self, values: Mapping[str, float]) -> "Space":
        chosen = {p.name: values[p.name] for p in self.model.parameters if p.choices}
        return replace(self, fixed={**self.fixed, **chosen})

    def holding(self, name: str, value: float) -> "Space":
        free = tuple(p for p in self.free if p.name != name)
        return Space(self.model, free, {**self.fixed, name: value})

    def variants(self) -> list["Space"]:
        """One space for each step length, if the model has one."""
        first = self.model.parameters[0]
        return [replace(self, fixed={**self.fixed, first.name: c}) for c in first.choices] or [self]

    def values(self, points: Array) -> Array:
        """Rows of the model's values, for rows of points in the cube."""
        points = np.atleast_2d(points)
        columns = {name: np.full(len(points), value) for name, value in self.fixed.items()}
        for p, share in zip(self.free, points.T, strict=True):
            value = (
                p.low * (p.high / p.low) ** share
                if p.logarithmic
                else p.low + (p.high - p.low) * share
            )
            columns[p.name] = value.clip(p.low, p.high)
        return np.column_stack([columns[name] for name in self.model.names])

    def named(self, point: Array) -> dict[str, float]:
        return self.model.unpack(self.values(point)[0])

    def point(self, values: Mapping[str, float]) -> Array:
        shares = [
            np.log(max(values[p.name], p.low) / p.low) / np.log(p.high / p.low)
            if p.logarithmic
            else (values[p.name] - p.low) / (p.high - p.low)
            for p in self.free
        ]
        return np.clip(shares, 0.0, 1.0)
