"""The interface that every rung of the ladder has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pitchfit.ball.state import Advance, Array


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
    meaning: str = ""
    guess: float | None = None
    """A nondescript ball's value, assumed where only rolls were seen: a search would leave any."""
    formerly: float | None = None
    """What stands for it in a file from before the model had it."""


def rate(name: str, unit: str, low: float, high: float, meaning: str, **traits: Any) -> Parameter:
    """A value that may lie anywhere in several decades."""
    return Parameter(name, unit, low, high, logarithmic=True, meaning=meaning, **traits)


def contact(name: str, low: float, high: float, meaning: str, **traits: Any) -> Parameter:
    """A pure number that shapes a bounce, and so needs the global search."""
    return Parameter(name, "", low, high, rugged=True, meaning=meaning, **traits)


def time_step(*choices: float) -> Parameter:
    meaning = "the simulator's time step"
    return Parameter("step", "s", min(choices), max(choices), choices=choices, meaning=meaning)


def slowest_bounce(high: float) -> Parameter:
    meaning = "a ball that lands slower than this does not bounce"
    threshold = contact("min_bounce_speed", 0.05, high, meaning, may_vanish=True, guess=0.5)
    return replace(threshold, unit="m/s")


GRAVITY = Parameter("gravity", "m/s²", 0.5, 50.0, meaning="downward acceleration")
RADIUS = Parameter("radius", "m", 0.002, 1.0, meaning="the ball's radius")
REST_HEIGHT = Parameter("rest_height", "m", 0.001, 1.0, meaning="height of a lying ball's centre")
AIR_DRAG = "deceleration in the air, over speed squared"
VISCOUS_DRAG = "deceleration in the air, over speed"
RESTITUTION = "share of the vertical speed that a bounce keeps"
GRIP = "share of the slip that a contact takes away"


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    advance: Advance
    spins: bool = True
    feels_orientation: bool = False
    """Whether the path depends on how the ball is turned."""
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
