"""The objective of each of the NAO's skills."""

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills
from pitchfit.tuning.play.get_up import GetUp
from pitchfit.tuning.simspark.get_up import NaoGetUpObjective
from pitchfit.tuning.simspark.kick import NaoKickObjective

GET_UPS: dict[str, GetUp] = {"get_up_front": "front", "get_up_back": "back"}


def nao_objective(
    skill: str, walk: WalkConfig, skills: Skills
) -> NaoGetUpObjective | NaoKickObjective:
    if skill in GET_UPS:
        return NaoGetUpObjective(walk, skills, GET_UPS[skill])
    if skill in skills.kicks:
        return NaoKickObjective(walk, skills, skill)
    known = [*GET_UPS, *skills.kicks]
    raise PitchfitError(
        f"the NAO has no skill {skill!r} to tune among {', '.join(known)}{suggestion(skill, known)}"
    )
