"""Stage: identify the robot of a profile's walk from its agents' logs, and store its twin."""

from pitchfit.documents import Estimate
from pitchfit.report.parts import Notice, Section
from pitchfit.report.robot import robot_section
from pitchfit.robot.identification.identify import NoAgentLog, identify_robot
from pitchfit.robot.identification.results import RobotFile
from pitchfit.robot.summary import headline
from pitchfit.robot.twin import Twin
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, say

SAMPLE = "sample.agent.log.xz"
"""pitchfit's own log, which is no evidence of the user's server."""


def stage(profile: Profile) -> None:
    known, out = (
        load_start(profile.models / "tuned_walk.json").walk.physics,
        profile.models / "robot.json",
    )
    try:
        found = _identified(profile, known)
        section = robot_section(found, "The walk and the skills are retuned on its twin.")
    except NoAgentLog as reason:
        found = RobotFile.assumed(known, Estimate(reason=str(reason)))
        notice = Notice(f"The {known.robot}'s model is assumed, not identified: {reason}.")
        section = Section("The robot", [], [notice])
    else:
        say(headline(found))
    for warning in found.warnings:
        say(f"warning: {warning}")
    found.save(out)
    publish(profile, "robot", found.metrics, [section], [out], found.provenance.inputs)


def _identified(profile: Profile, known: Twin) -> RobotFile:
    own, sample = (
        sorted(p for p in profile.raw.glob("[!.]*") if p.name != SAMPLE),
        profile.raw / SAMPLE,
    )
    try:
        return identify_robot(own, known)
    except NoAgentLog:
        if not sample.exists():
            raise
    if (found := identify_robot([sample], known)).has_changed:
        raise NoAgentLog(
            f"{SAMPLE} is of other physics than the walk or the installed server; add a log of "
            "your server, from `pitchfit record-agent`"
        )
    return found


if __name__ == "__main__":
    run(stage)
