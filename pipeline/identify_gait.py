"""Stage: identify the gaits in a profile's tables."""

from pitchfit.gait.identification import GaitSettings, identify_gait
from pitchfit.logs.store import load_tables
from pitchfit.report.gait import gait_section
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("gait", GaitSettings)
    logs = load_tables(profile.tables)
    report = identify_gait(logs, settings)
    # Written even with no walks, so that a project of ball logs alone still runs.
    report.save(profile.models / "gait.json")
    sections = [] if all(log.robots.empty for log in logs) else [gait_section(report)]
    publish(profile, "gait", report.metrics(), sections, [profile.models / "gait.json"])


if __name__ == "__main__":
    run(stage)
