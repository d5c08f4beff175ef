"""The MuJoCo model of a twin, and the `Robot` that a model describes."""

from typing import Any

import mujoco
import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.robot.description import Joint, Leg, Link, Robot, Triple, knees_bent
from pitchfit.robot.skeleton import Limb, Skeleton, colliding_geoms, corners
from pitchfit.robot.twin import Change, Twin
from pitchfit.robot.values import set_gyration, set_sole_depth
from pitchfit.servers.rcsssmj.model import on_pitch, robot_spec

ARM_BACK, ARM_OUT, ELBOW_BEND = 0.3, 0.27, 1.2
"""At rest the arms hang clear of the hips, with the elbows bent (rad)."""
SWING_GAINS, WAIST_GAINS = (40.0, 1.0), (200.0, 4.0)


def twin_spec(twin: Twin) -> Any:
    """The robot's model file with the twin's changes, as an `MjSpec`."""
    spec = mujoco.MjSpec.from_string(twin.mjcf) if twin.mjcf else robot_spec(twin.robot)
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
    skeleton = Skeleton.of(model)
    left, right = (_leg(model, skeleton, leg) for leg in skeleton.legs)
    rest = {name: x for arm in skeleton.arms for name, x in _hanging(skeleton, arm).items()}
    joints = tuple(_joint(model, skeleton, name, rest.get(name, 0.0)) for name in skeleton.hinges)
    data = mujoco.MjData(model)
    for effector, angle in (rest | knees_bent(left) | knees_bent(right)).items():
        data.qpos[skeleton.hinges[effector].qposadr] = angle
    mujoco.mj_forward(model, data)
    torso = data.body("torso")
    return Robot(
        name=name,
        mass=round(float(model.body("torso").subtreemass[0]), 6),
        com=_triple(torso.subtree_com - torso.xpos),
        joints=joints,
        left=left,
        right=right,
    )


def _hanging(skeleton: Skeleton, arm: Limb) -> dict[str, float]:
    """At zero angles, an arm may point down or out to the side."""
    shoulder, hand = skeleton.anchor(arm[0]), skeleton.hinges[arm[-1]].bodyid[0]
    along = skeleton.data.subtree_com[hand] - shoulder
    is_spread, outward = abs(along[1]) > abs(along[2]), np.sign(shoulder[1])
    along = np.array([0, outward, 0] if is_spread else [0, 0, -1])
    angles = {arm[0]: ARM_BACK * skeleton.axis(arm[0])[1]}
    if len(arm) > 1:
        angles[arm[1]] = outward * skeleton.axis(arm[1])[0] * (ARM_OUT - is_spread * np.pi / 2)
    angles |= {name: ELBOW_BEND * np.cross(skeleton.axis(name), along)[0] for name in arm[2:4]}
    return {
        name: round(float(np.clip(angle, *skeleton.hinges[name].range)), 2) + 0.0
        for name, angle in angles.items()
    }


def _joint(model: Any, skeleton: Skeleton, effector: str, rest: float) -> Joint:
    hinge = skeleton.hinges[effector]
    # The server integrates damping explicitly, so a light joint takes little before it chatters.
    stable = min(1.0, float(model.dof_armature[hinge.dofadr[0]]) / model.opt.timestep)
    shoulders = {arm[0]: side for arm, side in zip(skeleton.arms, (1, -1), strict=False)}
    gains = dict.fromkeys(skeleton.waist, WAIST_GAINS) | dict.fromkeys(shoulders, SWING_GAINS)
    stiffness, damping = gains.get(effector, (40.0 * stable, stable))
    return Joint(
        name=effector,
        low=hinge.range[0],
        high=hinge.range[1],
        rest=rest,
        swing=round(shoulders.get(effector, 0) * skeleton.axis(effector)[1]),
        stiffness=round(stiffness, 6),
        damping=round(damping, 6),
    )


def _leg(model: Any, skeleton: Skeleton, leg: Limb) -> Leg:
    anchors = np.array([skeleton.data.body("torso").xpos, *map(skeleton.anchor, leg)])
    # Any point of its axis will do for a joint, and the gait takes the last one's for the ankle.
    roll = skeleton.axis(leg[-1])
    anchors[-1] -= roll * (roll @ (anchors[-1] - anchors[-2]))
    links = tuple(
        Link(joint=name, offset=_triple(offset), axis=_triple(skeleton.axis(name)))
        for name, offset in zip(leg, np.diff(anchors, axis=0), strict=True)
    )
    if not (geoms := colliding_geoms(model, skeleton.hinges[leg[-1]].bodyid[0])):
        raise PitchfitError(f"the foot that {leg[-1]} moves has no geom that collides")
    foot = np.vstack([corners(model, skeleton.data, geom) for geom in geoms]) - anchors[-1]
    toe, half_width, _ = _triple(foot.max(axis=0))
    heel, _, sole = _triple(-foot.min(axis=0))
    return Leg(links=links, sole=sole, toe=toe, heel=heel, half_width=half_width)


def _triple(values: np.ndarray) -> Triple:
    x, y, z = (round(float(value), 8) + 0.0 for value in values)
    return x, y, z
