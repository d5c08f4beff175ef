"""Stage: judge a profile's walk through `pitchfit agent` on the real server."""

import json

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.gait.config import WalkFile
from pitchfit.pipeline.stage import Profile, run, section
from pitchfit.tuning.walk.validation import ValidationSettings, validate


def stage(profile: Profile) -> None:
    settings = section("validate_walk", ValidationSettings)
    source = profile.models / "walk.json"
    report = validate(WalkFile.load(source), profile.name, settings)
    provenance = Provenance(
        inputs={source.name: files.sha256(source)}, parameters=settings.model_dump(mode="json")
    )
    report.model_copy(update={"provenance": provenance}).save(profile.reports / "walk_report.json")
    metrics = json.dumps(report.metrics, indent=2)
    files.write_text(profile.reports / "walk.metrics.json", metrics + "\n")


if __name__ == "__main__":
    run(stage)
