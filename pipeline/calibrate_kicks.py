"""Stage: measure each kick's launches and spread, and join them with the tactics."""

from pitchfit import files
from pitchfit.agent.soccer.config import PlayFile, Tactics
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance, parse
from pitchfit.evaluation.play.calibration import CalibrationSettings, calibrate, lost_kicks
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.workflow.stage import Profile, run, say, section


def stage(profile: Profile) -> None:
    settings, tactics = section("calibrate_kicks", CalibrationSettings), section("tactics", Tactics)
    walk, tuned, ball = sources = [
        profile.models / f"{name}.json" for name in ("walk", "refined_skills", "ball")
    ]
    skills = calibrate(
        WalkFile.load(walk).walk,
        SkillsFile.load(tuned).skills,
        BallReport.load(ball).config(),
        settings,
    )
    for warning in lost_kicks(skills):
        say(f"warning: {warning}")
    provenance = Provenance(
        inputs={source.name: files.sha256(source) for source in sources},
        parameters=settings.model_dump(mode="json"),
    )
    content = {"play": {"skills": skills, "tactics": tactics}, "provenance": provenance}
    parse(PlayFile, content, f"{tuned}, on this walk").save(profile.models / "play.json")


if __name__ == "__main__":
    run(stage)
