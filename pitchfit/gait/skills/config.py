"""The skills' part of an agent config, and the file that holds tuned skills by themselves."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from pitchfit.documents import Document, Record, suggestion
from pitchfit.gait.config import TuningRound, optional
from pitchfit.gait.skills.keyframes import Motion
from pitchfit.gait.skills.kick_parameters import KICK_PARAMETERS
from pitchfit.gait.skills.recovery import GetUps
from pitchfit.robot.description import Robot, Triple


class Launch(Record):
    """How the ball leaves the left foot at one power."""

    power: float = Field(ge=0, le=1)
    speed: PositiveFloat
    """Along the ground."""
    rise: float = 0.0
    spin: float = 0.0
    """Forward: 0 is none, and 1 is that of rolling."""
    angle: float = 0.0
    """To the left of the aim."""
    carry: tuple[float, float] = (0.0, 0.0)
    """How far the foot has taken it by then, ahead and up."""


class Spread(Record):
    """Measured over kicks with a real approach. Distances are those at rest."""

    kicks: int = Field(ge=1)
    distance: NonNegativeFloat
    """The mean."""
    distance_sd: NonNegativeFloat
    """From the distance predicted, as a share of it."""
    direction_sd: NonNegativeFloat
    falls: float = Field(ge=0, le=1)


class Kick(Record):
    """Written for the left foot; the right foot does its mirror image."""

    launches: tuple[Launch, ...] = ()
    """By rising power. Empty until the kick has been calibrated, and until then it is not used."""
    spread: Spread | None = None

    @model_validator(mode="after")
    def _launches_rise(self) -> Self:
        if any(a.power >= b.power or a.speed >= b.speed for a, b in pairwise(self.launches)):
            raise ValueError("the launches' powers and speeds must both rise")
        return self


class Thrust(Record):
    """What each of the pivot leg's six joints adds to the walk, to drive a kick."""

    wind_up: tuple[float, ...] = Field((0.0,) * 6, min_length=6, max_length=6)
    """The angles added by the end of the wind-up."""
    speeds: tuple[float, ...] = Field((0.0,) * 6, min_length=6, max_length=6)
    """At which they then change, until the follow-through ends (rad/s)."""


class WalkKick(Kick):
    speed: PositiveFloat
    """Of the run-up."""
    reach: tuple[PositiveFloat, PositiveFloat] | None = None
    """The distances it is tuned for, at powers 0 and 1. Without them, it is tuned to go far."""
    values: dict[str, float] = {}
    """At full power. One that is left out takes its default."""
    gentle: dict[str, float] = {}
    """Those that differ at power 0."""
    whip: tuple[float, ...] | None = Field(
        None, min_length=6, max_length=6, exclude_if=lambda whip: whip is None
    )
    """For joints with a speed limit: the leg's six run through the ball at these (rad/s)."""
    thrust: Thrust | None = Field(None, exclude_if=lambda thrust: thrust is None)
    on_cycle: bool = optional(False)
    """Whether the kicking step begins on a cycle, which makes brief whips alike. A kick's values
    suit only the way that they were tuned with."""

    @model_validator(mode="after")
    def _values_are_known(self) -> Self:
        for name, value in (*self.values.items(), *self.gentle.items()):
            if name not in KICK_PARAMETERS:
                raise ValueError(f"unknown parameter {name}{suggestion(name, KICK_PARAMETERS)}")
            _, low, high, _ = KICK_PARAMETERS[name]
            if not low <= value <= high:
                raise ValueError(f"{name} is {value:g}; it must be from {low:g} to {high:g}")
        return self

    def at(self, power: float) -> dict[str, float]:
        full = {name: each.default for name, each in KICK_PARAMETERS.items()} | self.values
        less = (1 - power) * (1 - full["power_curve"] * power)
        return full | {
            name: full[name] + less * (v - full[name]) for name, v in self.gentle.items()
        }


class StandingKick(Kick):
    motion: Motion
    ball: tuple[float, float]
    """Where the ball lies, ahead of the torso and to its left."""
    direction: float = 0.0
    """In which it is kicked, to the left of ahead."""


class Steering(Record):
    """How the robot gets to a place, and onto the line of a kick. Metres, seconds and radians."""

    braking: PositiveFloat = 0.8
    lag: NonNegativeFloat = 0.25
    """From a change of command to the change of velocity."""
    gain: PositiveFloat = 2.0
    turn_gain: PositiveFloat = 4.0
    near: PositiveFloat = 1.0
    """Nearer to a place than this, it steps there without facing it."""
    clearance: PositiveFloat = 0.55
    """Kept from the ball when going round it."""
    run_up: PositiveFloat = 0.9
    """It joins the line this far before the last stride."""
    shortest_run_up: PositiveFloat = 0.45
    turn_radius: PositiveFloat = 0.75
    turn_speed: PositiveFloat = 0.65
    """It comes round onto the line on such a circle, at this speed."""
    line_distance: PositiveFloat = 0.4
    """It steers for the point of the line that lies this far ahead."""
    side_share: NonNegativeFloat = 0.5
    """The share of the way to that point that it takes by side steps."""
    square_up: PositiveFloat = 0.6
    """Over this last stretch it comes to face along the line."""
    corridor: PositiveFloat = 0.55
    """The run-up narrows toward the ball by this slope."""
    period_range: float = Field(0.2, ge=0, lt=0.6)
    """The share by which a step may be quickened or slowed to meet the ball."""
    least_pace: float = Field(0.75, gt=0, le=1)
    """And the share of its speed that it may slow to."""
    tolerance: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (0.1, 0.11, 0.25)
    """Along the line, across it and in heading. Further out at the last stride, it tries again."""
    stand_tolerance: tuple[PositiveFloat, PositiveFloat] = (0.03, 0.1)
    """In place and in heading, to stop for a standing kick."""


class QuickSteering(Steering):
    """For kicks in open play, where time counts and the ball may still roll."""

    fastest_ball: PositiveFloat = 0.6
    """That it kicks, in standing heights a second."""


class Dribbling(Record):
    """How the robot runs through the ball. Lengths are in standing heights, to suit any robot."""

    beside: NonNegativeFloat = 0.03
    """The ball may lie this far to either side of the torso's line."""
    clearance: PositiveFloat = 0.75
    """Kept from the ball when going round it."""
    lead: NonNegativeFloat = 0.8
    """It is on the line by this far before the ball."""
    curl: NonNegativeFloat = 0.7
    """The share by which it turns more sharply than toward that point."""
    near: PositiveFloat = 1.5
    """Within this it takes side steps, and from twice as far it begins to."""
    face_ball: NonNegativeFloat = 0.8
    face_aim: NonNegativeFloat = 0.5
    """When near, the shares by which it faces the ball and the aim, and not its course."""
    side_first: NonNegativeFloat = 0.7
    """How much it slows for side steps that cannot keep up."""
    pace: PositiveFloat = 0.55
    """On the line, as a share of the top speed."""
    turn_pace: PositiveFloat = 0.9
    """As a share of the agile speed, once it is `slow_angle` off the line (rad)."""
    slow_angle: PositiveFloat = 0.7
    wariness: PositiveFloat = 2.0
    """The share of its speed over the agile one that a radian still to turn takes away."""
    braking: PositiveFloat = 0.6
    """As a share of the walk's."""
    lag: NonNegativeFloat = 0.2
    turn_gain: PositiveFloat = 3.5
    """These two are as in `Steering`."""
    foresight: NonNegativeFloat = 0.9
    """It heads for where the ball is after this share of the time that it expects to take."""
    fastest_ball: PositiveFloat = 3.0
    """That it runs into, a second."""


class Swerving(Record):
    """How the robot keeps clear of others."""

    braking: PositiveFloat = 2.4
    veering: PositiveFloat = 1.3
    """How quickly it expects to slow, and otherwise to change its velocity, in standing heights a
    second squared."""
    dread: PositiveFloat = 12.0
    """What a sure and immediate collision costs, where standing still costs 1."""


class Blocking(Record):
    """How a goalkeeper stops a shot. Lengths are in standing heights."""

    gain: PositiveFloat = 5.0
    """Of its side steps into the ball's path (1/s)."""
    body: NonNegativeFloat = 0.35
    """It counts on stopping a ball that passes this near without a dive."""
    dive_lead: NonNegativeFloat = 0.9
    dive_window: NonNegativeFloat = 0.35
    """A robot a metre high dives this long before the ball comes, or up to the window later (s)."""
    fold: NonNegativeFloat = 2.0
    push: float = 0.3
    """How far the near knee then bends, and the far leg swings out (rad)."""


class Head(Record):
    yaw: str
    pitch: str
    """The joints: the first turns it left, and the second tips it by `pitch_sign` downward."""
    pitch_sign: Literal[1, -1] = 1
    neck: Triple
    """From the torso to the pitch joint."""
    camera: Triple
    """From there to the camera."""
    view: PositiveFloat = 1.0
    """How far to each side the camera sees (rad)."""
    speed: PositiveFloat = 5.0
    """The fastest that the head is turned (rad/s)."""


class Skills(Record):
    head: Head
    mirror: dict[str, tuple[str, float]]
    """For each joint, its twin and the sign that the twin's angle takes."""
    get_ups: GetUps
    kicks: dict[str, WalkKick] = {}
    standing_kicks: dict[str, StandingKick] = {}
    steering: Steering = Steering()
    quick_steering: QuickSteering | None = optional(None)
    """Without it, every kick is steered by `steering`."""
    dribbling: Dribbling = optional(Dribbling())
    swerving: Swerving = optional(Swerving())
    blocking: Blocking = optional(Blocking())

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if twice := sorted(self.kicks.keys() & self.standing_kicks.keys()):
            raise ValueError(f"{twice[0]} names both a kick and a standing kick")
        return self

    @property
    def all_kicks(self) -> dict[str, WalkKick | StandingKick]:
        return {**self.kicks, **self.standing_kicks}

    @property
    def quick(self) -> QuickSteering:
        return self.quick_steering or QuickSteering.model_construct(**dict(self.steering))

    def with_kick(self, name: str, kick: WalkKick | StandingKick) -> "Skills":
        field = "kicks" if isinstance(kick, WalkKick) else "standing_kicks"
        return self.model_copy(update={field: getattr(self, field) | {name: kick}})

    def odd_joints(self, robot: Robot) -> list[str]:
        """Those that are named here but not in `robot`, or that lack a twin."""
        ups, known = self.get_ups, set(robot.joint_names)
        motions = [ups.brace, ups.front, ups.back, ups.side]
        motions += [kick.motion for kick in self.standing_kicks.values()]
        named = {self.head.yaw, self.head.pitch, *(twin for twin, _ in self.mirror.values())}
        named = named.union(*(motion.joint_names for motion in motions))
        return sorted((named - known) | (known ^ self.mirror.keys()))


class SkillsFile(Document):
    """Skills by themselves, with every round of tuning that led to them."""

    kind: Literal["skills"] = "skills"
    skills: Skills
    rounds: tuple[TuningRound, ...] = ()
