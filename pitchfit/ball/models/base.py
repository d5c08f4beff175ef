"""The interface that every rung of the ladder has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.state import Array


@dataclass(frozen=True)
class Parameter:
    """A model's value, with the wide range in which any ball's is sought."""

    name: str
    unit: str
    low: float
    high: float
    logarithmic: bool = False
    """Sought by ratios, as it may lie anywhere in several decades."""
    may_vanish: bool = False
    """The effect may be absent, so the lower bound is a result like any other."""
    rugged: bool = False
    """The loss has steps or local minima along it, so it needs a global search."""
    choices: tuple[float, ...] = ()
    """The only values that it takes, if it is discrete."""


GRAVITY = Parameter("gravity", "m/s²", 0.5, 50.0)
RADIUS = Parameter("radius", "m", 0.002, 1.0)
REST_HEIGHT = Parameter("rest_height", "m", 0.001, 1.0)


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    advance: Callable[[Array, Array, float], None]
    """advance(values, state, seconds) moves the state on, in place."""
    spins: bool = True
    clearance: Callable[[Array, Array], float] | None = None
    """clearance(values, state) is how far above the ground its flight's first step was."""
    generations: int = 20
    """Of the global search: more where minima are many, and fewer where a run is dear."""
    cases: int = 240
    """The most predictions that its values are fitted to."""

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def stepped(self) -> bool:
        """Whether it advances only by whole multiples of its first value, `step`."""
        return self.parameters[0].name == "step"

    def pack(self, values: Mapping[str, float]) -> Array:
        return np.array([values[name] for name in self.names], dtype=float)

    def unpack(self, values: Array) -> dict[str, float]:
        return dict(zip(self.names, values.tolist(), strict=True))
