"""Judging the play by its targets, from varied starts."""

import cmath
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat

from pitchfit.agent.soccer.aiming import aim, best_pass, usable
from pitchfit.agent.soccer.player import Kit
from pitchfit.documents import Document, Record
from pitchfit.evaluation.play import trials
from pitchfit.evaluation.play.lateness import LateGround
from pitchfit.evaluation.play.trials import GetUpTrial, KickTrial, RunTrial, pose_at
from pitchfit.gait.config import optional
from pitchfit.gait.skills.config import Kick
from pitchfit.platforms import platform_of
from pitchfit.platforms.ground import Ground, Result
from pitchfit.tuning.play.drills import DRILLS, LONGEST_SECONDS, OUTFIELD_DRILLS, DrillTrial
from pitchfit.tuning.play.falls import Trip

GET_UP_WITHIN = 5.0
APPROACH = (2.2, 6.0)
"""How far from the ball a kick sets off, in standing heights."""


class PlayValidation(Record):
    long_kicks: NonNegativeInt = 1
    passes: tuple[PositiveFloat, ...] = (4.0, 9.0)
    """A kick at a target from each of these distances."""
    timed_kicks: NonNegativeInt = 1
    """Pairs from 2 m behind the ball: out of the walk, and after stopping."""
    get_ups: NonNegativeInt = 2
    solos: NonNegativeInt = 1
    drills: int = optional(0, ge=0)
    """Of each drill but the goalkeeper's."""
    blocks: int = optional(0, ge=0)
    """Shots at the goalkeeper."""
    field: Literal["fifa", "fifa7vs7"] = "fifa"
    seed: int = Field(0, ge=0)
    missed: float = optional(0.0, ge=0, lt=1)
    """The share of the actions that miss their cycle."""


class PlayReport(Document):
    kind: Literal["play report"] = "play report"
    field: str = "fifa"
    server: str = optional("rcsssmj")
    kicks: dict[str, Kick] = {}
    """As calibrated."""
    long_kicks: tuple[KickTrial, ...] = ()
    passes: tuple[KickTrial, ...] = ()
    from_the_walk: tuple[KickTrial, ...] = ()
    after_stopping: tuple[KickTrial, ...] = ()
    get_ups: tuple[GetUpTrial, ...] = ()
    solos: tuple[RunTrial, ...] = ()
    drills: dict[str, tuple[DrillTrial, ...]] = optional({})
    blocks: tuple[bool, ...] = optional(())

    @property
    def metrics(self) -> dict[str, float | None]:
        """Null where there was no such trial."""
        walking, stopping = (
            mean_of([each.seconds or trials.KICK_SECONDS for each in kicks])
            for kicks in (self.from_the_walk, self.after_stopping)
        )
        up = [(each.seconds or math.inf) <= GET_UP_WITHIN for each in self.get_ups]
        return {
            "play_long_kick": mean_of([each.distance for each in self.long_kicks]),
            "play_long_kick_falls": mean_of([each.fell for each in self.long_kicks]),
            "play_pass_miss": mean_of([each.miss for each in self.passes]),
            "play_time_saved": round(1 - walking / stopping, 4) if walking and stopping else None,
            "play_get_ups": mean_of([each.seconds is not None for each in self.get_ups]),
            "play_up_in_time": mean_of(up),
            "play_get_up_seconds": mean_of([x.seconds for x in self.get_ups if x.seconds]),
            "play_solo_goals": mean_of([each.seconds is not None for each in self.solos]),
            "play_solo_seconds": mean_of([each.seconds for each in self.solos if each.seconds]),
        } | drill_metrics("play", self.drills, self.blocks, self.solos)


def drill_metrics(
    prefix: str,
    drills: Mapping[str, Sequence[DrillTrial]],
    blocks: Sequence[bool],
    solos: Sequence[RunTrial],
) -> dict[str, float | None]:
    """A drill that was never ended counts as the longest."""
    beams = [not each.beam_fell for each in solos if each.beam_fell is not None]
    figures = (
        {"blocks": mean_of(blocks)}
        | {
            f"{name}_seconds": mean_of([x.seconds or LONGEST_SECONDS for x in drills.get(name, ())])
            for name in OUTFIELD_DRILLS
        }
        | {
            "drill_falls": mean_of([each.fell for some in drills.values() for each in some]),
            "clean_restarts": mean_of([each.is_clean for each in drills.get("restart", ())]),
            "clean_paths": mean_of([each.is_clean for each in drills.get("path", ())]),
            "clean_beams": mean_of(beams),
        }
    )
    return {f"{prefix}_{name}": value for name, value in figures.items()}


def mean_of(values: Sequence[float]) -> float | None:
    return round(float(np.mean(values)), 4) if values else None


def validate(
    ground: Ground, kit: Kit, settings: PlayValidation, say: Callable[[str], None] = lambda _: None
) -> PlayReport:
    settings = settings.model_copy(update={"field": ground.field or settings.field})
    skills, tests = kit.play.skills, _Tests(ground, kit, settings, say)
    longest = max(usable(skills), key=lambda name: skills.all_kicks[name].launches[-1].speed)
    ahead = [name for name, kick in skills.standing_kicks.items() if not kick.direction]
    timed = range(settings.timed_kicks if ahead else 0)
    return PlayReport(
        field=settings.field,
        server=kit.walk.server,
        kicks={n: Kick(launches=k.launches, spread=k.spread) for n, k in skills.all_kicks.items()},
        long_kicks=tuple(tests.long_kick(n, longest) for n in range(settings.long_kicks)),
        passes=tuple(tests.pass_to(n, distance) for n, distance in enumerate(settings.passes)),
        from_the_walk=tuple(tests.timed_kick(n, longest) for n in timed),
        after_stopping=tuple(tests.timed_kick(n, ahead[0]) for n in timed),
        get_ups=tuple(tests.get_up(n) for n in range(settings.get_ups)),
        solos=tuple(tests.solo(n) for n in range(settings.solos)),
        drills={
            name: tuple(tests.drill(n, name) for n in range(settings.drills))
            for name in (OUTFIELD_DRILLS if settings.drills else ())
        },
        blocks=tuple(not tests.drill(n, "block").miss for n in range(settings.blocks)),
    )


class _Tests:
    def __init__(
        self, ground: Ground, kit: Kit, settings: PlayValidation, say: Callable[[str], None]
    ) -> None:
        self._ground, self._kit, self._settings, self._say = ground, kit, settings, say
        self._luck = np.random.default_rng([settings.seed, *b"missed"])

    def _try(self, trial: Callable[..., Result], *rest: object, kick_off: bool = False) -> Result:
        def on(ground: Ground) -> Result:
            return trial(LateGround(ground, self._settings.missed, self._luck), self._kit, *rest)

        return self._ground.attempt(on, kick_off)

    def _random(self, test: str, number: int) -> np.random.Generator:
        self._say(f"{test} {number + 1}")
        return np.random.default_rng([self._settings.seed, number, *test.encode()])

    def _kick(
        self, random: np.random.Generator, distance: float, name: str | None = None
    ) -> KickTrial:
        """Across the centre spot in any direction, from any side of the ball."""
        ball, skills, direction = self._kit.ball, self._kit.play.skills, random.uniform(-3.2, 3.2)
        target, around = cmath.rect(distance / 2, direction), direction + random.normal(0, 1.0)
        away = random.uniform(*APPROACH) * self._kit.walk.robot.standing_height
        place = -target - cmath.rect(away, around)

        def choose(seen: complex) -> tuple[str, float, float]:
            if name:
                return name, aim(ball, skills, name, seen, target, math.inf).direction, 1.0
            chosen = best_pass(ball, skills, seen, target)
            return chosen.kick, chosen.direction, chosen.power

        pose = pose_at(place, around + random.normal(0, 0.5))
        return self._try(trials.kick_trial, pose, -target, target, choose)

    def long_kick(self, number: int, name: str) -> KickTrial:
        spread = self._kit.play.skills.all_kicks[name].spread
        return self._kick(
            self._random("long kick", number), spread.distance if spread else 20, name
        )

    def pass_to(self, number: int, distance: float) -> KickTrial:
        return self._kick(self._random("pass", number), distance)

    def timed_kick(self, number: int, name: str) -> KickTrial:
        random = self._random("timed kick", number)
        direction = random.uniform(-math.pi, math.pi)
        place = -cmath.rect(2.0, direction + random.uniform(-0.15, 0.15))
        pose, target = (
            pose_at(place, direction + random.uniform(-0.2, 0.2)),
            cmath.rect(9, direction),
        )
        return self._try(
            trials.kick_trial, pose, 0j, target, lambda _: (name, direction, 1.0), False
        )

    def get_up(self, number: int) -> GetUpTrial:
        random = self._random("get-up", number)
        pose = pose_at(complex(*random.uniform(-5, 5, 2)), random.uniform(-math.pi, math.pi))
        while True:
            trial = self._try(trials.get_up_trial, pose, Trip.drawn(self._kit.walk, random))
            # A stumble that it walks away from without getting up was no fall.
            if trial.lay_on or trial.seconds is None:
                return trial

    def drill(self, number: int, name: str) -> DrillTrial:
        """Tuning's seeds are all larger."""
        return self._try(DRILLS[name], int(self._random(name, number).integers(2**32)))

    def solo(self, number: int) -> RunTrial:
        """From the kick-off; or a ball 17 m from goal, off centre, and 12 m from the robot."""
        random, platform = self._random("solo", number), platform_of(self._kit.walk)
        pitch, seconds = platform.pitch(self._settings.field), platform.score_within
        if platform.scores_from_kick_off:
            x, y, heading = random.uniform((-1.2, -0.3, -0.3), (-0.6, 0.3, 0.3))
            return self._try(trials.solo_trial, (x, y, heading), 0j, seconds, kick_off=True)
        off_centre = random.choice((-1, 1)) * math.radians(random.uniform(15, 45))
        ball, place = pitch.length / 2 - cmath.rect(17, off_centre), complex(math.inf)
        while max(map(abs, pitch.share(place))) > 1:
            place = ball + cmath.rect(12, random.uniform(-math.pi, math.pi))
        pose = pose_at(place, random.uniform(-math.pi, math.pi))
        return self._try(trials.solo_trial, pose, ball, seconds)
