"""The skills from which tuning starts, found for type 0 by trials on the server."""

from pitchfit.agent.simspark.nao import CAMERA, MIRRORED, NECK, nao
from pitchfit.gait.skills.config import Head, Skills, Steering, Thrust, WalkKick
from pitchfit.gait.skills.keyframes import Keyframe, Motion
from pitchfit.gait.skills.recovery import GetUps

_LIMBS = ("lae1", "lae2", "lle1", "lle2", "lle3", "lle4", "lle5", "lle6")
# Its steps are quick and its joints are slow, so there is time for little wind-up.
_KICK = {
    "lead": 0.74,
    "beside": 0.111,
    "stride_period": 1.0,
    "stride_gain": 0.69,
    "kick_period": 2.2,
    "recovery_period": 1.433,
    "com_lift": 0.037,
    "wind_time": 0.5,
    "contact_time": 0.19,
    "follow_time": 0.5,
    "release_time": 0.556,
    "contact_ahead": 0.06,
    "contact_up": 0.16,
    "contact_pitch": 0.35,
    "foot_aside": -0.01,
    "aside_gain": -0.03,
    "foot_yaw": 0.15,
    "follow_tilt": 0.748,
    "follow_twist": 0.613,
    "foresight": 0.04,
    "stride.half_width": -0.037,
    "stride.stride_share": -0.067,
    "stride.lift": -0.032,
    "stride.crouch": -0.184,
    "stride.lean": -0.013,
    "kick.half_width": 0.005,
    "kick.stride_share": 0.125,
    "kick.pivot_ahead": -0.042,
    "kick.pivot_inset": -0.031,
    "kick.toe_off": 0.062,
    "kick.hip_pitch_gain": 0.11,
    "kick.hip_roll_gain": -0.103,
    "kick.hip_yaw_gain": -0.061,
    "kick.arm_swing": 0.066,
    "kick.trust_vx": -0.032,
    "kick.lean": -0.098,
    "recovery.half_width": 0.043,
    "recovery.stride_share": -0.479,
    "recovery.trust_vx": 0.405,
    "recovery.trust_vy": -0.038,
}
_WHIP = (-6.2, 0.0, 6.2, 6.2, -6.2, 0.0)
_THRUST = Thrust(
    wind_up=(-0.104, 0.102, 0.031, 0.03, 0.072, -0.075),
    speeds=(1.965, 0.164, -3.853, -0.744, -0.308, 0.86),
)


def _symmetric(*rows: tuple[float, ...]) -> Motion:
    """A row is the seconds, and then the angles of `_LIMBS`."""
    frames = tuple(
        Keyframe(seconds=row[0], angles=dict(zip(_LIMBS, row[1:], strict=True))) for row in rows
    )
    return Motion(frames=frames, symmetric=True)


def _get_ups() -> GetUps:
    flat = dict.fromkeys((*_LIMBS, "lae3", "lae4", "he1", "he2"), 0.0)
    flat |= {"lae1": -1.57, "lae2": 0.3, "lle2": 0.05}
    twisted = {"lle3": 0.8, "rle3": -0.4, "lae1": -0.8, "rae1": -2.0}
    level = {"lle3": 0.0, "rle3": 0.0, "lae1": -1.57, "rae1": -1.57}
    # From a wide squat to a narrow one. The arms stay between the knees: the referee would freeze
    # an arm and a shank that overlapped.
    squat = (-1.34, -0.26, 1.17, -2.26)
    rise = (
        (0.5, -0.7, 0.27, -0.71, -0.05, 1.08, -2.21, 1.04, 0.0),
        (0.44, -1.17, 0.35, -0.1, 0.15, 1.1, -2.05, 1.12, 0.0),
    )
    return GetUps(
        brace=Motion(frames=(Keyframe(seconds=0.3, angles=flat),), symmetric=True),
        side=Motion(
            frames=(Keyframe(seconds=0.2, angles=twisted), Keyframe(seconds=0.2, angles=level))
        ),
        front=_symmetric(
            (0.33, 0.17, 0.29, -0.03, 0.14, 1.24, -2.15, 1.19, 0.0),
            (0.4, -0.4, 0.03, -1.41, -0.36, 1.2, -2.26, 0.85, 0.0),
            (0.45, -0.2, 0.0, *squat, 0.3, 0.0),
            *rise,
        ),
        back=_symmetric(
            (0.25, -2.09, 0.3, 0.0, 0.05, 0.5, 0.0, 0.0, 0.0),
            (0.45, -2.09, 0.3, -0.3, 0.1, 1.7, 0.0, 0.0, 0.0),
            (0.3, 0.0, 0.0, -1.57, -0.4, 1.7, -0.4, -0.7, 0.0),
            (0.4, 0.0, 0.0, -1.57, -0.4, 1.7, -1.9, -0.2, 0.0),
            (0.45, 0.0, 0.0, *squat, 0.2, 0.0),
            *rise,
        ),
    )


def untuned_skills(robot: str) -> Skills:
    twins = {"l": "r", "r": "l", "h": "h"}
    return Skills(
        head=Head(yaw="he1", pitch="he2", pitch_sign=-1, neck=(0, 0, NECK), camera=(0, 0, CAMERA)),
        mirror={
            name: (twins[name[0]] + name[1:], -1 if name[1:] in MIRRORED or name == "he1" else 1)
            for name in nao(robot).joint_names
        },
        get_ups=_get_ups(),
        kicks={
            "long": WalkKick(speed=0.5, values=_KICK, on_cycle=True, whip=_WHIP, thrust=_THRUST)
        },
        steering=Steering(
            braking=0.4,
            lag=0.1,
            turn_gain=5.0,
            near=0.6,
            clearance=0.3,
            run_up=0.45,
            shortest_run_up=0.22,
            turn_radius=0.35,
            turn_speed=0.55,
            line_distance=0.18,
            side_share=0.8,
            square_up=0.2,
            corridor=0.4,
            tolerance=(0.04, 0.04, 0.3),
            stand_tolerance=(0.02, 0.1),
        ),
    )
