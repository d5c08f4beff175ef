"""Reading a `Robot` from the server's own model."""

from typing import Any

import mujoco
import numpy as np

from pitchfit.robot.description import Joint, Leg, Link, Robot, Triple

# Arms down with the elbows bent, clear of the hips. Both of the server's bipeds name them so.
REST = {"lae1": 0.3, "rae1": 0.3, "lae2": -1.3, "rae2": 1.3, "lae4": -1.2, "rae4": 1.2}
KNEES_BENT = {"lle1": -0.5, "lle4": 1.0, "lle5": -0.5, "rle1": -0.5, "rle4": 1.0, "rle5": -0.5}
SWING = {"lae1": 1.0, "rae1": -1.0}
WAIST, WAIST_GAINS = "te1", (200.0, 4.0)


def describe(name: str, model: Any) -> Robot:
    motors = [model.actuator(index) for index in range(model.nu)]
    hinges = {m.name[:-4]: model.joint(m.trnid[0]) for m in motors if m.name.endswith("_pos")}
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    left, right = (
        _leg(model, data, {f"{side}le{n}": hinges[f"{side}le{n}"] for n in range(1, 7)})
        for side in "lr"
    )
    for effector, angle in (REST | KNEES_BENT).items():
        data.qpos[hinges[effector].qposadr] = angle
    mujoco.mj_forward(model, data)
    torso = data.body("torso")
    return Robot(
        name=name,
        mass=round(float(model.body("torso").subtreemass[0]), 6),
        com=_triple(torso.subtree_com - torso.xpos),
        joints=tuple(_joint(model, effector, hinge) for effector, hinge in hinges.items()),
        left=left,
        right=right,
    )


def _joint(model: Any, effector: str, hinge: Any) -> Joint:
    # The server integrates damping explicitly, so a light joint takes little before it chatters.
    stable = min(1.0, float(model.dof_armature[hinge.dofadr[0]]) / model.opt.timestep)
    stiffness, damping = WAIST_GAINS if effector == WAIST else (40.0 * stable, stable)
    if effector in SWING:
        stiffness, damping = 40.0, 1.0
    return Joint(
        name=effector,
        low=hinge.range[0],
        high=hinge.range[1],
        rest=REST.get(effector, 0.0),
        swing=SWING.get(effector, 0.0),
        stiffness=round(stiffness, 6),
        damping=round(damping, 6),
    )


def _leg(model: Any, data: Any, hinges: dict[str, Any]) -> Leg:
    links, before = [], data.body("torso").xpos
    for effector, hinge in hinges.items():
        anchor, axis = data.xanchor[hinge.id], data.xaxis[hinge.id]
        links.append(Link(joint=effector, offset=_triple(anchor - before), axis=_triple(axis)))
        before = anchor
    foot = model.geom(model.body_geomadr[hinge.bodyid[0]])
    toe, half_width, _ = _triple(foot.size + foot.pos)
    heel, _, sole = _triple(foot.size - foot.pos)
    return Leg(links=tuple(links), sole=sole, toe=toe, heel=heel, half_width=half_width)


def _triple(values: np.ndarray) -> Triple:
    x, y, z = (round(float(value), 8) + 0.0 for value in values)
    return x, y, z
