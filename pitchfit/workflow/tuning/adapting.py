"""Retuning a walk, and then its skills, for a twin in a given time."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.documents import Provenance
from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.gait.config import ADAPTING, WalkConfig, WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.robot.from_model import describe_twin
from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.model import model_digest
from pitchfit.tuning.budget import UNTIL_THE_TIME_IS_UP, Budget
from pitchfit.tuning.play.objective import Unreachable
from pitchfit.tuning.play.rounds import SkillRound, objective_of, tune_skill
from pitchfit.tuning.search import Search, reseeded
from pitchfit.tuning.walk import envelope
from pitchfit.tuning.walk.curriculum import Limit, value_of
from pitchfit.tuning.walk.learning import Lesson
from pitchfit.tuning.walk.rounds import Round, summarise, tune_round
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers
from pitchfit.workflow.stage import Profile, say
from pitchfit.workflow.tuning.driver import Tuning, stage_workers, tracked_tuning

WALK_SHARE = 0.68
"""Of the time, where there are skills too."""
_ROUGH = {"push": 0.12, "missed": 0.06}
_TASKS = {
    "sprint": Task(kind="sprint", seconds=5, stop_seconds=2.5, weight=1.5, push=0.06, missed=0.06),
    "cruise": Task(
        kind="sprint", seconds=10, slowest=1, extremes=0.7, weight=1.5, push=0.06, missed=0.06
    ),
    "commands": Task(
        kind="commands", seconds=10, stand_share=0.15, weight=2, extremes=0.25, **_ROUGH
    ),
    # As near the ball, where commands are slow and change quickly.
    "steering": Task(
        kind="commands", seconds=6, speed=1.2, interval=1, stop_seconds=2, weight=2, **_ROUGH
    ),
}
_LEARNING_SEARCH = Search(
    generations=UNTIL_THE_TIME_IS_UP, population=24, confirm_seeds=10, margin=0
)
_STRIDE_SHARE, _LEARNING_SHARE, _POLISH_SHARE = 0.14, 0.48, 0.7
"""Each of what is left of the walk's time. The rest is for its limits."""
_RAMP = Task(kind="ramp", seconds=7, push=0.05, missed=0.04)
_STRIDE_SEARCH = Search(
    generations=UNTIL_THE_TIME_IS_UP, population=40, seeds=1, sigma=0.05, confirm_seeds=24, margin=0
)
_CALIBRATION = CalibrationSettings(forward=(0.15, 0.3, 0.5, 0.7, 0.85, 0.93, 1.0), hold_seconds=6)
_TRIM_GAINS = {"speed_gain": 0.001, "side_gain": 0.8}
_PROBES = range(2**40, 2**40 + 12)


def on_twin(walk: WalkConfig, twin: Twin) -> WalkConfig:
    """The same gait, in the twin's body. How the joints outside the legs are held stays."""
    robot = describe_twin(twin)
    joints = tuple(
        own.model_copy(update={"stiffness": new.stiffness, "damping": new.damping})
        if new.damping < own.damping
        else own
        for own, new in zip(walk.robot.joints, robot.joints, strict=True)
    )
    body = robot.model_copy(update={"joints": joints})
    return walk.model_copy(update={"robot": body, "twin": None if twin.is_stock else twin})


@dataclass(frozen=True)
class Adaptation:
    tuning: Tuning
    run: Workers
    budget: Budget
    checkpoints: Path

    def walk(self, start: WalkFile, twin: Twin, share: float = 1.0) -> WalkFile:
        """Its fastest stride, reflexes and limits, in that `share` of the time that is left."""
        if (done := self.checkpoints / "adapted-walk.json").exists():
            return WalkFile.load(done)
        config, rounds = _without_forward_trim(on_twin(start.walk, twin)), start.rounds
        # Left free, a search buys a quicker answer to commands with falls.
        fixed = ("acceleration", "braking", *_TRIM_GAINS)
        held = {name: (config.schedule.column(name)[-1],) * 2 for name in fixed}
        # No limit ends above what it was.
        limits = {name: value_of(config, name) for name in get_args(Limit)}
        daring = Lesson(up_to=limits, falls=6)
        wary = Lesson(up_to=limits, falls=1.2, noise=0.25, stride=0.02)
        for name, each, part in (
            ("stride", _stride_round(config), _STRIDE_SHARE),
            ("reflexes", _learning_round(daring, seed=0), _LEARNING_SHARE),
            ("polish", _learning_round(wary, seed=1), _POLISH_SHARE),
        ):
            config, tuned = tune_round(
                config,
                each,
                held,
                self.run,
                self.checkpoints / f"{name}.json",
                self.tuning.round(name, UNTIL_THE_TIME_IS_UP),
                is_out_of_time=self.budget.part(part * share),
            )
            share = share * (1 - part) / (1 - part * share)
            self.tuning.confirmed(tuned)
            rounds += (summarise(ADAPTING + name, tuned),)
        config = calibrate(config, _CALIBRATION, "in process")
        # Minutes are too few to learn to run through bursts of missed actions.
        config = envelope.with_safe_envelope(config, self.run, self.tuning.say, envelope.SELDOM)
        (result := WalkFile(walk=config, rounds=rounds)).save(done)
        return result

    def skills(self, start: SkillsFile, walk: WalkConfig, ball: BallConfig) -> SkillsFile:
        """In the time that is left, most of which goes to those that fail the most."""
        skills, rounds = start.skills, list(start.rounds)
        self.tuning.say("trying each skill")
        needs = {
            name: worth * (0.25 + self._falls(name, start, walk, ball))
            for name, worth in _skill_worths(start).items()
        }
        while needs:
            name, total = next(iter(needs)), sum(needs.values())
            need, seeds = needs.pop(name), 4 if name == "steering" else 1
            sigma = 0.05 if name == "steering" else 0.02 + 0.02 * min(need, 1)
            search = Search(
                generations=UNTIL_THE_TIME_IS_UP, seeds=seeds, sigma=sigma, confirm_seeds=20
            )
            try:
                skills, tuned = tune_skill(
                    SkillRound(skill=name, search=search),
                    walk,
                    skills,
                    ball,
                    self.run,
                    self.checkpoints / f"skill-{len(needs)}.json",
                    self.tuning.round(name, UNTIL_THE_TIME_IS_UP),
                    self.budget.part(need / total),
                )
            except Unreachable as reason:
                self.tuning.say(str(reason))
                continue
            self.tuning.confirmed(tuned)
            rounds.append(summarise(ADAPTING + name, tuned))
        return SkillsFile(skills=skills, rounds=tuple(rounds))

    def _falls(self, name: str, start: SkillsFile, walk: WalkConfig, ball: BallConfig) -> float:
        problem = objective_of(name, walk, start.skills, ball).problem()
        try:
            scores = self.run(problem.objective, [(problem.start, seed) for seed in _PROBES])
        except Unreachable:
            return 1.0
        return float(np.mean([max(each["falls"], each.get("failed", 0)) for each in scores]))


@contextmanager
def adapting(profile: Profile, part: str, made: Provenance, minutes: float) -> Iterator[Adaptation]:
    """For a stage. One that is run again with the same inputs resumes."""
    with stage_workers(profile, f"adapt-{part}", brief=False) as (pool, folder):
        identity = made.model_dump_json() + model_digest()
        checkpoints = folder / hashlib.sha256(identity.encode()).hexdigest()[:12]
        with tracked_tuning(
            profile.name,
            f"adapt {part}",
            made.parameters,
            checkpoints=checkpoints,
            identity="",
            say=say,
            apart=True,
        ) as tuning:
            yield Adaptation(
                tuning, pool, Budget(60 * minutes, checkpoints / "spent.txt"), checkpoints
            )


def _skill_worths(start: SkillsFile) -> dict[str, float]:
    """In the order in which they are tuned: a kick depends on its approach."""
    skills = start.skills
    worths = {"roll": 0.2, "get_up_front": 1.0, "get_up_back": 1.0, "steering": 0.8}
    return worths | dict.fromkeys(skills.kicks, 1.0) | dict.fromkeys(skills.standing_kicks, 0.2)


def _without_forward_trim(config: WalkConfig) -> WalkConfig:
    """Reflexes learn to cancel the integrator on speed, so a long sprint winds it up to strides
    that they have never practised. Calibration makes up for its absence."""
    count = len(config.schedule.speeds)
    return config.with_columns(**{name: (gain,) * count for name, gain in _TRIM_GAINS.items()})


def _stride_round(config: WalkConfig) -> Round:
    """Only the top speed's parameters move, since the kicks rest on the slow ones."""
    limits, known = config.limits, config.schedule.speeds
    slow = min(limits.agile_speed, limits.forward / 2)
    top = known[-1] if known[-1] > 1.5 * slow else limits.forward
    speeds = (*(speed for speed in known if speed < slow), slow, top)
    return Round(
        tasks={"ramp": _RAMP},
        search=_STRIDE_SEARCH,
        speeds=speeds,
        tuned_speeds=(top,),
        keeps_speed=0.85,
    )


def _learning_round(lesson: Lesson, seed: int) -> Round:
    return Round(tasks=_TASKS, learn=lesson, search=reseeded(_LEARNING_SEARCH, seed))
