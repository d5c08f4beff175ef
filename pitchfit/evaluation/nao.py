"""The NAO's figures, which are kept for machines that have no SimSpark to measure them on."""

import ast
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

import pitchfit
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.config import BallConfig
from pitchfit.documents import Document, Record
from pitchfit.evaluation.play import calibration as kicks
from pitchfit.evaluation.play import validation as play
from pitchfit.evaluation.play.trials import GetUpTrial, KickTrial, RunTrial
from pitchfit.evaluation.play.validation import drill_metrics, mean_of
from pitchfit.evaluation.walk import calibration as velocities
from pitchfit.evaluation.walk import validation as walk
from pitchfit.evaluation.walk.validation import CommandRun
from pitchfit.gait.config import VelocityMap, WalkConfig, WalkFile, optional
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.skills.config import Skills
from pitchfit.platforms import platform_of
from pitchfit.platforms.simspark.untuned import NaoTactics
from pitchfit.tuning.play.drills import DrillTrial

AXES = {"velocity": [0, 1], "forward": [0], "sideways": [1], "turn": [2]}
MISHIT = 3.0
"""A kick that goes less far (m)."""
_CONTROLLER = (
    *("gait/*.py", "gait/controller/*.py", "gait/skills/*.py", "robot/description.py"),
    *("agent/localisation.py", "agent/simspark/*.py", "agent/soccer/*.py"),
)


class Runs(Record):
    """How many runs of each kind."""

    sprints: int = Field(6, ge=1)
    command_runs: int = Field(2, ge=1)
    kicks: int = Field(4, ge=1)
    get_ups: int = Field(4, ge=1)
    solos: int = Field(1, ge=1)
    drills: int = optional(0, ge=0)
    blocks: int = optional(0, ge=0)
    seed: int = Field(0, ge=0, lt=2**16)


class SimsparkSettings(Record):
    """The `simspark` section of params.yaml."""

    agent_log: str = "data/joints/simspark-nao/walk_ut.agent.log.xz"
    runs: Runs = Runs()
    tactics: NaoTactics = NaoTactics()


class NaoReport(Document):
    kind: Literal["nao report"] = "nao report"
    code: str | None = None
    """The `controller_digest` of the code that made these runs."""
    sprints: tuple[float | None, ...] = ()
    """The speed over 24 s; null for a run that fell."""
    command_runs: tuple[CommandRun, ...] = ()
    kicks: tuple[KickTrial, ...] = ()
    get_ups: tuple[GetUpTrial, ...] = ()
    solos: tuple[RunTrial, ...] = ()
    drills: dict[str, tuple[DrillTrial, ...]] = optional({})
    blocks: tuple[bool, ...] = optional(())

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
            "nao_top_speed": mean_of(speeds),
            "nao_sprint_falls": mean_of([speed is None for speed in self.sprints]),
            **errors,
            "nao_command_falls": mean_of([run.fell for run in self.command_runs]),
            "nao_kick_distance": mean_of([each.distance for each in self.kicks]),
            "nao_kick_falls": mean_of([each.fell for each in self.kicks]),
            "nao_kick_mishits": mean_of([each.distance < MISHIT for each in self.kicks]),
            "nao_get_ups": mean_of([each.seconds is not None for each in self.get_ups]),
            "nao_get_up_seconds": mean_of(rises),
            "nao_solo_goals": mean_of([each.seconds is not None for each in self.solos]),
            "nao_solo_seconds": mean_of(goals),
        } | drill_metrics("nao", self.drills, self.blocks, self.solos)


def _error(asked: np.ndarray, achieved: np.ndarray) -> float | None:
    """The mean length of the error, as a share of the mean length of the command."""
    miss, size = (np.linalg.norm(each, axis=1).sum() for each in (achieved - asked, asked))
    return float(miss / size) if size else None


def controller_digest() -> str:
    """A SHA-256 of the code that moves the NAO. Comments, docstrings and layout do not count."""
    package, digest = Path(pitchfit.__file__).parent, hashlib.sha256()
    for module in sorted(path for pattern in _CONTROLLER for path in package.glob(pattern)):
        # Not ast.dump, whose text differs between versions of Python.
        for node in ast.walk(tree := ast.parse(module.read_bytes())):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [each for each in body if not _is_docstring(each)]
        for node in ast.walk(tree):
            words = (getattr(node, name, "") for name in ("id", "attr", "name", "arg"))
            value = node.value if isinstance(node, ast.Constant) else ""
            digest.update(repr((type(node).__name__, *words, value)).encode())
    return digest.hexdigest()


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def calibrated(walk: WalkConfig, skills: Skills, ball: BallConfig) -> tuple[WalkConfig, Skills]:
    """Measure whichever of the two lacks its calibration, as it does after tuning."""
    if walk.velocity_map == VelocityMap():
        shares = {"forward": (0.2, 0.45, 0.6, 0.8, 1.0), "backward": (0.4, 1.0)}
        settings = velocities.CalibrationSettings(
            **shares, turn=(0.4, 1.0, -0.4, -1.0), hold_seconds=4.0, curves=True
        )
        walk = velocities.calibrate(walk, settings)
    if not all(each.launches for each in skills.kicks.values()):
        skills = kicks.calibrate(walk, skills, ball, kicks.CalibrationSettings(approaches=16))
    return walk, skills


def validate(kit: Kit, runs: Runs, say: Callable[[str], None] = lambda _: None) -> NaoReport:
    """The trials of any walk and any play."""
    say("sprints and commands")
    counts = runs.model_dump(include={"sprints", "command_runs", "seed"})
    walked = walk.validate(WalkFile(walk=kit.walk), "", walk.ValidationSettings(**counts))
    counts = runs.model_dump(include={"get_ups", "solos", "drills", "blocks", "seed"})
    settings = play.PlayValidation(long_kicks=runs.kicks, passes=(), timed_kicks=0, **counts)
    with platform_of(kit.walk).ground(kit) as ground:
        played = play.validate(ground, kit, settings, say)
    return NaoReport(
        code=controller_digest(),
        sprints=walked.sprints,
        command_runs=walked.command_runs,
        kicks=played.long_kicks,
        get_ups=played.get_ups,
        solos=played.solos,
        drills=played.drills,
        blocks=played.blocks,
    )
