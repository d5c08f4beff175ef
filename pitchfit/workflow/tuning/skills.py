"""Tuning skills with checkpoints and MLflow, for the stage and for `pitchfit tune-skills`."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pitchfit import files
from pitchfit.ball.config import BallConfig
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.play.calibration import CalibrationSettings, calibrate
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Skills, SkillsFile
from pitchfit.platforms import platform_of
from pitchfit.tuning.play.drills import DRILLS
from pitchfit.tuning.play.rounds import SkillSettings, objective_of, tune_skill
from pitchfit.tuning.walk.rounds import summarise
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workers import Workers
from pitchfit.workflow.tuning.driver import tracked_tuning

DRILL_CALIBRATION = CalibrationSettings(approaches=24, powers=3)


@dataclass(frozen=True)
class Sources:
    walk: Path
    ball: Path
    skills: Path | None
    """Without them, tuning starts from rough sketches."""


def tune_skills(
    sources: Sources,
    settings: SkillSettings,
    run: Workers,
    *,
    out: Path,
    checkpoints: Path,
    experiment: str,
    say: Callable[[str], None],
) -> SkillsFile:
    """Run each round, and write `out`. An interrupted tuning goes on in the same MLflow run."""
    walk, ball = load_start(sources.walk).walk, BallReport.load(sources.ball).config()
    robot = walk.robot
    sketch = platform_of(walk).untuned_skills
    start = SkillsFile.load(sources.skills) if sources.skills else SkillsFile(skills=sketch(walk))
    if odd := start.skills.odd_joints(robot):
        raise PitchfitError(
            f"{sources.skills}: these skills are not for a {robot.name}; "
            f"they differ in {', '.join(odd)}"
        )
    for each in settings.rounds.values():
        objective_of(each.skill, walk, start.skills, ball)
    paths = [path for path in (sources.walk, sources.ball, sources.skills) if path]
    provenance = Provenance(
        inputs={path.name: files.sha256(path) for path in paths},
        parameters=settings.model_dump(mode="json"),
    )
    skills, rounds = start.skills, list(start.rounds)
    with tracked_tuning(
        experiment,
        "tune skills",
        {"robot": robot.name, "tune_skills": provenance.parameters},
        checkpoints=checkpoints,
        identity=provenance.model_dump_json(),
        say=say,
        apart=True,
    ) as tuning:
        for number, (name, each) in enumerate(settings.rounds.items()):
            report = tuning.round(name, each.search.generations)
            checkpoint = checkpoints / f"{number}.json"
            if each.skill in DRILLS:
                skills = _calibrated(walk, skills, ball, checkpoints)
            skills, tuned = tune_skill(each, walk, skills, ball, run, checkpoint, report)
            tuning.confirmed(tuned)
            rounds.append(summarise(name, tuned))
        result = SkillsFile(skills=skills, rounds=tuple(rounds), provenance=provenance)
        tuning.keep(result, out)
    return result


def _calibrated(walk: WalkConfig, skills: Skills, ball: BallConfig, checkpoints: Path) -> Skills:
    """Drills aim their kicks. A measurement may not repeat, so a resumed round takes the same."""
    if all(kick.spread for kick in skills.all_kicks.values()):
        return skills
    identity = walk.model_dump_json() + skills.model_dump_json() + ball.model_dump_json()
    kept = checkpoints / f"calibrated-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        SkillsFile(skills=calibrate(walk, skills, ball, DRILL_CALIBRATION)).save(kept)
    return SkillsFile.load(kept).skills
