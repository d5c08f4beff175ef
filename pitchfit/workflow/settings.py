"""The sections of params.yaml that say which profiles there are, and what is done for each."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from pitchfit.ball.settings import BallSettings
from pitchfit.documents import Record, parse
from pitchfit.logs.options import ReadOptions
from pitchfit.workflow.stage import PARAMS, read_params

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
"""A profile's name goes into paths and DVC's commands."""

STAND_IN_LOGS = "stand_in_[ab].log"


class Gate(Record):
    min: float | None = None
    max: float | None = None
    only_stock: bool = False
    """Whether it is lifted once the walk has been adapted to a changed robot."""

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a gate needs a min or a max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min is {self.min:g} and max is {self.max:g}, so nothing can pass")
        return self


class GatedProfile(Record):
    gates: dict[str, Gate]


class LoggedProfile(GatedProfile):
    """No key has a default, as DVC wants each of them to be there."""

    ingest: ReadOptions
    ball: BallSettings
    held_out: list[str]
    """Patterns of the names of the logs that only validation sees."""


class Parts(Record):
    """The profiles that each further group of stages runs for."""

    walk: list[Name] = []
    play: list[Name] = []
    simspark: list[Name] = []
    stand_in: list[Name] = []
    usarsim: list[Name] = []
    hexapod: list[Name] = []
    study: list[Name] = []


class HoldOut(Record):
    """The `hold_out` section, for a profile that names no held-out logs."""

    share: float = Field(0.3, gt=0, lt=1)
    seed: int = Field(0, ge=0, lt=2**31)


class Project(Record):
    profiles: dict[Name, LoggedProfile] = {}
    profiles_without_logs: dict[Name, GatedProfile] = {}
    parts: Parts = Parts()

    @classmethod
    def read(cls, path: Path = PARAMS) -> Self:
        own = {key: value for key, value in read_params(path).items() if key in cls.model_fields}
        return parse(cls, own, str(path))

    @property
    def all(self) -> dict[str, GatedProfile]:
        return {**self.profiles, **self.profiles_without_logs}

    def parts_of(self, name: str) -> list[str]:
        further = [part for part, names in self.parts if name in names]
        return ["logs", *further] if name in self.profiles else further

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        for name in self.profiles.keys() & self.profiles_without_logs.keys():
            raise ValueError(f"{name} is under both profiles and profiles_without_logs")
        for part, names in self.parts:
            for name in sorted(set(names) - self.all.keys()):
                raise ValueError(f"parts.{part} lists {name}, which is not a profile")
        for name in self.all:
            own = self.parts_of(name)
            if not own:
                raise ValueError(f"{name} has no logs and is in no list of parts")
            for part, needed in _NEEDS:
                if part in own and needed not in own:
                    place = "profiles" if needed == "logs" else f"parts.{needed}"
                    raise ValueError(f"parts.{part} lists {name}, so {place} must have it too")
        return self


_NEEDS = [
    ("play", "walk"),
    ("play", "logs"),
    ("simspark", "logs"),
    ("stand_in", "usarsim"),
    ("usarsim", "logs"),
]
