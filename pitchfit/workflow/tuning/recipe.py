"""The recipe's parameters, and what its long stages share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import model_validator

from pitchfit.documents import Document, Record, parse
from pitchfit.errors import PitchfitError
from pitchfit.tuning.budget import CpuClock
from pitchfit.tuning.play.rounds import SkillSettings
from pitchfit.tuning.walk.rounds import TuneSettings
from pitchfit.workers import Workers
from pitchfit.workflow import stage
from pitchfit.workflow.settings import Name
from pitchfit.workflow.tracking import git_commit
from pitchfit.workflow.tuning.driver import stage_workers

RECIPE = Path("recipe/params.yaml")
QUIET_SECONDS = 10
"""Between two lines of progress."""


class Sections(Record):
    tune: TuneSettings | None = None
    tune_skills: SkillSettings | None = None
    drills: SkillSettings | None = None
    opposed: SkillSettings | None = None


class Recipe(Record):
    robots: dict[Name, str]
    """Each profile's robot: one of the server's, or a model file."""
    playing: list[Name]
    """The profiles that get kicks and get-ups too."""
    tune: TuneSettings
    tune_skills: SkillSettings
    drills: SkillSettings = SkillSettings()
    opposed: SkillSettings = SkillSettings()
    instead: dict[Name, Sections] = {}
    """What a profile takes in place of the sections above."""

    @classmethod
    def read(cls) -> Self:
        if not RECIPE.exists():
            raise PitchfitError(
                f"there is no {RECIPE}; copy the folder recipe from a new `pitchfit init` project"
            )
        return parse(cls, stage.read_params(RECIPE), str(RECIPE))

    def of(self, profile: str) -> Self:
        own = self.instead.get(profile, Sections())
        return self.model_copy(update={name: each for name, each in own if each is not None})

    @model_validator(mode="after")
    def _players_have_robots(self) -> Self:
        for name in sorted(set(self.playing) - self.robots.keys()):
            raise ValueError(f"playing lists {name}, so robots must have it too")
        return self


def made(profile: stage.Profile) -> Path:
    return RECIPE.parent / "made" / profile.name


@dataclass
class Work:
    run: Workers
    checkpoints: Path
    out: Path
    clock: CpuClock
    _said: float = -QUIET_SECONDS

    @property
    def draft(self) -> Path:
        return self.checkpoints / self.out.name

    def say(self, line: str) -> None:
        if time.monotonic() - self._said >= QUIET_SECONDS:
            self._said = time.monotonic()
            stage.say(f"{line} ({self.clock.read():.0f} CPU s)")

    def finish(self, result: Document, **more: object) -> None:
        """Write the stage's output, which records what made it. The seeds are in its settings."""
        origin = {"file": RECIPE.as_posix(), "commit": git_commit() or None}
        record = {"recipe": origin | {"cpu_seconds": round(self.clock.read())}}
        old = result.provenance
        provenance = old.model_copy(update={"parameters": record | old.parameters | more})
        result.model_copy(update={"provenance": provenance}).save(self.out)


@contextmanager
def following(profile: stage.Profile, part: str) -> Iterator[Work]:
    """For a stage that makes `tuned_PART.json`. Run again, it resumes."""
    with stage_workers(profile, f"recipe-{part}", brief=False) as (pool, checkpoints):
        clock = CpuClock(checkpoints / "cpu.txt")
        yield Work(pool, checkpoints, made(profile) / f"tuned_{part}.json", clock)
