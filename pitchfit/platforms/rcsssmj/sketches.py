"""Rough motions for rcsssmj's bipeds, from which the search starts. None works untuned."""

import math

from pitchfit.gait.skills.config import Skills, StandingKick, WalkKick
from pitchfit.gait.skills.keyframes import Keyframe, Motion
from pitchfit.gait.skills.recovery import GetUps
from pitchfit.platforms.rcsssmj.anatomy import head_of, mirror_of

# Shoulder pitch and roll, the elbow's twist and bend, hip pitch, roll and yaw, knee and ankle.
_LIMBS = ("lae1", "lae2", "lae3", "lae4", "lle1", "lle2", "lle3", "lle4", "lle5")
# Hip pitch and roll, knee, and ankle pitch and roll: the kicking leg, and then the other.
_LEGS = tuple(f"{side}le{number}" for side in "lr" for number in (1, 2, 4, 5, 6))
_LIMP = {"lle6": 0.0, "te1": 0.0, "he1": 0.0, "he2": 0.0}


def _symmetric(*rows: tuple[float, ...]) -> Motion:
    """A row is the seconds, and then the angles of `_LIMBS`."""
    frames = tuple(
        Keyframe(seconds=row[0], angles=dict(zip(_LIMBS, row[1:], strict=True))) for row in rows
    )
    return Motion(frames=frames, symmetric=True, other_gain=3.0)


def _get_ups() -> GetUps:
    # With its arms spread, a robot seldom stays on its side.
    flat = dict(zip(_LIMBS, (0.0, 0.0, 0.0, 0.0, 0.0, 0.02, 0.0, 0.0, 0.0), strict=True)) | _LIMP
    twisted = {"lle1": -0.5, "rle1": 0.9, "rle2": -0.2, "te1": 0.5, "lae1": -0.6, "rae1": 1.0}
    return GetUps(
        brace=Motion(frames=(Keyframe(seconds=0.3, angles=flat),), symmetric=True),
        side=Motion(frames=(Keyframe(seconds=0.26, angles=twisted),), other_gain=3.0),
        front=_symmetric(
            (0.3, 0.3, -1.3, 0.0, -2.2, -0.3, 0.1, 0.0, 0.5, -0.8),
            (0.5, -1.3, -1.4, 0.0, -0.8, -1.7, 0.2, 0.1, 2.2, -0.8),
            (0.3, -0.8, -1.4, 0.0, -1.2, -1.7, 0.2, 0.1, 2.2, -0.8),
            (0.2, -0.9, -1.4, 0.0, -0.1, -1.7, 0.2, 0.1, 2.2, -0.8),
            (0.5, 0.3, -1.3, 0.0, -0.5, -1.5, 0.1, 0.0, 2.1, -0.8),
        ),
        back=_symmetric(
            (0.3, 1.1, -1.3, 0.0, -1.6, -0.6, 0.1, 0.0, 0.3, 0.0),
            (0.4, 1.1, -1.4, 0.0, -0.2, -1.5, 0.2, 0.0, 1.2, 0.2),
            (0.4, 0.8, -1.4, 0.0, -0.8, -1.2, 0.2, 0.0, 2.2, -0.2),
            (0.3, 0.7, -1.4, 0.0, -0.1, -0.6, 0.2, 0.0, 2.25, -0.8),
            (0.4, -1.0, -1.3, 0.0, -0.3, -1.6, 0.1, 0.0, 2.2, -0.8),
        ),
    )


def _standing(
    ball: tuple[float, float], direction: float, *rows: tuple[float, ...]
) -> StandingKick:
    """A row is the seconds, and then what is added to the angles of `_LEGS`."""
    frames = tuple(
        Keyframe(seconds=row[0], angles=dict(zip(_LEGS, row[1:], strict=True))) for row in rows
    )
    motion = Motion(frames=frames, relative=True, stiffness=300.0, damping=6.0)
    return StandingKick(motion=motion, ball=ball, direction=direction)


def untuned(robot: str) -> Skills:
    shift, still = (0.16, 0, 0.15, -0.1, 0, -0.15, 0, 0.15, 0.1, 0, -0.15), (0.0,) * 10
    gentle = {"toe_speed": 2.5, "wind_back": 0.2, "contact_ahead": 0.0, "follow_ahead": 0.05}
    gentle |= {"contact_time": 0.4, "contact_up": 0.02, "foot_yaw": 0.0, "foot_aside": 0.0}
    return Skills(
        head=head_of(robot),
        mirror=mirror_of(robot),
        get_ups=_get_ups(),
        kicks={
            "long": WalkKick(speed=0.9),
            "pass": WalkKick(speed=0.7, reach=(2.5, 13.0), gentle=gentle),
        },
        standing_kicks={
            "side": _standing(
                (0.07, 0.34),
                math.pi / 2,
                shift,
                (0.08, -0.25, 0.15, 0.5, -0.25, -0.1, 0, 0.15, 0, 0, -0.15),
                (0.08, -0.15, 0.7, 0.2, -0.1, -0.4, 0, 0.05, 0, 0, -0.1),
                (0.16, *still),
            ),
            "front": _standing(
                (0.36, 0.1),
                0.0,
                shift,
                (0.1, 0.0, 0.1, 0.7, -0.3, -0.1, 0, 0.15, 0, 0, -0.15),
                (0.08, -0.7, 0.1, -0.3, 0.6, -0.1, 0, 0.1, 0, 0, -0.1),
                (0.16, *still),
            ),
        },
    )
