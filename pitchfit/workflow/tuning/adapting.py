"""Retuning a walk, and then its skills, for a twin in a given time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.gait.config import VelocityMap, WalkConfig, WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.robot.from_model import describe_twin
from pitchfit.robot.twin import Twin
from pitchfit.tuning.budget import UNTIL_THE_TIME_IS_UP, Budget
from pitchfit.tuning.play.objective import Unreachable
from pitchfit.tuning.play.rounds import SkillRound, objective_of, tune_skill
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk import envelope
from pitchfit.tuning.walk.rounds import Round, summarise, tune_round
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers
from pitchfit.workflow.tuning.driver import Tuning

WALK_SHARE = 0.68
"""Of the time, where there are skills too."""
_MISSED = 0.03
_CALIBRATION = CalibrationSettings(forward=(0.15, 0.3, 0.5, 0.7, 0.85, 0.93, 1.0))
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
        """Slow walking, then speed, then both at once; and last the limits that it holds.

        It takes that `share` of the time that is left.
        """
        if (done := self.checkpoints / "adapted-walk.json").exists():
            return WalkFile.load(done)
        config = on_twin(start.walk, twin).model_copy(update={"velocity_map": VelocityMap()})
        rounds, left = list(start.rounds), 1.0
        for name, (part, each) in _walk_rounds(config).items():
            if name == "speed":
                brief = each.tasks["sprint"].model_copy(update={"push": 0.0})
                config = envelope.with_held_speed(config, self.run, self.tuning.say, brief, 2)
            config, tuned = tune_round(
                config,
                each,
                {},
                self.run,
                self.checkpoints / f"{name}.json",
                self.tuning.round(name, UNTIL_THE_TIME_IS_UP),
                is_out_of_time=self.budget.part(part * share / left),
            )
            left -= part * share
            self.tuning.confirmed(tuned)
            rounds.append(summarise(f"adapt_{name}", tuned))
        config = calibrate(config, _CALIBRATION, "in process")
        config = envelope.with_safe_envelope(config, self.run, self.tuning.say)
        (result := WalkFile(walk=config, rounds=tuple(rounds))).save(done)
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
            rounds.append(summarise(f"adapt_{name}", tuned))
        return SkillsFile(skills=skills, rounds=tuple(rounds))

    def _falls(self, name: str, start: SkillsFile, walk: WalkConfig, ball: BallConfig) -> float:
        problem = objective_of(name, walk, start.skills, ball).problem()
        try:
            scores = self.run(problem.objective, [(problem.start, seed) for seed in _PROBES])
        except Unreachable:
            return 1.0
        return float(np.mean([max(each["falls"], each.get("failed", 0)) for each in scores]))


def _skill_worths(start: SkillsFile) -> dict[str, float]:
    """In the order in which they are tuned: a kick depends on its approach."""
    skills = start.skills
    worths = {"roll": 0.2, "get_up_front": 1.0, "get_up_back": 1.0, "steering": 0.8}
    return worths | dict.fromkeys(skills.kicks, 1.0) | dict.fromkeys(skills.standing_kicks, 0.2)


def _walk_rounds(config: WalkConfig) -> dict[str, tuple[float, Round]]:
    """Each with its share of the walk's time. The rest is for the limits."""
    limits, slow = config.limits, 1.2 * config.limits.agile_speed
    stop = limits.forward / min(config.schedule.column("braking"))
    sprint = Task(kind="sprint", seconds=7, stop_seconds=stop, push=0.1, missed=_MISSED)
    commands = Task(kind="commands", seconds=14, stand_share=0.15, push=0.1, missed=_MISSED)
    steps = commands.model_copy(update={"speed": slow, "seconds": 10, "push": 0.17})
    top = {"forward": (0.1 * limits.forward, limits.forward)}

    def shifting(part: str, sigma: float, tasks: dict[str, Task], free: object) -> Round:
        search = Search(generations=UNTIL_THE_TIME_IS_UP, seeds=1, sigma=sigma, confirm_seeds=16)
        unequal = part == "all" and config.physics.is_one_sided
        own = {"shift": part, "free_limits": free, "unequal_legs": unequal}
        return Round.model_validate({"tasks": tasks, "search": search} | own)

    return {
        "steps": (0.2, shifting("all", 0.025, {"commands": steps}, {})),
        "speed": (0.3, shifting("fast", 0.035, {"sprint": sprint}, top)),
        "both": (0.42, shifting("all", 0.015, {"sprint": sprint, "commands": commands}, top)),
    }
