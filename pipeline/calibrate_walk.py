"""Stage: measure the map from commanded to achieved velocity on the real server."""

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.gait.config import WalkFile
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("calibrate_walk", CalibrationSettings)
    source = profile.models / "refined_walk.json"
    refined = WalkFile.load(source)
    provenance = Provenance(
        inputs={source.name: files.sha256(source)}, parameters=settings.model_dump(mode="json")
    )
    calibrated = calibrate(refined.walk, settings)
    walk = WalkFile(walk=calibrated, rounds=refined.rounds, provenance=provenance)
    walk.save(profile.models / "walk.json")


if __name__ == "__main__":
    run(stage)
