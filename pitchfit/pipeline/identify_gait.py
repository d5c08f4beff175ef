"""Stage: identify the gaits in a profile's tables."""

import json

from pitchfit import files
from pitchfit.gait.identification import GaitSettings, identify_gait
from pitchfit.logs import load_tables
from pitchfit.pipeline.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("gait", GaitSettings)
    report = identify_gait(load_tables(profile.tables), settings)
    # Written even with no walks, so that a project of ball logs alone still runs.
    report.save(profile.models / "gait.json")
    metrics = json.dumps(report.metrics(), indent=2)
    files.write_text(profile.reports / "gait.metrics.json", metrics + "\n")


if __name__ == "__main__":
    run(stage)
