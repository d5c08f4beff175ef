"""From a config and logs to a config for the server of those logs."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.play import calibration as kicks
from pitchfit.evaluation.play import validation as play
from pitchfit.evaluation.walk import validation as walks
from pitchfit.gait.config import WalkConfig, WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.logs.formats.agent_motion import read_motions
from pitchfit.platforms import platform_of
from pitchfit.platforms.record import Where
from pitchfit.report.page import render
from pitchfit.report.parts import Notice, Section
from pitchfit.report.play import play_section
from pitchfit.report.robot import robot_section
from pitchfit.report.walk import walk_section
from pitchfit.robot.identification.identify import identify_robot
from pitchfit.robot.identification.results import RobotFile
from pitchfit.tuning.budget import Budget
from pitchfit.workers import Workers
from pitchfit.workflow import gates
from pitchfit.workflow.tuning.adapting import WALK_SHARE, Adaptation
from pitchfit.workflow.tuning.driver import tracked_tuning

_VALIDATION_SECONDS = 110
_WALK_TRIALS = walks.ValidationSettings(sprints=2, command_runs=5)
_PLAY_TRIALS = play.PlayValidation(long_kicks=2, passes=(), timed_kicks=0, get_ups=6, solos=2)


@dataclass
class Adapted:
    robot: RobotFile
    config: AgentConfig
    sections: list[Section] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def adapt(
    start: AgentConfig,
    logs: Sequence[Path],
    out: Path,
    minutes: float,
    run: Workers,
    where: Where = "private",
    say: Callable[[str], None] = lambda step: None,
    on_identified: Callable[[RobotFile], None] = lambda found: None,
) -> Adapted:
    """Write `out`, and beside it its report and the robot. The same call resumes if cut short.

    It is validated at the address `where`, or else on a server that has the twin's physics.
    """
    if start.walk is None or not platform_of(start.walk).has_model:
        raise PitchfitError(f"the config of {start.profile} has no T1's or K1's walk to adapt")
    inputs = {motion.name: motion.digest for motion in read_motions(logs)}
    identity = start.model_dump_json() + "".join(sorted(inputs.values())) + repr(float(minutes))
    folder = out.with_name(f"{out.name}.checkpoints")
    checkpoints = folder / hashlib.sha256(identity.encode()).hexdigest()[:12]
    budget = Budget(
        max(60 * minutes - _VALIDATION_SECONDS, 30 * minutes), checkpoints / "spent.txt"
    )
    if (kept := checkpoints / "robot.json").exists():
        found = RobotFile.load(kept)
    else:
        (found := identify_robot(logs, start.walk.physics, say)).save(kept)
    on_identified(found)
    found.save(out.with_suffix(".robot.json"))
    result = Adapted(found, start, [robot_section(found)])
    params = {"robot": found.twin.robot, "minutes": minutes, "logs": list(inputs)}
    with tracked_tuning(
        start.profile, "adapt", params, checkpoints=checkpoints, identity="", say=say, apart=True
    ) as tuning:
        failed = ""
        if not found.twin.agrees_with(start.walk.twin) or found.changed:
            work = Adaptation(tuning, run, budget, checkpoints)
            walk = work.walk(WalkFile(walk=start.walk), found.twin, WALK_SHARE if start.play else 1)
            skilled = _play(work, start, walk.walk, result.warnings)
            made = {"adapted_from": start.provenance.model_dump(), "minutes": minutes}
            provenance = Provenance(inputs=inputs, parameters=made)
            update = {"walk": walk.walk, "play": skilled, "provenance": provenance}
            result.config = start.model_copy(update=update)
            failed = _validate(result, walk, where, say)
        elif not found.explained:
            failed = "the robot has changed in a way that the twin cannot follow"
        page = out.with_suffix(".report.html")
        files.write_text(page, render(f"pitchfit: {out.name}", result.sections))
        tuning.run.log_metrics(found.metrics | result.config.validation)
        for path in (page, kept):
            tuning.run.log_file(path)
        if failed:
            result.config.save(rejected := checkpoints / "rejected.json")
            raise PitchfitError(
                f"{out} is not written: {failed}. See {page}, and try more --minutes or further "
                f"logs; what it came to is {rejected}"
            )
        tuning.keep(result.config, out)
    shutil.rmtree(checkpoints)
    if not any(folder.iterdir()):
        folder.rmdir()
    return result


def _play(
    work: Adaptation, start: AgentConfig, walk: WalkConfig, warnings: list[str]
) -> PlayConfig | None:
    if not (start.play and start.ball):
        return None
    tuned = work.skills(SkillsFile(skills=start.play.skills), walk, start.ball)
    work.tuning.say("measuring the kicks")
    skills = kicks.calibrate(walk, tuned.skills, start.ball, kicks.CalibrationSettings(powers=3))
    warnings += (lost := kicks.lost_kicks(skills))
    if len(lost) == len(skills.all_kicks):
        warnings.append("with no kick, the new config can walk but cannot play")
        return None
    return PlayConfig(skills=skills, tactics=start.play.tactics)


def _validate(result: Adapted, walk: WalkFile, where: Where, say: Callable[[str], None]) -> str:
    """Give the result its figures and sections, and return the gates that it fails."""
    config, is_real = result.config, where != "private"
    server = "the real server" if is_real else "a server with the twin's physics"
    say(f"validating the walk on {server}")
    walked = walks.validate(walk, config.profile, _WALK_TRIALS, where)
    metrics, sections = dict(walked.metrics), [walk_section(walked, server)]
    if config.play:
        kit = Kit.of(config, config.profile)
        with platform_of(kit.walk).ground(kit, where) as ground:
            played = play.validate(ground, kit, _PLAY_TRIALS, lambda trial: say(f"trying {trial}"))
        metrics |= played.metrics
        sections.append(play_section(played, server))
        if (played.metrics["play_get_ups"] or 0) < 0.8:
            result.warnings.append("getting up often fails; more --minutes may mend it")
    verdicts = gates.judge(gates.default_gates(walked.metrics), metrics, "adapt")
    notes = [Notice(f"{each[0].upper()}{each[1:]}.") for each in result.warnings]
    result.sections = [gates.gates_section(verdicts, notes), *result.sections, *sections]
    figures = {name: x for name, x in config.validation.items() if name.startswith("ball_")}
    figures |= {name: x for name, x in (result.robot.metrics | metrics).items() if x is not None}
    figures["robot_confirmed"] = float(is_real)
    result.config = config.model_copy(update={"validation": figures})
    return gates.failures(verdicts)
