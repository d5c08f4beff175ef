"""`ball.json`: what was measured, every fitted model with its held-out error, and the choice."""

from typing import Literal, Self

from pydantic import model_validator

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Stretch
from pitchfit.ball.evaluate.baselines import baselines
from pitchfit.documents import Document, Estimate, Record
from pitchfit.errors import PitchfitError

UNITS = {
    "alpha_flying": "1/s",
    "alpha_rolling": "1/s",
    "e_n": "",
    "e_t": "",
    "e_n_growth": "a bounce",
}


class Errors(Record):
    """Mean misses in metres; null where no episode lasts that long, or comes to rest."""

    at_1s: float | None = None
    at_2s: float | None = None
    at_rest: float | None = None


class Score(Record):
    """On episodes that the model was not fitted to."""

    from_positions: Errors
    with_rotation: Errors | None = None

    @property
    def best(self) -> Errors:
        return self.with_rotation or self.from_positions


class FittedModel(Record):
    config: BallConfig
    parameters: dict[str, Estimate]
    """The values that were free, fitted for prediction: they need not be physical."""
    held_out: Score | None
    """Null where the episodes are too few to hold any out."""
    warnings: list[str] = []


class BallReport(Document):
    kind: Literal["ball"] = "ball"
    measured: dict[str, Estimate]
    gravity: Estimate
    selected: str
    models: dict[str, FittedModel]
    baselines: dict[str, Score] = {}
    frames: int
    """How many frames each scored prediction starts from."""
    warnings: list[str] = []
    advice: list[str] = []
    episodes: list[Stretch] = []

    @model_validator(mode="after")
    def _selected_is_there(self) -> Self:
        if self.selected not in self.models:
            raise ValueError(f"selected is {self.selected!r}, which is not among the models")
        return self

    def config(self, model: str | None = None) -> BallConfig:
        """The selected model, or the fitted model or published baseline of that name."""
        fitted = {name: each.config for name, each in self.models.items()}
        known = fitted | baselines(fitted[self.selected])
        if (name := model or self.selected) not in known:
            raise PitchfitError(f"no model is called {name!r}; there are {', '.join(known)}")
        return known[name]
