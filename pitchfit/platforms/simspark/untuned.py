"""The NAO's hand-set walk and tactics, and the ranges that suit a robot of its size and servos."""

from pydantic import Field, NonNegativeFloat, PositiveFloat

from pitchfit.agent.simspark.nao import nao
from pitchfit.agent.soccer.config import BEHAVIOURS, TABLE, Behaviour, Judgement, Role, Tactics
from pitchfit.gait.config import Limits, Schedule, WalkConfig
from pitchfit.gait.parameters import PARAMETERS

# The hand-set value, and the bounds.
_SPACE = {
    "period": (0.12, 0.08, 0.24),
    "com_height": (0.26, 0.12, 0.6),
    "half_width": (0.055, 0.035, 0.08),
    "pivot_inset": (0.0, -0.02, 0.04),
    "pivot_ahead": (0.015, -0.04, 0.08),
    "stride_share": (1.0, 0.5, 1.4),
    "acceleration": (0.8, 0.4, 2.0),
    "braking": (0.8, 0.4, 2.0),
    "splay": (1.0, 0.0, 1.5),
    "curve_lead": (0.0, 0.0, 0.8),
    "crouch": (0.05, 0.008, 0.1),
    "lean": (0.05, -0.2, 0.5),
    "bounce_sine": (0.0, -0.02, 0.02),
    "bounce_cosine": (0.0, -0.025, 0.02),
    "push_off": (0.0, -0.03, 0.04),
    "heel_strike": (0.0, -0.3, 0.5),
    "toe_off": (0.0, -0.2, 0.7),
    "arm_swing": (1.0, -4.0, 8.0),
    "lift": (0.02, 0.005, 0.06),
    "lift_peak": (0.45, 0.2, 0.75),
    "lift_forward": (0.0, -0.06, 0.06),
    "lift_pitch": (0.0, -0.7, 0.6),
    "landing_height": (0.0, -0.02, 0.03),
    "leaving_speed": (0.1, -1.0, 1.3),
    "landing_speed": (0.2, -1.0, 1.3),
    "capture_x": (1.0, 0.4, 1.4),
    "capture_y": (1.0, 0.4, 1.4),
    "trust_x": (0.1, 0.0, 0.6),
    "trust_y": (0.1, 0.0, 0.6),
    "trust_vx": (0.05, 0.0, 0.4),
    "trust_vy": (0.05, 0.0, 0.4),
    "probe_height": (0.0, -0.15, 0.2),
    "hip_pitch_gain": (0.2, -0.6, 1.2),
    "hip_pitch_damping": (0.0, -0.03, 0.05),
    "hip_roll_gain": (0.0, -0.8, 1.2),
    "hip_roll_damping": (0.0, -0.03, 0.05),
    "hip_yaw_gain": (0.0, -1.0, 1.0),
    "ankle_pitch_gain": (0.0, -1.0, 1.0),
    "ankle_roll_gain": (0.0, -1.0, 1.0),
    "ankle_speed_gain": (0.0, -0.2, 0.4),
    "level_pitch": (0.5, -0.3, 1.6),
    "level_roll": (0.5, -0.3, 1.6),
    "level_yaw": (0.0, -0.5, 1.2),
    "speed_gain": (0.6, 0.1, 2.0),
    "side_gain": (0.0, 0.0, 3.0),
    # Joints that take a speed have no compliance, and more than this sets a standing robot shaking.
    "standing_damping": (0.005, 0.005, 0.005),
}

BOUNDS = {name: (each.default, each.default) for name, each in PARAMETERS.items()} | {
    name: (low, high) for name, (_, low, high) in _SPACE.items()
}
"""The servos' gains are fixed: this server has no use for them."""
_ATTACK = tuple(
    (side, "shoot", "shoot", last)
    for side, last in (("clear_left", "shoot"), ("shoot", "dribble"), ("clear_right", "shoot"))
)


class NaoJudgement(Judgement):
    """Its kick is short, so ground gained counts; and it is slow to line up, as its rivals are."""

    resolve: NonNegativeFloat = 0.06
    dribbling: float = -0.05
    straying: NonNegativeFloat = 0.04
    progress: NonNegativeFloat = 0.2
    their_delay: NonNegativeFloat = 2.8
    spoiling: NonNegativeFloat = 1.2
    stand_off: float = Field(0.3, ge=0, le=1)
    stand_off_distance: PositiveFloat = 3.2


class NaoTactics(Tactics):
    """Its kick has one power and goes a fifth of the field, so two players take turns with it."""

    behaviours: dict[str, Behaviour] = BEHAVIOURS | {
        "dribble": Behaviour(do="dribble", target=(1.02, 0.0)),
        "support": Behaviour(do="position", home=0.6, ball=(1.0, 0.8), ahead=0.2),
    }
    table: dict[Role, tuple[tuple[str, ...], ...]] = TABLE | {"attacker": _ATTACK}
    ball_jitter: PositiveFloat = 0.006
    """The kick needs a centimetre, and the ball creeps on for seconds just as its model says."""
    least_chance: float = Field(0.0, ge=0, le=1)
    elbow_room: float = Field(2.0, ge=0)
    give_way: float = Field(1.15, ge=0)
    contact_speed: float | None = Field(0.7, gt=0)
    lie_low: float = Field(0.0, ge=0, le=10)
    backing_up: float = Field(15.0, ge=0)
    judgement: NaoJudgement = NaoJudgement()


def untuned_walk(robot: str = "nao0") -> WalkConfig:
    values = {name: (value,) for name, (value, _, _) in _SPACE.items()}
    limits = Limits(forward=0.6, backward=0.3, sideways=0.2, turn=1.0, agile_speed=0.6)
    return WalkConfig(
        server="simspark", robot=nao(robot), schedule=Schedule(values=values), limits=limits
    )
