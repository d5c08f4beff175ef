"""teams.json: each team's skills, in SI units and radians."""

import hashlib
import re
from typing import Literal, NamedTuple

from pitchfit.ball.config import BallConfig
from pitchfit.documents import Document, Estimate, Record


class Meaning(NamedTuple):
    label: str
    unit: str
    statistic: Literal["top", "mean", "rate", "share"]
    counted: str
    """What its count counts."""


DIRECTIONS = ("forward", "forward_diagonal", "sideways", "backward_diagonal", "backward")
FIGURES = {
    **{
        f"speed_{name}": Meaning(f"speed {name.replace('_', ' ')}", "m/s", "top", "s")
        for name in DIRECTIONS
    },
    "acceleration": Meaning("acceleration", "m/s²", "top", "s"),
    "braking": Meaning("braking", "m/s²", "top", "s"),
    "turn_rate": Meaning("turning", "rad/s", "top", "s"),
    "time_to_kick": Meaning("time from reaching the ball to kicking", "s", "mean", "kick"),
    "falls_per_minute": Meaning("falls a minute for each robot", "", "rate", "fall"),
    "get_up_time": Meaning("time to get up", "s", "mean", "fall"),
    "possession": Meaning("possession", "%", "share", "s"),
    "territory": Meaning("territory", "%", "share", "s"),
}
_METRIC = "team_"


class Figure(Estimate):
    count: int = 0
    """The kicks, falls or seconds that it rests on."""


class Distribution(Record):
    mean: Figure
    sd: float | None = None
    deciles: tuple[float, float, float] | None = None
    """The first, the median and the ninth."""


class KickModel(Record):
    count: int
    speed: Distribution
    angle: Distribution
    """From the robot's heading, positive to its left."""
    elevation: Distribution
    distance: Distribution
    """To where the ball would have stopped if left alone."""
    cut_short: int
    """How many of those distances the fitted ball completed."""


class Skills(Record):
    robot_minutes: float
    events: dict[str, int]
    """How many there were of each kind during the game."""
    figures: dict[str, Figure]
    kicks: dict[str, KickModel]
    """By kind, such as `hard forward`."""

    def all_figures(self) -> dict[str, Figure]:
        return self.figures | {
            f"kick_{kind.replace(' ', '_')}_{name}": getattr(model, name).mean
            for kind, model in self.kicks.items()
            for name in ("speed", "distance")
        }


class Team(Record):
    logs: tuple[str, ...]
    goals_for: int
    goals_against: int
    skills: Skills
    robot_types: dict[str, Skills]


class Game(Record):
    """One run of a log."""

    log: str
    goals: dict[str, int]
    """Those scored within it, by team, with the left one first."""
    seconds: float
    interval: float
    """Between its frames."""

    @property
    def score(self) -> str:
        return ", ".join(f"{team} {goals}" for team, goals in self.goals.items())


class Difference(Estimate):
    """The first team's figure less the second's."""

    first: float
    second: float

    @property
    def is_clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


class Comparison(Record):
    first: str
    second: str
    differences: dict[str, Difference]


class TeamsReport(Document):
    kind: Literal["teams"] = "teams"
    games: tuple[Game, ...] = ()
    teams: dict[str, Team] = {}
    balls: dict[str, BallConfig] = {}
    """By server, the ball that completed the kicks that were cut short."""
    comparisons: tuple[Comparison, ...] = ()
    remarks: tuple[str, ...] = ()

    def metrics(self) -> dict[str, float | None]:
        """`team_NAME_FIGURE`, and `team_NAME_TYPE_FIGURE` where a team has several types."""
        metrics: dict[str, float | None] = {}
        for name, team in self.teams.items():
            stem = f"{_METRIC}{_as_key(name)}"
            metrics[f"{stem}_goals_for"] = team.goals_for
            metrics[f"{stem}_goals_against"] = team.goals_against
            groups = {stem: team.skills}
            if len(team.robot_types) > 1:
                groups |= {f"{stem}_{_as_key(k)}": each for k, each in team.robot_types.items()}
            for prefix, skills in groups.items():
                metrics |= {f"{prefix}_{k}": each.value for k, each in skills.all_figures().items()}
        return metrics


def meaning_of(name: str) -> Meaning:
    """Of any of `Skills.all_figures`."""
    if name in FIGURES:
        return FIGURES[name]
    _, *kind, quantity = name.split("_")
    unit = "m/s" if quantity == "speed" else "m"
    return Meaning(f"{quantity} of {' '.join(kind)} kicks", unit, "mean", "kick")


def is_team_metric(name: str) -> bool:
    return name.startswith(_METRIC)


def _as_key(name: str) -> str:
    """MLflow and DVC take few characters in a key. A hash keeps apart names that lose some."""
    key = re.sub(r"[^A-Za-z0-9-]", "_", name)[:40]
    plain = key == name
    return key if plain else f"{key}-{hashlib.sha256(name.encode()).hexdigest()[:4]}"
