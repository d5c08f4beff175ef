"""A walk against its targets: `python experiments/walk/targets.py PROFILE_OR_FILE [SEED]`.

It is calibrated, and then runs from varied starts on the real server, where one action in twenty
misses its cycle.
"""

import json
import sys
from pathlib import Path

from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.evaluation.walk.validation import ValidationSettings, validate
from pitchfit.gait.config import WalkFile

RUNS = {"sprints": 20, "command_runs": 50, "tracking_runs": 10, "push_runs": 20, "limit_runs": 3}


def main(name: str, seed: str = "1") -> None:
    committed = Path(__file__).parents[2] / "models" / name / "tuned_walk.json"
    tuned = WalkFile.load(Path(name) if name.endswith(".json") else committed)
    walk = WalkFile(walk=calibrate(tuned.walk, CalibrationSettings()))
    settings = ValidationSettings(**RUNS, missed=0.05, seed=int(seed))
    print(json.dumps(validate(walk, name, settings).metrics, indent=2))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
