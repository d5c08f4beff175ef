"""Judging the NAO on the real SimSpark, by its own senses, on seeds that tuning never draws."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import numpy as np
from pydantic import Field

from pitchfit.agent.soccer.aiming import aim, usable
from pitchfit.agent.soccer.player import Kit
from pitchfit.documents import Document, Record
from pitchfit.evaluation.play import trials
from pitchfit.evaluation.play.trials import GetUpTrial, KickTrial, RunTrial, pose_at
from pitchfit.gait.config import Velocity
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.episodes import Episode, Trace
from pitchfit.platforms.simspark.arena import on_arena
from pitchfit.platforms.simspark.ground import SimsparkGround
from pitchfit.platforms.simspark.tactics import NaoTactics
from pitchfit.platforms.simspark.walking import measure
from pitchfit.tuning.play.falls import Trip
from pitchfit.tuning.walk.tasks import Task

Trial = TypeVar("Trial")

REACH_SECONDS, HOLD_SECONDS, SCORE_WITHIN = 2.5, 24.0, 90.0
SPRINT = Task(kind="sprint", seconds=REACH_SECONDS + HOLD_SECONDS, stop_seconds=3)
COMMANDS = Task(kind="commands", seconds=24, stand_share=0.1)
JUDGED_SECONDS = 0.8
"""The end of each command, over which its velocity is measured."""
AXES = {"velocity": [0, 1], "forward": [0], "sideways": [1], "turn": [2]}


class Runs(Record):
    """How many runs of each kind."""

    sprints: int = Field(6, ge=1)
    command_runs: int = Field(2, ge=1)
    kicks: int = Field(4, ge=1)
    get_ups: int = Field(4, ge=1)
    solos: int = Field(1, ge=1)
    seed: int = Field(0, ge=0, lt=2**16)


class CommandRun(Record):
    asked: tuple[Velocity, ...]
    achieved: tuple[Velocity, ...]
    fell: bool


class SimsparkSettings(Record):
    """The `simspark` section of params.yaml."""

    agent_log: str = "data/joints/simspark-nao/walk_ut.agent.log.xz"
    runs: Runs = Runs()
    tactics: NaoTactics = NaoTactics()


class NaoReport(Document):
    kind: Literal["nao report"] = "nao report"
    sprints: tuple[float | None, ...] = ()
    """The speed over 24 s; null for a run that fell."""
    command_runs: tuple[CommandRun, ...] = ()
    kicks: tuple[KickTrial, ...] = ()
    get_ups: tuple[GetUpTrial, ...] = ()
    solos: tuple[RunTrial, ...] = ()

    @property
    def metrics(self) -> dict[str, float | None]:
        """Falls, get-ups and goals are shares of their runs."""
        speeds = [speed for speed in self.sprints if speed is not None]
        asked = np.reshape([x for run in self.command_runs for x in run.asked], (-1, 3))
        achieved = np.reshape([x for run in self.command_runs for x in run.achieved], (-1, 3))
        errors = {
            f"nao_{name}_error": _error(asked[:, axes], achieved[:, axes])
            for name, axes in AXES.items()
        }
        rises = [each.seconds for each in self.get_ups if each.seconds is not None]
        goals = [each.seconds + SETTLE_TIME for each in self.solos if each.seconds is not None]
        return {
            "nao_top_speed": _mean(speeds),
            "nao_sprint_falls": _mean([speed is None for speed in self.sprints]),
            **errors,
            "nao_command_falls": _mean([run.fell for run in self.command_runs]),
            "nao_kick_distance": _mean([each.distance for each in self.kicks]),
            "nao_kick_falls": _mean([each.fell for each in self.kicks]),
            "nao_get_ups": _mean([each.seconds is not None for each in self.get_ups]),
            "nao_get_up_seconds": _mean(rises),
            "nao_solo_goals": _mean([each.seconds is not None for each in self.solos]),
            "nao_solo_seconds": _mean(goals),
        }


def _error(asked: np.ndarray, achieved: np.ndarray) -> float | None:
    """The mean length of the error, as a share of the mean length of the command."""
    miss, size = (np.linalg.norm(each, axis=1).sum() for each in (achieved - asked, asked))
    return float(miss / size) if size else None


def _mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None


def validate(kit: Kit, runs: Runs, say: Callable[[str], None] = lambda _: None) -> NaoReport:
    def each(test: Callable[[Kit, int], Trial], kind: int, count: int) -> tuple[Trial, ...]:
        say(f"{test.__name__.replace('_', ' ')}: {count} to run")
        first = (5 * runs.seed + kind + 1) * 2**12
        return tuple(test(kit, seed) for seed in range(first, first + count))

    return NaoReport(
        sprints=each(sprint, 0, runs.sprints),
        command_runs=each(follow_commands, 1, runs.command_runs),
        kicks=each(long_kick, 2, runs.kicks),
        get_ups=each(get_up, 3, runs.get_ups),
        solos=each(solo, 4, runs.solos),
    )


def sprint(kit: Kit, seed: int) -> float | None:
    """A fall counts until the robot has stopped again."""
    episode = SPRINT.episode(kit.walk.limits, seed)
    trace, end = measure(kit.walk, episode), episode.commands[-1][0]
    return None if trace.fell else round(trace.speed_between(end - HOLD_SECONDS, end), 4)


def follow_commands(kit: Kit, seed: int) -> CommandRun:
    episode = COMMANDS.episode(kit.walk.limits, seed)
    return judge_commands(episode, measure(kit.walk, episode))


def judge_commands(episode: Episode, trace: Trace) -> CommandRun:
    """A tapered mean, since a plain one depends on where in its sway the robot is."""
    asked, achieved, window = [], [], round(JUDGED_SECONDS / trace.cycle)
    for time, velocity in episode.commands:
        end = round((time + COMMANDS.interval) / trace.cycle) - 2
        if end <= len(trace.velocities):
            mean = np.average(trace.velocities[end - window : end], 0, np.hanning(window))
            asked.append(np.round(velocity, 3).tolist())
            achieved.append(mean.round(3).tolist())
    return CommandRun(asked=tuple(asked), achieved=tuple(achieved), fell=trace.fell)


def long_kick(kit: Kit, seed: int) -> KickTrial:
    """Along the field, from 1 to 2.5 m away and from any side of the ball."""
    random, skills = np.random.default_rng(seed), kit.play.skills
    name = max(usable(skills), key=lambda name: skills.all_kicks[name].launches[-1].speed)
    direction = random.uniform(-0.6, 0.6) + math.pi * random.integers(2)
    target, around = cmath.rect(5, direction), direction + random.normal(0, 1.0)
    place = -target - cmath.rect(random.uniform(1.0, 2.5), around)
    pose = pose_at(place, around + random.normal(0, 0.5))

    def choose(seen: complex) -> tuple[str, float, float]:
        return name, aim(kit.ball, skills, name, seen, target, math.inf).direction, 1.0

    return _on_ground(kit, lambda on: trials.kick_trial(on, kit, pose, -target, target, choose))


def get_up(kit: Kit, seed: int) -> GetUpTrial:
    random = np.random.default_rng(seed)
    pose = pose_at(complex(*random.uniform(-5, 5, 2)), random.uniform(-math.pi, math.pi))

    def trip_up(ground: SimsparkGround) -> GetUpTrial:
        return trials.get_up_trial(ground, kit, pose, Trip.drawn(kit.walk, random))

    # A stumble that it walks away from without getting up was no fall.
    while not (trial := _on_ground(kit, trip_up)).lay_on and trial.seconds is not None:
        pass
    return trial


def solo(kit: Kit, seed: int) -> RunTrial:
    """It takes the kick-off, from about a metre behind the centre spot."""
    random, seconds = np.random.default_rng(seed), SCORE_WITHIN - SETTLE_TIME
    place = complex(random.uniform(-1.2, -0.6), random.uniform(-0.3, 0.3))
    pose = pose_at(place, random.uniform(-0.3, 0.3))
    return _on_ground(kit, lambda on: trials.solo_trial(on, kit, pose, 0j, seconds), "KickOff_Left")


def _on_ground(kit: Kit, trial: Callable[[SimsparkGround], Trial], mode: str = "PlayOn") -> Trial:
    return on_arena(kit.walk.robot, lambda arena: trial(SimsparkGround(arena, mode)))
