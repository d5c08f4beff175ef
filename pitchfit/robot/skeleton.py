"""Which of a model's joints make its legs, arms, neck and waist, told from its shape alone."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import mujoco
import numpy as np

from pitchfit.errors import PitchfitError

Limb = tuple[str, ...]
"""The effectors of its joints, from the trunk outward."""


def hinges_of(model: Any) -> dict[str, Any]:
    """By the name of their effector, which the server takes from the actuator `NAME_pos`."""
    motors = (model.actuator(index) for index in range(model.nu))
    return {m.name[:-4]: model.joint(m.trnid[0]) for m in motors if m.name.endswith("_pos")}


@dataclass(frozen=True)
class Skeleton:
    hinges: dict[str, Any]
    legs: tuple[Limb, Limb]
    """The left, then the right."""
    arms: tuple[Limb, ...]
    """Likewise, or none."""
    neck: Limb
    waist: Limb
    """The joints that carry more than one limb."""
    data: Any
    """The model's `MjData`, with every joint at zero."""

    @classmethod
    def of(cls, model: Any) -> Self:
        hinges, data = hinges_of(model), mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        paths = [_path_to(model, hinge.bodyid[0], hinges) for hinge in hinges.values()]
        inner = {name for path in paths for name in path[:-1]}
        ends = [path for path in paths if path[-1] not in inner]
        uses = Counter(name for path in ends for name in path)
        limbs = [tuple(name for name in path if uses[name] == 1) for path in ends]
        # With every joint at zero the robot stands straight, so its legs end lowest.
        limbs.sort(key=lambda limb: data.xanchor[hinges[limb[-1]].id, 2])

        def leftward(limb: Limb) -> float:
            return float(data.xanchor[hinges[limb[0]].id, 1] - data.body("torso").xpos[1])

        if [len(limb) for limb in limbs[:2]] != [6, 6]:
            raise PitchfitError(
                "the model is no biped with six joints in each leg, each joint having the "
                "actuators NAME_tau, NAME_pos and NAME_vel"
            )
        left, right = sorted(limbs[:2], key=leftward, reverse=True)
        upper = sorted(limbs[2:], key=leftward, reverse=True)
        arms = (upper.pop(0), upper.pop()) if len(upper) >= 2 else ()
        waist = tuple(name for name in hinges if uses[name] > 1)
        return cls(hinges, (left, right), arms, upper[0] if upper else (), waist, data)

    def anchor(self, effector: str) -> np.ndarray:
        return np.array(self.data.xanchor[self.hinges[effector].id])

    def axis(self, effector: str) -> np.ndarray:
        return np.array(self.data.xaxis[self.hinges[effector].id])

    @property
    def mirror(self) -> dict[str, tuple[str, float]]:
        """Each joint's twin, and its sign: a turn about y keeps it, and one about x or z not."""
        twins = {name: name for name in self.hinges}
        for left, right in filter(None, (self.legs, self.arms)):
            twins |= zip(left + right, right + left, strict=True)
        return {
            name: (twin, float(np.sign(self.axis(name) * (-1, 1, -1) @ self.axis(twin))))
            for name, twin in twins.items()
        }


def _path_to(model: Any, body: int, hinges: dict[str, Any]) -> Limb:
    if not body:
        return ()
    own = tuple(name for name, hinge in hinges.items() if hinge.bodyid[0] == body)
    return _path_to(model, model.body_parentid[body], hinges) + own


def colliding_geoms(model: Any, body: int) -> list[int]:
    can_touch = (model.geom_contype | model.geom_conaffinity) > 0
    return [*np.flatnonzero(can_touch & (model.geom_bodyid == body)).tolist()]


def corners(model: Any, data: Any, geom: int) -> np.ndarray:
    """Of the box that holds a geom, in the world."""
    middle, half = model.geom_aabb[geom].reshape(2, 3)
    signs = np.array([*np.ndindex(2, 2, 2)]) * 2 - 1
    turned = (middle + signs * half) @ data.geom_xmat[geom].reshape(3, 3).T
    return np.asarray(data.geom_xpos[geom] + turned)
