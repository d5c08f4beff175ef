"""Stage: give the tuned NAO the joints that a log shows, and confirm it if SimSpark is here."""

from pathlib import Path

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.config import PlayFile
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance, parse
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import (
    NaoReport,
    SimsparkSettings,
    calibrated,
    controller_digest,
    validate,
)
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.platforms.simspark.joints import identify_joints
from pitchfit.report.simspark import NOT_CONFIRMED, joints_section, nao_section
from pitchfit.servers.simspark.launch import find_program
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, samples, section


def stage(profile: Profile) -> None:
    settings, models = section("simspark", SimsparkSettings), profile.models
    sources = [Path(settings.agent_log)]
    sources += [models / f"{name}.json" for name in ("tuned_walk", "tuned_skills", "ball")]
    joints, tuned = identify_joints(sources[0]), WalkFile.load(sources[1])
    skills, ball = SkillsFile.load(sources[2]).skills, BallReport.load(sources[3]).config()
    walk = tuned.walk.model_copy(update={"robot": joints.applied_to(tuned.walk.robot)})
    has_server = find_program() is not None
    if has_server:
        walk, skills = calibrated(walk, skills, ball)
    provenance = Provenance(
        inputs={source.name: files.sha256(source) for source in sources},
        parameters=settings.model_dump(mode="json", exclude_unset=True),
    )
    if not any(kick.launches for kick in skills.kicks.values()):
        raise PitchfitError(f"{sources[2]}: its kicks are not calibrated, which needs SimSpark")
    content = {"skills": skills, "tactics": settings.tactics.model_dump()}
    play = parse(PlayFile, {"play": content, "provenance": provenance}, str(sources[2]))
    config = AgentConfig(profile=profile.name, ball=ball, walk=walk, play=play.play)
    kit = Kit.of(config, str(sources[2]))
    if has_server:
        report: NaoReport | None = validate(kit, settings.runs)
    else:
        report = _measured_before(models, sources[1:3]) if joints.fits(tuned.walk.robot) else None
    judged = [models / "walk.json", models / "play.json"]
    WalkFile(walk=walk, rounds=tuned.rounds, provenance=provenance).save(judged[0])
    play.save(judged[1])
    metrics = {
        "nao_confirmed": float(has_server),
        "nao_joint_delay": joints.delay,
        "nao_joint_agreement": joints.agreement[joints.delay],
        **(report or NaoReport()).metrics,
    }
    sections = [nao_section(report, has_server), joints_section(joints)]
    caveat = "" if has_server else NOT_CONFIRMED
    publish(profile, "nao", metrics, sections, judged, joints.provenance.inputs, caveat)


def _measured_before(models: Path, tuned: list[Path]) -> NaoReport | None:
    """The project's runs, or else pitchfit's own, if these very files and this code made them."""
    hashes, code = {each.name: files.sha256(each) for each in tuned}, controller_digest()
    for path in (models / "measured.json", *samples().glob("models/*/measured.json")):
        report = NaoReport.load(path) if path.exists() else NaoReport()
        if report.code == code and hashes.items() <= report.provenance.inputs.items():
            return report
    return None


if __name__ == "__main__":
    run(stage)
