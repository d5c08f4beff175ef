"""Rounds of tuning, each of one skill."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from pitchfit.ball.config import BallConfig
from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig, optional
from pitchfit.gait.skills.config import Skills
from pitchfit.platforms import platform_of
from pitchfit.tuning.play.drilling import DrillObjective
from pitchfit.tuning.play.drills import DRILLS
from pitchfit.tuning.search import Generation, Problem, Search, Tuned, Values, tune
from pitchfit.workers import Workers, in_process


class SkillRound(Record):
    skill: str
    """A kick's name, `steering`, `get_up_front`, `get_up_back`, `roll`, or one of the drills."""
    search: Search = Search()
    start: dict[str, float] = optional({})
    """Set these of its values first."""
    bounds: dict[str, tuple[float, float]] = optional({})
    """Tune only these values, within these bounds. A noisy search gets far with only a few."""


class SkillSettings(Record):
    rounds: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], SkillRound] = {}
    adapt_minutes: float = optional(4.0, gt=0, le=1e5)
    """What the stage spends instead of the rounds, when the walk was adapted."""


def objective_of(skill: str, walk: WalkConfig, skills: Skills, ball: BallConfig) -> Any:
    known = platform_of(walk).objectives(walk, skills, ball)
    known |= {drill: DrillObjective(walk, skills, ball, drill) for drill in DRILLS}
    if skill not in known:
        raise PitchfitError(
            f"there is no skill {skill!r} among {', '.join(known)}{suggestion(skill, known)}"
        )
    return known[skill]


def tune_skill(
    each: SkillRound,
    walk: WalkConfig,
    skills: Skills,
    ball: BallConfig,
    run: Workers = in_process,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
    is_out_of_time: Callable[[], bool] = lambda: False,
) -> tuple[Skills, Tuned]:
    objective = objective_of(each.skill, walk, skills, ball)
    if each.start:
        skills = objective.apply(_started(objective.problem(), each))
        objective = objective_of(each.skill, walk, skills, ball)
    tuned = tune(
        _narrowed(objective.problem(), each),
        each.search,
        run,
        checkpoint,
        on_generation,
        is_out_of_time,
    )
    return objective.apply(tuned.values) if tuned.improved else skills, tuned


def _started(problem: Problem, each: SkillRound) -> Values:
    for name, value in each.start.items():
        _check_within(problem, each.skill, name, "start", value)
    return problem.start | each.start


def _narrowed(problem: Problem, each: SkillRound) -> Problem:
    if not each.bounds:
        return problem
    for name, ends in each.bounds.items():
        _check_within(problem, each.skill, name, "have bounds", *ends)
    # A value that only the objective has, such as a kick's bearing, is not kept in the skills.
    return replace(problem, start=problem.start | each.start, bounds=each.bounds)


def _check_within(problem: Problem, skill: str, name: str, verb: str, *values: float) -> None:
    if name not in problem.bounds:
        raise PitchfitError(f"{skill} has no value {name}{suggestion(name, problem.bounds)}")
    low, high = problem.bounds[name]
    if not all(low <= value <= high for value in values):
        raise PitchfitError(f"{name} of {skill} must {verb} from {low:g} to {high:g}")
