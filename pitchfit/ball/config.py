"""A fitted ball as an agent needs it: the ball's part of `agent.json`."""

from typing import Any, Self

import numpy as np
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from pitchfit.ball.models import MODELS
from pitchfit.ball.models.base import Model
from pitchfit.ball.state import EARTH_GRAVITY, Array
from pitchfit.documents import Record

ANY = 1e3
ON_THE_GROUND = 0.3
"""A ball with no more lift than this, in m/s, rolls or slides."""
SAME_HEIGHT = 0.0005
NEAR = 0.1
"""Metres added to a prediction's travel, so that a short one has a radius too."""


class SpinCell(Record):
    """Balls up to these limits."""

    speed: float = ANY
    """Horizontal, in m/s."""
    lift: float = ANY
    """The upward speed at which it left the ground."""
    clearance: float | None = None
    """If set, only flights whose first step was this far above the ground, to the millimetre."""
    ratio: float
    """Forward spin at take-off: 0 is none, and 1 is that of rolling."""
    spread: PositiveFloat


class SpinPrior(Record):
    """The spin to expect where none is seen. The first cell that fits holds, with soft edges."""

    cells: tuple[SpinCell, ...] = Field(
        default=(
            SpinCell(lift=ON_THE_GROUND, ratio=1.0, spread=0.2),
            SpinCell(ratio=0.8, spread=0.4),
        ),
        min_length=1,
    )
    sliding: SpinCell | None = None
    """Of a ball on the ground whose frames show that it does not roll yet."""
    decay: float = 0.0
    """How fast the ratio fades in the air, in 1/s."""

    def table(self) -> list[tuple[float, ...]]:
        """A row a cell: speed, lift, clearance (-1 for any), ratio and spread."""
        return [
            (c.speed, c.lift, -1.0 if c.clearance is None else c.clearance, c.ratio, c.spread)
            for c in self.cells
        ]


class Radius(Record):
    """95 % of held-out predictions missed by under this share of (their travel + 0.1 m)."""

    at_1s: NonNegativeFloat
    at_2s: NonNegativeFloat
    at_rest: NonNegativeFloat


class Speeds(Record):
    """What the fitted balls were seen to do, in m/s. Outside it the radius grows."""

    slowest: NonNegativeFloat = 0.0
    fastest: NonNegativeFloat = ANY
    """Horizontal."""
    lift: NonNegativeFloat = ANY
    """The highest upward speed off the ground."""


class BallConfig(Record):
    """A ball's model and values: all that prediction needs. Units are metres and seconds.

    It comes from `BallReport.config()` or `AgentConfig.ball`, or can be written out.

    Args:
        model: A name from `pitchfit.ball.models.MODELS`.
        values: Each of that model's values by name; docs/ball.md gives their units.

    Example:
        >>> config = BallReport.load("fitted/ball.json").config()
        >>> config.model, config.values["gravity"], config.assumed
    """

    model: str
    values: dict[str, float]
    floor: float = 0.0
    """The height of the ground in the logs' coordinates."""
    noise: PositiveFloat = 1e-4
    """The standard deviation of a logged coordinate, in metres."""
    spin: SpinPrior = SpinPrior()
    radius_from_positions: Radius | None = None
    radius_with_rotation: Radius | None = None
    assumed: tuple[str, ...] = ()
    """The values that the logs did not show. They are guesses."""
    speeds: Speeds = Speeds()
    speed_error: NonNegativeFloat = 0.0
    """How well the scored predictions knew their start's velocity, in m/s."""

    @field_validator("values")
    @classmethod
    def _complete_older_files(cls, values: dict[str, float], info: ValidationInfo) -> Any:
        parameters = model.parameters if (model := MODELS.get(info.data.get("model", ""))) else ()
        later = [p for p in parameters if p.formerly is not None and p.name not in values]
        return values | {p.name: p.formerly for p in later}

    @field_serializer("values")
    def _leave_older_files_as_they_were(self, values: dict[str, float]) -> dict[str, float]:
        former = {p.name: p.formerly for p in self.physics.parameters}
        return {name: value for name, value in values.items() if value != former[name]}

    @model_validator(mode="before")
    @classmethod
    def _mark_the_guesses_of_older_files(cls, content: Any) -> Any:
        """A fit that saw no flight held these values at exactly their guesses."""
        if not isinstance(content, dict) or "assumed" in content:
            return content
        model, values = MODELS.get(str(content.get("model"))), content.get("values")
        if not (model and isinstance(values, dict) and content.get("radius_from_positions")):
            return content
        held = [p.name for p in model.parameters if p.guess and values.get(p.name) == p.guess]
        if len(held) < 2:
            return content
        held += ["gravity"] * (values.get("gravity") == EARTH_GRAVITY)
        return {"assumed": held, "speeds": {"lift": 2 * ON_THE_GROUND}, **content}

    @model_validator(mode="after")
    def _values_suit_the_model(self) -> Self:
        if self.model not in MODELS:
            raise ValueError(f"unknown model {self.model!r}; the models are {', '.join(MODELS)}")
        model = MODELS[self.model]
        if odd := sorted(set(self.values) ^ set(model.names)):
            state = "unknown" if odd[0] in self.values else "missing"
            raise ValueError(
                f"value {odd[0]} is {state}; {model.name} has {', '.join(model.names)}"
            )
        for parameter in model.parameters:
            value = self.values[parameter.name]
            if not parameter.low <= value <= parameter.high:
                raise ValueError(
                    f"{parameter.name} is {value:g}; "
                    f"it must be from {parameter.low:g} to {parameter.high:g}"
                )
        if odd := sorted(set(self.assumed) - set(model.names)):
            raise ValueError(f"assumed names {odd[0]}, which {model.name} does not have")
        if not model.clearance and any(cell.clearance is not None for cell in self.spin.cells):
            raise ValueError(f"a cell of spin has a clearance, which {model.name} cannot tell")
        return self

    @property
    def physics(self) -> Model:
        return MODELS[self.model]

    @property
    def setup(self) -> Array:
        """All but the model's values, for the kernels; `pitchfit.ball.setup` has the layout."""
        speeds, spin, plain = self.speeds, self.spin, self.radius_from_positions
        numbers = [self.radius, self.rest_height, self.gravity, self.values.get("step", 0.0)]
        numbers += speeds.slowest, speeds.fastest, speeds.lift, self.speed_error
        for each in (plain, self.radius_with_rotation or plain):
            numbers += (each.at_1s, each.at_2s, each.at_rest) if each else (-1.0, -1.0, -1.0)
        sliding = (spin.sliding.ratio, spin.sliding.spread) if spin.sliding else (0.0, 0.0)
        numbers += spin.decay, *sliding, len(spin.cells)
        for row in spin.table():
            numbers += row
        return np.array(numbers, float)

    @property
    def packed(self) -> Array:
        """The values in the order that the model's kernel takes them."""
        return self.physics.pack(self.values)

    @property
    def rest_height(self) -> float:
        """Of the ball's centre, above the floor."""
        return self.values.get("rest_height") or self.values["radius"]

    @property
    def radius(self) -> float:
        return self.values.get("radius") or self.values["rest_height"]

    @property
    def gravity(self) -> float:
        return self.values.get("gravity", EARTH_GRAVITY)
