"""Stage: judge a profile's walk through `pitchfit agent` on the real server."""

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.evaluation.walk.validation import ValidationSettings, validate
from pitchfit.gait.config import WalkFile, adaptations
from pitchfit.report.walk import walk_section
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("validate_walk", ValidationSettings)
    source = profile.models / "walk.json"
    report = validate(walk := WalkFile.load(source), profile.name, settings)
    provenance = Provenance(
        inputs={source.name: files.sha256(source)}, parameters=settings.model_dump(mode="json")
    )
    report.model_copy(update={"provenance": provenance}).save(profile.reports / "walk_report.json")
    metrics = report.metrics | {"walk_adapted": float(adaptations(walk.rounds) > 0)}
    server = "a server with the twin's physics" if walk.walk.twin else "the real server"
    publish(profile, "walk", metrics, [walk_section(report, server)], [source])


if __name__ == "__main__":
    run(stage)
