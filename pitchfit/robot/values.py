"""The values that a twin can change, read from and written to a compiled MuJoCo model."""

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from pitchfit.robot.skeleton import Skeleton
from pitchfit.robot.twin import Quantity, Twin

Key = tuple[Quantity, str]
"""A quantity, and the joint or body that it belongs to."""
_OF_DOF = {"armature": "dof_armature", "damping": "dof_damping", "friction": "dof_frictionloss"}


class Values:
    """A model's changeable values as one vector. Writing them takes well under a millisecond.

    Example:
        values = Values(load_model("T1"))
        values.write(values.of(twin.varied(seed)))
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        skeleton = Skeleton.of(model)
        self.legs, self.joints = skeleton.legs, skeleton.hinges
        """Both go by the names of effectors."""
        self._scratch = mujoco.MjData(model)
        rows = list(self._rows())
        self.keys: list[Key] = [key for key, _, _ in rows]
        self.effectors = [effector for _, effector, _ in rows]
        """Of the joint that each value belongs to, or that moves its body. The torso has ''."""
        self.initial = np.array([value for _, _, value in rows], float)
        """As the model had them at first."""
        self._current = self.initial.copy()

    def _rows(self) -> Iterator[tuple[Key, str, float]]:
        model, torso = self.model, self.model.body("torso")
        yield ("mass", "torso"), "", torso.mass[0]
        yield ("gyration", "torso"), "", gyration(torso)
        axes: tuple[Quantity, ...] = ("com_x", "com_y", "com_z")
        for axis, place in zip(axes, torso.ipos, strict=True):
            yield (axis, "torso"), "", place
        for effector, joint in self.joints.items():
            body = model.body(joint.bodyid[0])
            yield ("mass", body.name), effector, body.mass[0]
            yield ("gyration", body.name), effector, gyration(body)
            yield ("armature", joint.name), effector, joint.armature[0]
            yield ("damping", joint.name), effector, joint.damping[0]
            yield ("friction", joint.name), effector, joint.frictionloss[0]
            yield ("torque_limit", joint.name), effector, model.jnt_actfrcrange[joint.id, 1]
            if effector in (leg[-1] for leg in self.legs):
                sole = model.geom(body.geomadr[0])
                yield ("foot_friction", body.name), effector, sole.friction[0]
                yield ("sole_depth", body.name), effector, sole.size[2] - sole.pos[2]

    def of(self, twin: Twin) -> np.ndarray:
        """The initial values, with the twin's changes."""
        changed = {(change.quantity, change.part): change.value for change in twin.changes}
        return np.array([changed.get(*pair) for pair in zip(self.keys, self.initial, strict=True)])

    def write(self, values: np.ndarray) -> None:
        """Give the model these values, in the order of `keys`."""
        differing = np.flatnonzero(values != self._current)
        for index in differing:
            self._write(*self.keys[index], values[index])
        self._current = values.copy()
        if len(differing):
            # The softness of contacts is derived from the masses and armatures.
            mujoco.mj_setConst(self.model, self._scratch)

    def _write(self, quantity: Quantity, part: str, value: float) -> None:
        model = self.model
        if quantity in _OF_DOF:
            getattr(model, _OF_DOF[quantity])[model.joint(part).dofadr] = value
        elif quantity == "torque_limit":
            model.jnt_actfrcrange[model.joint(part).id] = -value, value
        elif quantity == "mass":
            body = model.body(part)
            body.mass, body.inertia = value, body.inertia * value / body.mass
        elif quantity == "gyration":
            set_gyration(model.body(part), value)
        elif quantity == "foot_friction":
            model.geom_friction[model.body(part).geomadr, 0] = value
        elif quantity == "sole_depth":
            sole = model.geom(model.body(part).geomadr[0])
            set_sole_depth(sole, value)
            sole.rbound = np.linalg.norm(sole.size)
        else:
            model.body(part).ipos["xyz".index(quantity[-1])] = value


def gyration(body: Any) -> float:
    """The mean radius of gyration. It differs where a mass was changed without its inertia."""
    return float(np.sqrt(np.mean(body.inertia / body.mass)))


def set_gyration(body: Any, radius: float) -> None:
    """Of a model's body or a spec's."""
    body.inertia = body.inertia * (radius / gyration(body)) ** 2


def set_sole_depth(sole: Any, depth: float) -> None:
    """Move the underside of a foot's box, of a model or a spec, and keep its top."""
    top = sole.pos[2] + sole.size[2]
    sole.size[2], sole.pos[2] = (top + depth) / 2, (top - depth) / 2
