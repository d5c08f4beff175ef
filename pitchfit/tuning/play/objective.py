"""What the skills' objectives share."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.platforms.rcsssmj.physics import Physics

Act = Callable[[np.ndarray], None]
MISSED = 0.05
"""The share of the actions that miss their cycle while a skill is tuned."""


def as_in_a_match(world: Physics, seed: int) -> Act:
    random = np.random.default_rng([3, seed])
    return lambda motors: world.act(None if random.random() < MISSED else motors)


class Unreachable(PitchfitError):
    """The robot never comes to where the skill begins."""


@dataclass(frozen=True, eq=False)
class SkillObjective:
    """Equal by content, so that a worker, which gets a copy with each job, can keep its caches."""

    @cached_property
    def _digest(self) -> bytes:
        content = [getattr(self, each.name) for each in fields(self)]
        return hashlib.sha256(repr(content).encode()).digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SkillObjective) and self._digest == other._digest

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_digest": self._digest}
