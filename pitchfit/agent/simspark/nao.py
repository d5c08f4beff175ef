"""SimSpark's NAO, in its five body types, as data for the gait."""

import cmath
import math
from typing import NamedTuple

from pitchfit.errors import PitchfitError
from pitchfit.robot.description import Joint, Leg, Link, Robot, Triple


class BodyType(NamedTuple):
    number: int
    hip_side: float = 0.055
    thigh: float = 0.12
    shank: float = 0.10
    ankle_speeds: tuple[float, float] = (6.1395, 6.1395)
    has_toes: bool = False


BODY_TYPES = {
    "nao0": BodyType(0),
    "nao1": BodyType(1, thigh=0.13832, shank=0.11832),
    "nao2": BodyType(2, ankle_speeds=(8.80667, 3.47234)),
    "nao3": BodyType(3, hip_side=0.072954, thigh=0.147868, shank=0.127868),
    "nao4": BodyType(4, has_toes=True),
}
NOMINAL_SPEED = 6.1395
"""The league's, until `identify_joints` has measured the server's own (rad/s)."""
NECK, CAMERA = 0.15, 0.005
"""From the torso up to the head's two joints, and from them up to the camera."""
MASS = 4.6071

_HIP, _KNEE_AHEAD = complex(-0.01, -0.115), 0.005
_PITCH, _ROLL = (0.0, -1.0, 0.0), (1.0, 0.0, 0.0)
# Of the left side, in degrees. A mirrored joint of the right side has the opposite angles.
_RANGES = {
    "ae1": (-120, 120),
    "ae2": (-1, 95),
    "ae3": (-120, 120),
    "ae4": (-90, 1),
    "le1": (-90, 1),
    "le2": (-25, 45),
    "le3": (-25, 100),
    "le4": (-130, 1),
    "le5": (-45, 75),
    "le6": (-45, 25),
    "le7": (-1, 70),
}
MIRRORED = ("ae2", "ae3", "ae4", "le2", "le6")
# Arms down, and clear of the thighs: the referee freezes the joints of parts that overlap.
_REST = {"ae1": -1.5, "ae2": 0.3, "ae3": -1.5, "ae4": -0.5}


def body_type(name: str) -> BodyType:
    if name not in BODY_TYPES:
        raise PitchfitError(f"SimSpark has no robot {name!r}; it has {', '.join(BODY_TYPES)}")
    return BODY_TYPES[name]


def nao(name: str = "nao0") -> Robot:
    body = body_type(name)
    head = [
        Joint(name="he1", low=math.radians(-120), high=math.radians(120), top_speed=NOMINAL_SPEED),
        Joint(
            name="he2",
            low=math.radians(-45),
            high=math.radians(45),
            rest=-0.35,
            top_speed=NOMINAL_SPEED,
        ),
    ]
    limbs = [
        _joint(body, side, kind)
        for side in "lr"
        for kind in _RANGES
        if kind != "le7" or body.has_toes
    ]
    return Robot(
        name=name,
        mass=MASS,
        com=_centre_of_mass(body),
        joints=(*head, *limbs),
        left=_leg(body, "l"),
        right=_leg(body, "r"),
    )


def _joint(body: BodyType, side: str, kind: str) -> Joint:
    sign = -1 if side == "r" and kind in MIRRORED else 1
    low, high = sorted(math.radians(sign * limit) for limit in _RANGES[kind])
    speeds = dict(zip(("le5", "le6"), body.ankle_speeds, strict=True))
    return Joint(
        name=side + kind,
        low=low,
        high=high,
        rest=sign * _REST.get(kind, 0),
        swing={"lae1": -1.0, "rae1": 1.0}.get(side + kind, 0.0),
        top_speed=speeds.get(kind, NOMINAL_SPEED),
    )


def _leg(body: BodyType, side: str) -> Leg:
    outward, slant = 1 if side == "l" else -1, math.sqrt(0.5)
    chain = (
        ((_HIP.real, outward * body.hip_side, _HIP.imag), (0.0, slant, -outward * slant)),
        ((0.0, 0.0, 0.0), _ROLL),
        ((0.0, 0.0, 0.0), _PITCH),
        ((_KNEE_AHEAD, 0.0, -body.thigh), _PITCH),
        ((0.0, 0.0, -body.shank), _PITCH),
        ((0.0, 0.0, -0.005), _ROLL),
    )
    links = tuple(
        Link(joint=f"{side}le{number}", offset=offset, axis=axis)
        for number, (offset, axis) in enumerate(chain, 1)
    )
    return Leg(links=links, sole=0.045, toe=0.11, heel=0.05, half_width=0.04)


def _centre_of_mass(body: BodyType) -> Triple:
    """In the side view, as x + iz, with the knees bent by a radian."""
    thigh, shank = cmath.exp(0.5j), cmath.exp(-0.5j)
    knee = _HIP + thigh * complex(_KNEE_AHEAD, -body.thigh)
    ankle = knee - shank * 1j * body.shank
    leg = (
        0.215 * _HIP
        + 0.275 * (_HIP + thigh * complex(0.01, 0.08 - body.thigh))
        + 0.225 * (knee + shank * complex(0.01, -0.045))
        + 0.125 * ankle
        + 0.2 * (ankle + complex(0.03, -0.04))
    )
    head, hanging_arm = 0.05 * 0.09j + 0.35 * 0.155j, 0.455 * complex(0.02, 0.005)
    centre = (head + 2 * (leg + hanging_arm)) / MASS
    return round(centre.real, 4), 0.0, round(centre.imag, 4)
