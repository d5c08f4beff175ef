"""Stage: judge a profile's kicks, get-ups and play on the real server."""

from pitchfit import files
from pitchfit.agent.soccer.config import PlayFile
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance
from pitchfit.evaluation.play.validation import PlayValidation, validate
from pitchfit.gait.config import WalkFile
from pitchfit.platforms import platform_of
from pitchfit.report.play import play_section
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("validate_play", PlayValidation)
    ball, walk, play = sources = [profile.models / f"{n}.json" for n in ("ball", "walk", "play")]
    kit = Kit(BallReport.load(ball).config(), WalkFile.load(walk).walk, PlayFile.load(play).play)
    with platform_of(kit.walk).ground(kit, field=settings.field) as ground:
        report = validate(ground, kit, settings)
    provenance = Provenance(
        inputs={source.name: files.sha256(source) for source in sources},
        parameters=settings.model_dump(mode="json"),
    )
    report.model_copy(update={"provenance": provenance}).save(profile.reports / "play_report.json")
    server = "a server with the twin's physics" if kit.walk.twin else "the real server"
    publish(profile, "play", report.metrics, [play_section(report, server)], sources)


if __name__ == "__main__":
    run(stage)
