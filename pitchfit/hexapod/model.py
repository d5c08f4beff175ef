"""The MuJoCo model: three segments, six hinged legs and six sliding feet."""

import mujoco
import numpy as np

from pitchfit.agent.hexapod import CENTIMETRE, LEGS, HexapodConfig
from pitchfit.hexapod.motion import SIDES
from pitchfit.hexapod.setup import TIMESTEP, Setup

SEGMENT_HALF_HEIGHT = 0.03
SEGMENT_HALF_LENGTH = 0.4
"""As a share of the segments' spacing."""
FOOT_RADIUS = 0.02
STOPS = {"body": (0.004, 0.15), "leg": (0.02, 0.25), "foot": (0.005, 0.8)}
"""Each end stop's time constant in seconds, and its cushion's depth as a share of the limit.

A foot moves up to 3 cm in a timestep. Against a stop with no cushion, the run would depend on
where in the step each impact fell.
"""
SOLE, TOUCH = 0.02, 0.015
"""The cushion between a foot and the floor: its depth, and the gap at which it begins."""
BODY_JOINT_DAMPING = 0.1
"""N m s/rad."""
CONTACT_DAMPING_RATIO = 2.0
"""Rubber feet. At 1 the robot bounces, and no fast gait holds its heading."""

SEGMENTS = {"f": "head", "m": "middle", "r": "tail"}
"""By a leg's second letter."""
AXES = {"yaw": (0, 0, 1), "pitch": (0, 1, 0), "roll": (1, 0, 0)}
_FREE_AXES = {
    "yawOnly": ["yaw"],
    "pitchOnly": ["pitch"],
    "yawAndPitch": ["yaw", "pitch"],
    "free": ["yaw", "pitch", "roll"],
    "locked": [],
}


def leg_inertia(setup: Setup) -> float:
    """Of a leg (a thin rod) with its foot, about the hip: (m_leg / 3 + m_foot) L^2."""
    return (setup.config.leg_mass / 3 + setup.config.foot_mass) * setup.geometry.leg_length**2


def foot_limit(config: HexapodConfig) -> float:
    """How far a foot slides each way, in metres: ZMotion Limit is its whole travel."""
    return config.z_motion_limit * CENTIMETRE / 2


def build_model(setup: Setup) -> mujoco.MjModel:
    """The controls are the controller's six swings, then its six lifts. Key 0 is standing."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = TIMESTEP
    spec.option.tolerance = 1e-6
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    # The robot's parts touch the floor, and not each other.
    spec.default.geom.contype, spec.default.geom.conaffinity = 0, 1
    spec.worldbody.add_geom(
        name="floor",
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=[0, 0, 1],
        contype=1,
        conaffinity=0,
        priority=1,
        friction=[setup.floor.friction, 0, 0],
        solref=[setup.floor.contact_time, CONTACT_DAMPING_RATIO],
        solimp=_cushion(SOLE),
        margin=TOUCH,
    )
    height = FOOT_RADIUS + setup.geometry.foot_drop + foot_limit(setup.config)
    middle = spec.worldbody.add_body(name="middle", pos=[0, 0, height])
    middle.add_freejoint()
    _fill(middle, setup.config.midl_mass, setup.geometry.middle_hip_offset, setup)
    for name, end, mass in (
        ("head", 1, setup.config.head_mass),
        ("tail", -1, setup.config.tail_mass),
    ):
        _fill(_add_end(middle, name, end, setup), mass, setup.geometry.end_hip_offset, setup)
    for joint, gear in (("leg", leg_inertia(setup)), ("foot", 1.0)):
        for leg in LEGS:
            motor = spec.add_actuator(target=f"{leg}_{joint}", trntype=mujoco.mjtTrn.mjTRN_JOINT)
            motor.gear[0] = gear
    spec.add_key()
    model = spec.compile()
    for leg in LEGS:
        model.key_qpos[0, model.joint(f"{leg}_foot").qposadr] = -foot_limit(setup.config)
    return model


def _cushion(depth: float) -> list[float]:
    """MuJoCo's impedance, rising evenly from nothing over `depth`."""
    return [0.001, 0.95, depth, 0.5, 1]


def _stops(joint: str, limit: float) -> dict[str, object]:
    time, share = STOPS[joint]
    return {
        "range": [-limit, limit],
        "margin": 0.6 * share * limit,
        "solref_limit": [time, 1],
        "solimp_limit": _cushion(share * limit),
    }


def _add_end(middle: mujoco.MjsBody, name: str, end: int, setup: Setup) -> mujoco.MjsBody:
    x = end * setup.geometry.segment_spacing
    segment = middle.add_body(name=name, pos=[x, 0, 0])
    limit = np.radians(setup.config.body_angle_limit)
    for axis in _FREE_AXES[setup.config.articulation_type]:
        segment.add_joint(
            name=f"{name}_{axis}",
            pos=[-x / 2, 0, 0],
            axis=AXES[axis],
            stiffness=setup.config.rotation_joint_stiffness,
            damping=BODY_JOINT_DAMPING,
            **_stops("body", limit),
        )
    return segment


def _fill(segment: mujoco.MjsBody, mass: float, hip_offset: float, setup: Setup) -> None:
    size = [SEGMENT_HALF_LENGTH * setup.geometry.segment_spacing, hip_offset, SEGMENT_HALF_HEIGHT]
    segment.add_geom(name=segment.name, type=mujoco.mjtGeom.mjGEOM_BOX, size=size, mass=mass)
    for leg, side in zip(LEGS, SIDES, strict=True):
        if SEGMENTS[leg[1]] == segment.name:
            hip = segment.add_body(name=f"{leg}_leg", pos=[0, side * hip_offset, 0])
            _fill_leg(hip, leg, side, setup)


def _fill_leg(leg: mujoco.MjsBody, name: str, side: float, setup: Setup) -> None:
    config, reach = setup.config, side * setup.geometry.leg_length
    limit = np.radians(config.leg_angle_limit)
    # Unreal is left-handed, so its +z turns clockwise from above. One axis on both sides is what
    # makes equal torques swing a left leg forward and its right partner back.
    leg.add_joint(
        name=f"{name}_leg",
        axis=[0, 0, -1],
        **_stops("leg", limit),
    )
    leg.add_geom(
        type=mujoco.mjtGeom.mjGEOM_CYLINDER,
        fromto=[0, 0, 0, 0, reach, 0],
        size=[0.005, 0, 0],
        mass=config.leg_mass,
        conaffinity=0,
    )
    foot = leg.add_body(name=f"{name}_foot", pos=[0, reach, -setup.geometry.foot_drop])
    foot.add_joint(
        name=f"{name}_foot",
        type=mujoco.mjtJoint.mjJNT_SLIDE,
        axis=[0, 0, 1],
        stiffness=config.linear_joint_stiffness,
        damping=config.foot_damping,
        **_stops("foot", foot_limit(config)),
    )
    foot.add_geom(name=f"{name}_foot", size=[FOOT_RADIUS, 0, 0], mass=config.foot_mass)
