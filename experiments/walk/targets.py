"""A committed walk against its targets: `python experiments/walk/targets.py PROFILE [SEED]`.

It is calibrated, and then makes 20 runs of each kind from varied starts on the real server.
"""

import json
import sys
from pathlib import Path

from pitchfit.gait.config import WalkFile
from pitchfit.tuning.walk.calibration import CalibrationSettings, calibrate
from pitchfit.tuning.walk.validation import ValidationSettings, validate

RUNS = 20


def main(profile: str, seed: str = "1") -> None:
    tuned = WalkFile.load(Path(__file__).parents[2] / "models" / profile / "tuned_walk.json")
    walk = WalkFile(walk=calibrate(tuned.walk, CalibrationSettings()))
    settings = ValidationSettings(
        sprints=RUNS, command_runs=RUNS, tracking_runs=RUNS, push_runs=RUNS, seed=int(seed)
    )
    print(json.dumps(validate(walk, profile, settings).metrics, indent=2))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
