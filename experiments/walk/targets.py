"""A walk against its targets: `python experiments/walk/targets.py PROFILE_OR_FILE [SEED]`.

It is calibrated, and then makes 20 runs of each kind from varied starts on the real server.
"""

import json
import sys
from pathlib import Path

from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.evaluation.walk.validation import ValidationSettings, validate
from pitchfit.gait.config import WalkFile

RUNS = 20


def main(name: str, seed: str = "1") -> None:
    committed = Path(__file__).parents[2] / "models" / name / "tuned_walk.json"
    tuned = WalkFile.load(Path(name) if name.endswith(".json") else committed)
    profile = f"{tuned.walk.server}-{tuned.walk.robot.name.lower()}"
    walk = WalkFile(walk=calibrate(tuned.walk, CalibrationSettings()))
    settings = ValidationSettings(
        sprints=RUNS, command_runs=RUNS, tracking_runs=RUNS, push_runs=RUNS, seed=int(seed)
    )
    print(json.dumps(validate(walk, profile, settings).metrics, indent=2))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
