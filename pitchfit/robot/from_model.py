"""The MuJoCo model of a twin, and the `Robot` that a model describes."""

from typing import Any

import mujoco
import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.robot.description import Joint, Leg, Link, Robot, Triple
from pitchfit.robot.twin import Change, Twin
from pitchfit.robot.values import set_gyration, set_sole_depth
from pitchfit.servers.rcsssmj.model import on_pitch, robot_spec

# Arms down with the elbows bent, clear of the hips. Both of the server's bipeds name them so.
REST = {"lae1": 0.3, "rae1": 0.3, "lae2": -1.3, "rae2": 1.3, "lae4": -1.2, "rae4": 1.2}
KNEES_BENT = {"lle1": -0.5, "lle4": 1.0, "lle5": -0.5, "rle1": -0.5, "rle4": 1.0, "rle5": -0.5}
SWING = {"lae1": 1.0, "rae1": -1.0}
WAIST, WAIST_GAINS = "te1", (200.0, 4.0)


def twin_spec(twin: Twin) -> Any:
    """The robot's model file with the twin's changes, as an `MjSpec`."""
    spec = robot_spec(twin.robot)
    for change in twin.changes:
        _apply(change, spec)
    return spec


def twin_model(twin: Twin, *, ball: bool = False) -> Any:
    """The twin on the server's pitch, as a new `MjModel`. The caller applies `twin.delay`."""
    return on_pitch(twin_spec(twin), ball=ball)


def describe_twin(twin: Twin) -> Robot:
    """The twin as the gait sees it: with its mass, centre of mass and soles."""
    return describe(twin.robot, twin_model(twin))


def _apply(change: Change, spec: Any) -> None:
    of_joint = change.quantity in ("armature", "damping", "friction", "torque_limit")
    part, value = (spec.joint if of_joint else spec.body)(change.part), change.value
    if part is None:
        raise PitchfitError(
            f"the twin changes {change.part}, which the installed server's {spec.modelname} "
            "does not have; identify the robot again"
        )
    match change.quantity:
        case "mass":
            part.inertia, part.mass = part.inertia * value / part.mass, value
        case "gyration":
            set_gyration(part, value)
        case "com_x" | "com_y" | "com_z":
            part.ipos["xyz".index(change.quantity[-1])] = value
        case "armature" | "damping":
            setattr(part, change.quantity, value)
        case "friction":
            part.frictionloss = value
        case "torque_limit":
            part.actfrcrange = [-value, value]
        case "foot_friction" | "sole_depth":
            sole = next(geom for geom in part.geoms if geom.contype or geom.conaffinity)
            if change.quantity == "foot_friction":
                sole.friction[0] = value
            else:
                set_sole_depth(sole, value)


def describe(name: str, model: Any) -> Robot:
    """Read the robot called `name` from its compiled `MjModel`."""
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
