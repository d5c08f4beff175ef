"""The play's part of an agent config: the skills, and the tactics that use them."""

from itertools import pairwise
from typing import Literal, Self, get_args

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from pitchfit.documents import Document, Record, suggestion
from pitchfit.gait.config import optional
from pitchfit.gait.skills.config import Skills

Role = Literal["attacker", "forward", "defender", "goalkeeper"]
Chase = Literal["current", "terminal", "intercept"]
Share = tuple[float, float]
"""A point in shares of the field's half length and half width. The team attacks (1, 0)."""
WITH_THE_BALL = ("kick", "dribble", "shoot")


class Behaviour(Record):
    do: Literal["kick", "dribble", "shoot", "position", "guard"]
    target: Share = (1.0, 0.0)
    """Where the ball is to go. `shoot` sends it there when a goal is unlikely."""
    home: float = 1.0
    ball: Share = (0.0, 0.0)
    """`position` goes to `home` times its place in the formation, plus these times the ball's."""
    ahead: float = optional(0.0)
    """And this much further up the field."""
    up_to: float = 0.9
    """And no further up the field than this."""
    may_attack: bool = True
    """If not, it goes for the ball only when no teammate can."""


BEHAVIOURS = {
    "clear_left": Behaviour(do="kick", target=(0.1, 0.45)),
    "clear_right": Behaviour(do="kick", target=(0.1, -0.45)),
    "advance": Behaviour(do="kick", target=(0.75, 0.0)),
    "dribble": Behaviour(do="dribble", target=(0.85, 0.0)),
    "shoot": Behaviour(do="shoot", target=(0.85, 0.0)),
    "kick_off": Behaviour(do="kick", target=(0.3, 0.3)),
    "support": Behaviour(do="position", home=0.6, ball=(0.6, 0.4), ahead=0.5, up_to=0.65),
    "wait": Behaviour(do="position", home=0.9, ball=(0.2, 0.4), ahead=0.35),
    "cover": Behaviour(do="position", home=0.8, ball=(0.55, 0.45), up_to=-0.1),
    "hold": Behaviour(do="position", home=0.8, ball=(0.25, 0.3), up_to=-0.1),
    "guard": Behaviour(do="guard", may_attack=False),
    "sweep": Behaviour(do="guard"),
}
TABLE: dict[Role, tuple[tuple[str, ...], ...]] = {
    "attacker": (
        ("clear_left", "advance", "dribble", "shoot"),
        ("advance", "advance", "shoot", "shoot"),
        ("clear_right", "advance", "dribble", "shoot"),
    ),
    "forward": (("wait", "support", "support", "support"),) * 3,
    "defender": (("cover", "cover", "hold", "hold"),) * 3,
    "goalkeeper": (("guard",) * 4, ("sweep", "guard", "guard", "guard"), ("guard",) * 4),
}
FORMATION = (
    (-0.96, 0.0),
    *((-0.55, 0.0), (-0.6, 0.3), (-0.6, -0.3), (-0.48, 0.6), (-0.48, -0.6)),
    *((-0.23, 0.0), (-0.14, 0.35), (-0.14, -0.35), (-0.05, 0.7), (-0.05, -0.7)),
)


class Judgement(Record):
    """How the attacker weighs its options. Prices are in goals, and lengths in standing heights."""

    loyalty: NonNegativeFloat = 0.01
    """Added for the area's own behaviour. From 3 on, it is always followed."""
    resolve: NonNegativeFloat = 0.045
    """Added for what it chose last time."""
    dribbling: float = -0.03
    """Added for a dribble."""
    straying: NonNegativeFloat = 0.03
    """The price of a dribble at right angles to the way to the opponents' goal."""
    haste: NonNegativeFloat = 0.012
    """The price of a second."""
    fall: NonNegativeFloat = 0.2
    danger: PositiveFloat = 0.35
    """A ball's threat to a goal fades over this share of the field's length."""
    progress: NonNegativeFloat = 0.0
    """What it is worth besides, to move the ball half the field's length forward."""
    doubt: PositiveFloat = 0.7
    """The error of a time that it expects a robot to take (s)."""
    their_delay: NonNegativeFloat = 1.4
    """Added to an opponent's time to play the ball (s)."""
    spoiling: NonNegativeFloat = 0.0
    """An opponent is in the way of a kick this long before it could play the ball itself (s)."""
    foresight: NonNegativeFloat = 1.2
    """Other robots are taken to keep their velocities for this long (s)."""
    side_step: NonNegativeFloat = 0.35
    """How fast an opponent gets into a passing ball's way, a second."""
    stand_off: float = Field(0.2, ge=0, le=1)
    """The chance of winning the ball by waiting in a shot's way. At 0 it always goes for it."""
    stand_off_distance: PositiveFloat = 7.0


class Tactics(Record):
    """Lengths are in the robot's standing heights, so that the same tactics suit any robot."""

    columns: tuple[float, ...] = (-0.5, 0.0, 0.5)
    rows: tuple[float, ...] = (1 / 3, -1 / 3)
    """The lines between the areas: from the own goal forward, and from left to right."""
    table: dict[Role, tuple[tuple[str, ...], ...]] = TABLE
    """For each role, a behaviour's name by the row and column of the ball's area."""
    behaviours: dict[str, Behaviour] = BEHAVIOURS
    kick_off: str = "kick_off"
    """The behaviour that takes one, since a kick-off cannot score."""
    formation: tuple[Share, ...] = Field(FORMATION, min_length=1)
    """By shirt number, from 1."""
    last_defender: int = Field(6, ge=1)
    """Number 1 keeps goal, the numbers up to this defend, and the rest play forward."""

    chase: Chase = "intercept"
    chase_speed: float = Field(0.6, gt=0, le=1)
    """The share of its top speed that it counts on, to meet a ball."""
    ball_jitter: PositiveFloat = 0.05
    """How far the ball's velocity strays from the model's, in m/s over a second."""
    slow_ball: PositiveFloat = 0.3
    """A ball that is faster than this, a second, is not kicked."""

    lead_to_take_over: NonNegativeFloat = 2.5
    """A player must be this much nearer than the attacker to take its place."""
    fallen_handicap: NonNegativeFloat = 8.0
    room: PositiveFloat = 5.0
    """Others keep this far from the attacker's ball."""
    rule_margin: NonNegativeFloat = 1.5
    """Kept from where the rules forbid it to be."""
    in_place: PositiveFloat = 0.8
    turn_to_ball: PositiveFloat = 0.5
    """A player that is this near its place, and this near to facing the ball (rad), stands."""
    keeper_depth: PositiveFloat = 2.0
    elbow_room: float = optional(1.7, ge=0)
    """Kept from other robots on the way."""
    give_way: float = optional(0.95, ge=0)
    """And kept from one that is about to collide with it anywhere, even at the ball."""
    contact_speed: float | None = optional(None, gt=0)
    """It slows to this, a second, before an opponent, where a referee punishes charging."""
    lie_low: float = optional(3.0, ge=0, le=10)
    """Seconds that it stays down after a collision, as two that rise together fall again."""
    backing_up: float = optional(0.0, ge=0)
    """If not 0, the nearest teammate of the attacker waits this far from the ball: before it for a
    pass, or behind it for the opponents' kick."""
    judgement: Judgement = optional(Judgement())

    dribble: PositiveFloat = 4.5
    """The length of one touch."""
    least_chance: float = Field(0.6, ge=0, le=1)
    """Of hitting the goal, by the kick's measured spread, for a shot to be taken."""
    shot_overrun: NonNegativeFloat = 3.0
    """A shot must be able to roll this far past the line."""
    pressure: NonNegativeFloat = 5.0
    side_kick_seconds: NonNegativeFloat = 1.0
    """With an opponent within `pressure` of the ball, it weighs a standing kick to the side, if it
    is within this time of its place for one."""
    hurry: float = Field(0.7, ge=0, le=3.2)
    """Of no effect, since `judgement` weighs every direction. Stored configs have it."""

    think_seconds: PositiveFloat = 0.1
    search_after: PositiveFloat = 0.6
    lost_after: PositiveFloat = 4.0
    """Seconds without news of the ball until the head sweeps, and until the body turns too."""
    sweep_seconds: PositiveFloat = 1.6
    forget_after: PositiveFloat = 2.0
    """Seconds for which another player is remembered."""

    @model_validator(mode="after")
    def _table_covers_the_field(self) -> Self:
        if any(a >= b for a, b in (*pairwise(self.columns), *pairwise(self.rows[::-1]))):
            raise ValueError("columns must rise, and rows must fall")
        height, width = len(self.rows) + 1, len(self.columns) + 1
        for role in get_args(Role):
            rows = self.table.get(role, ())
            if [len(row) for row in rows] != [width] * height:
                raise ValueError(f"the table of {role} needs {height} rows of {width} behaviours")
            names = {name for row in rows for name in row}
            for name in sorted(names | ({self.kick_off} if role == "attacker" else set())):
                if name not in self.behaviours:
                    raise ValueError(f"unknown behaviour {name}{suggestion(name, self.behaviours)}")
                if (self.behaviours[name].do in WITH_THE_BALL) != (role == "attacker"):
                    raise ValueError(
                        f"{name} does not suit the {role}: the attacker, and no other role, "
                        f"does {', '.join(WITH_THE_BALL)}"
                    )
        return self

    def role_of(self, unum: int) -> Role:
        """When it is not the attacker."""
        return (
            "goalkeeper" if unum == 1 else "defender" if unum <= self.last_defender else "forward"
        )

    def home_of(self, unum: int) -> Share:
        """Numbers past the formation's end take its places again, less the first."""
        count = len(self.formation)
        return self.formation[unum - 1 if unum <= count else -1 - (unum - 2) % max(count - 1, 1)]

    def behaviour(self, role: Role, ball: Share) -> Behaviour:
        row = sum(ball[1] < line for line in self.rows)
        column = sum(ball[0] >= line for line in self.columns)
        return self.behaviours[self.table[role][row][column]]


class PlayConfig(Record):
    skills: Skills
    tactics: Tactics = Tactics()

    @model_validator(mode="after")
    def _can_kick(self) -> Self:
        if not any(kick.launches for kick in self.skills.all_kicks.values()):
            raise ValueError("no kick has launches; they are measured by the stage calibrate_kicks")
        return self


class PlayFile(Document):
    """The play by itself: `play.json`."""

    kind: Literal["play"] = "play"
    play: PlayConfig
