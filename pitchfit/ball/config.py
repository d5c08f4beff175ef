"""A fitted ball as an agent needs it: the ball's part of `agent.json`."""

from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from pitchfit.ball.models import MODELS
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
    """The spin to expect where none is seen. The first cell that fits a ball holds."""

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


class BallConfig(Record):
    model: str
    values: dict[str, float]
    floor: float = 0.0
    """The height of the ground in the logs' coordinates."""
    noise: PositiveFloat = 1e-4
    """The standard deviation of a logged coordinate, in metres."""
    spin: SpinPrior = SpinPrior()
    radius_from_positions: Radius | None = None
    radius_with_rotation: Radius | None = None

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
        return self

    @property
    def packed(self) -> Array:
        """The values in the order that the model's kernel takes them."""
        return MODELS[self.model].pack(self.values)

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
