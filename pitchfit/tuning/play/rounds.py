"""Rounds of tuning, each of one skill."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import Field

from pitchfit.ball.config import BallConfig
from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills
from pitchfit.tuning.play.approach import ApproachObjective
from pitchfit.tuning.play.get_up import GetUp, GetUpObjective
from pitchfit.tuning.play.kick import KickObjective
from pitchfit.tuning.search import Generation, Search, Tuned, tune
from pitchfit.tuning.simspark.kick import NaoKickObjective
from pitchfit.tuning.simspark.skills import nao_objective
from pitchfit.workers import Workers, in_process

GET_UPS: dict[str, GetUp] = {"get_up_front": "front", "get_up_back": "back", "roll": "side"}


class SkillRound(Record):
    skill: str
    """A kick's name, `steering`, `get_up_front`, `get_up_back` or `roll`."""
    search: Search = Search()


class SkillSettings(Record):
    rounds: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], SkillRound] = {}


def objective_of(
    skill: str, walk: WalkConfig, skills: Skills, ball: BallConfig
) -> ApproachObjective | GetUpObjective | KickObjective | NaoKickObjective:
    if walk.server == "simspark":
        return nao_objective(skill, walk, skills)
    if skill == "steering":
        return ApproachObjective(walk, skills)
    if skill in GET_UPS:
        return GetUpObjective(walk, skills, GET_UPS[skill])
    if skill in skills.all_kicks:
        return KickObjective(walk, skills, ball, skill)
    known = ["steering", *GET_UPS, *skills.all_kicks]
    raise PitchfitError(
        f"there is no skill {skill!r} among {', '.join(known)}{suggestion(skill, known)}"
    )


def tune_skill(
    each: SkillRound,
    walk: WalkConfig,
    skills: Skills,
    ball: BallConfig,
    run: Workers = in_process,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
) -> tuple[Skills, Tuned]:
    objective = objective_of(each.skill, walk, skills, ball)
    tuned = tune(objective.problem(), each.search, run, checkpoint, on_generation)
    return objective.apply(tuned.values) if tuned.improved else skills, tuned
