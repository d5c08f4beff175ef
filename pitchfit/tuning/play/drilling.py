"""The drills' objective: each done soon, truly, cleanly and without a fall."""

from collections.abc import Mapping
from dataclasses import dataclass

from pitchfit.agent.soccer.aiming import usable
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.config import BallConfig
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills
from pitchfit.platforms import platform_of
from pitchfit.tuning.play.approach import BOUNDS
from pitchfit.tuning.play.drills import DRILLS, LONGEST_SECONDS
from pitchfit.tuning.search import Problem, Score, Values

DRIBBLING = {
    "beside": (0.0, 0.2),
    "clearance": (0.35, 1.4),
    "lead": (0.2, 2.0),
    "curl": (0.0, 2.0),
    "near": (0.6, 4.0),
    "face_ball": (0.0, 1.3),
    "face_aim": (0.0, 1.0),
    "side_first": (0.0, 1.2),
    "pace": (0.3, 1.0),
    "turn_pace": (0.4, 1.6),
    "slow_angle": (0.2, 1.6),
    "wariness": (0.5, 4.0),
    "braking": (0.15, 1.2),
    "lag": (0.0, 0.6),
    "turn_gain": (1.5, 7.0),
    "foresight": (0.2, 1.3),
}
SWERVING = {"braking": (0.8, 5.0), "veering": (0.4, 4.0), "dread": (2.0, 40.0)}
BLOCKING = {
    "gain": (1.0, 12.0),
    "body": (0.1, 0.9),
    "dive_lead": (0.5, 1.6),
    "dive_window": (0.15, 1.0),
    "fold": (0.5, 2.6),
    "push": (-0.2, 0.8),
}
STEERING = BOUNDS | {"braking": (0.4, 2.0), "gain": (1.0, 5.0), "turn_gain": (1.0, 7.0)}
LENGTHS = {
    "near": (0.6, 2.5),
    "clearance": (0.5, 1.3),
    "run_up": (0.3, 2.2),
    "shortest_run_up": (0.05, 1.5),
    "turn_radius": (0.25, 1.5),
    "line_distance": (0.25, 1.8),
    "square_up": (0.15, 2.0),
    "along": (0.04, 0.35),
    "across": (0.04, 0.3),
}
"""In standing heights."""
TOLERANCES = ("along", "across", "heading")
PRICES = {
    "dribble": (8.0, 0.0, 15.0),
    "quick_kick": (8.0, 1.0, 15.0),
    "restart": (10.0, 15.0, 10.0),
    "path": (4.0, 10.0, 15.0),
    "block": (30.0, 0.0, 3.0),
}
"""In seconds: of a whole miss, a bump and a fall."""
PARTS = {
    "dribble": "dribbling",
    "quick_kick": "quick_steering",
    "restart": "steering",
    "path": "swerving",
    "block": "blocking",
}


@dataclass(frozen=True, eq=False)
class DrillObjective:
    """The kicks of `skills` must have been calibrated."""

    walk: WalkConfig
    skills: Skills
    ball: BallConfig
    drill: str

    def problem(self) -> Problem:
        if not usable(self.skills):
            raise PitchfitError(
                f"the drill {self.drill} needs a player that can kick, but on this walk every kick "
                "falls or misses the ball; tune a kick first"
            )
        own, bounds = self._part(), self._bounds()
        own |= zip(TOLERANCES, own.pop("tolerance", ()), strict=False)
        identity = self.walk.model_dump_json() + self.skills.model_dump_json() + self.drill
        return Problem(self, {name: own[name] for name in bounds}, bounds, identity)

    def apply(self, values: Values) -> Skills:
        part = self._part() | {name: round(value, 4) for name, value in values.items()}
        if "tolerance" in part:
            part["tolerance"] = [part.pop(name) for name in TOLERANCES]
        return Skills(**dict(self.skills) | {PARTS[self.drill]: part})

    def __call__(self, values: Values, seed: int) -> Score:
        platform = platform_of(self.walk)
        play = PlayConfig(skills=self.apply(values), tactics=platform.tactics()())
        kit = Kit(self.ball, self.walk, play)
        trial = platform.practise(kit, lambda ground: DRILLS[self.drill](ground, kit, seed))
        faults = {"miss": trial.miss, "bumps": float(trial.bumped), "falls": float(trial.fell)}
        seconds = trial.seconds or LONGEST_SECONDS / (1 + trial.fell)
        price = sum(a * b for a, b in zip(PRICES[self.drill], faults.values(), strict=True))
        return {"cost": seconds + price, "seconds": seconds} | faults

    def _part(self) -> dict:
        skills = self.skills
        return dict(
            skills.quick if self.drill == "quick_kick" else getattr(skills, PARTS[self.drill])
        )

    def _bounds(self) -> Mapping[str, tuple[float, float]]:
        if own := {"dribble": DRIBBLING, "path": SWERVING, "block": BLOCKING}.get(self.drill):
            return own
        size = self.walk.robot.standing_height
        lengths = {name: (low * size, high * size) for name, (low, high) in LENGTHS.items()}
        rolling = {"fastest_ball": (0.2, 2.5)} if self.drill == "quick_kick" else {}
        return STEERING | lengths | rolling | {"heading": (0.1, 0.5)}
