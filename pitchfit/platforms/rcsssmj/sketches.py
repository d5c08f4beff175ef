"""Motions for rcsssmj's bipeds, from which the search starts. They suit the T1's proportions.

A row of a table is a keyframe: its seconds, and then its angles.
"""

import math
from collections.abc import Sequence

from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills, StandingKick, WalkKick
from pitchfit.gait.skills.keyframes import Keyframe, Motion
from pitchfit.gait.skills.recovery import GetUps
from pitchfit.platforms.rcsssmj.anatomy import head_of, mirror_of
from pitchfit.platforms.rcsssmj.physics import physics
from pitchfit.robot.description import Robot
from pitchfit.robot.from_model import ARM_OUT, describe
from pitchfit.robot.skeleton import Skeleton

_HEIGHT, _MASS = 0.67, 31.6
"""The T1's standing height and mass."""
Table = Sequence[tuple[float, ...]]
# Shoulder pitch and roll (0 is spread), the elbow's twist and bend, and five joints of the leg.
_FROM_THE_FRONT = (
    (0.27, -0.87, -0.51, -1.86, -2.09, 0.48, 0.64, 0.61, 1.88, -0.69),
    (0.13, -1.58, -1.55, -1.61, -1.84, -0.69, 0.78, 0.07, 1.73, -0.74),
    (0.43, -0.32, -0.9, 0.74, -1.2, -0.16, -0.18, 0.28, 2.25, -0.21),
    (0.08, -1.63, -1.74, 0.52, -0.38, -1.65, 0.54, -0.68, 2.31, -0.83),
    (0.58, 0.96, -1.69, 1.8, -0.42, -1.74, 0.3, 0.06, 2.32, -0.73),
)
_FROM_THE_BACK = (
    (0.18, 1.02, -0.75, -1.96, -2.03, -0.18, 0.04, -0.17, 0.58, 0.07),
    (0.2, -0.57, 0.44, 2.1, -0.7, -1.57, 0.01, 0.12, 1.81, -0.51),
    (0.17, 0.29, -0.79, -2.26, -0.9, -0.77, 0.22, -0.24, 1.51, 0.12),
    (0.54, -3.23, -1.1, -0.64, -1.04, 1.46, 0.41, -0.54, 2.29, -0.78),
    (0.61, -0.71, -0.19, 1.34, -0.68, -1.78, 0.63, 0.24, 2.0, -0.72),
)
# Added to hip pitch and roll, knee, and ankle pitch and roll: the kicking leg, and then the other.
_SIDE_KICK = (
    (0.17, 0.35, 0.08, -0.11, -0.28, -0.04, -0.06, 0.66, 0.3, 0.3, 0.09),
    (0.04, -0.05, 0.6, 0.3, 0.17, -0.24, 0.37, -0.23, -0.27, 0.39, -0.52),
    (0.05, 0.37, 0.97, 0.35, 0.15, -0.57, -0.54, -0.11, -0.06, 0.06, 0.35),
    (0.09, 0.58, -0.56, 0.17, 0.41, -0.72, 0.0, -0.27, -0.63, -0.41, -0.07),
)
_FRONT_KICK = (
    (0.07, 0.47, -0.29, -0.06, -0.9, -0.29, -0.08, -0.06, -0.29, -0.28, -0.27),
    (0.09, -0.5, 0.04, 0.83, -0.97, -0.4, 0.73, 0.28, 0.44, 0.1, -0.93),
    (0.05, -1.01, -0.16, -0.36, 1.01, 0.29, 0.35, -0.33, -0.44, 0.17, 0.11),
    (0.11, -0.21, 0.42, 0.41, -0.46, -0.76, -0.16, -0.15, 0.41, -0.52, -0.28),
)


def untuned(robot: str | WalkConfig) -> Skills:
    world = physics(robot, ball=False)
    skeleton, body = world.skeleton, describe("robot", world.model)
    size = body.standing_height / _HEIGHT
    gentle = {"toe_speed": 2.5, "wind_back": 0.2, "contact_ahead": 0.0, "follow_ahead": 0.05}
    gentle |= {"contact_time": 0.4, "contact_up": 0.02, "foot_yaw": 0.0, "foot_aside": 0.0}
    legs = [leg[place] for leg in skeleton.legs for place in (0, 1, 3, 4, 5)]

    def standing(rows: Table, ahead: float, beside: float, direction: float) -> StandingKick:
        stiffness, damping = (round(gain * body.mass / _MASS, 1) for gain in (300, 6))
        frames = _frames(legs, rows)
        motion = Motion(frames=frames, relative=True, stiffness=stiffness, damping=damping)
        ball = round(size * ahead, 2), round(size * beside, 2)
        return StandingKick(motion=motion, ball=ball, direction=direction)

    return Skills(
        head=head_of(robot),
        mirror=mirror_of(robot),
        get_ups=_get_ups(skeleton, body),
        kicks={
            "long": WalkKick(speed=round(0.9 * size**0.5, 2)),
            "pass": WalkKick(
                speed=round(0.7 * size**0.5, 2), reach=(2.5, round(13 * size)), gentle=gentle
            ),
        },
        standing_kicks={
            "side": standing(_SIDE_KICK, 0.02, 0.22, math.pi / 2),
            "front": standing(_FRONT_KICK, 0.4, 0.02, 0.0),
        },
    )


def _get_ups(skeleton: Skeleton, body: Robot) -> GetUps:
    if [len(arm) for arm in skeleton.arms] != [4, 4]:
        raise PitchfitError("to get up, a robot needs two arms of four joints each")
    (arm, other_arm), (leg, other_leg) = skeleton.arms, skeleton.legs
    limbs, rest = (*arm, *leg[:5]), body.joints[body.joint_names.index(arm[1])].rest
    spread = {arm[1]: round(rest - ARM_OUT + math.pi / 2, 2)}

    def symmetric(rows: Table) -> Motion:
        return Motion(frames=_frames(limbs, rows, spread), symmetric=True, other_gain=3.0)

    # With its arms spread, a robot seldom stays on its side.
    flat = dict.fromkeys((*arm, *leg, *skeleton.waist, *skeleton.neck), 0.0) | spread
    twisted = {leg[0]: -0.5, other_leg[0]: 0.9, other_leg[1]: -0.2}
    twisted |= dict.fromkeys(skeleton.waist, 0.5) | {arm[0]: -0.6, other_arm[0]: 1.0}
    return GetUps(
        brace=Motion(frames=(Keyframe(seconds=0.3, angles=flat | {leg[1]: 0.02}),), symmetric=True),
        side=Motion(frames=(Keyframe(seconds=0.26, angles=twisted),), other_gain=3.0),
        front=symmetric(_FROM_THE_FRONT),
        back=symmetric(_FROM_THE_BACK),
        calm_rate=1.0,
    )


def _frames(
    joints: Sequence[str], rows: Table, added: dict[str, float] | None = None
) -> tuple[Keyframe, ...]:
    return tuple(
        Keyframe(
            seconds=seconds,
            angles={n: x + (added or {}).get(n, 0) for n, x in zip(joints, angles, strict=True)},
        )
        for seconds, *angles in rows
    )
