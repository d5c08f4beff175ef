"""A walk against its targets: `python experiments/walk/targets.py PROFILE_OR_FILE`.

It is calibrated, and then runs from varied starts on the real server.
"""

import argparse
import json
from pathlib import Path

from pitchfit.evaluation.walk.calibration import CalibrationSettings, calibrate
from pitchfit.evaluation.walk.validation import ValidationSettings, validate
from pitchfit.gait.config import WalkFile
from pitchfit.tuning.walk.envelope import limited

RUNS = {"sprints": 20, "command_runs": 50, "tracking_runs": 10, "push_runs": 20, "limit_runs": 3}


def main(name: str, seed: int, missed: float, speed: float | None, only: str | None) -> None:
    committed = Path(__file__).parents[2] / "models" / name / "tuned_walk.json"
    tuned = WalkFile.load(Path(name) if name.endswith(".json") else committed)
    walk = calibrate(tuned.walk, CalibrationSettings())
    walk = limited(walk, forward=min(speed, walk.limits.forward)) if speed else walk
    runs = {only: RUNS[only]} if only else RUNS
    settings = ValidationSettings(**runs, missed=missed, seed=seed)
    report = validate(WalkFile(walk=walk), name, settings)
    slowest = min(filter(None, report.sprints), default=None)
    print(json.dumps(report.metrics | {"slowest_upright_sprint": slowest}, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("seed", nargs="?", type=int, default=1)
    parser.add_argument("--missed", type=float, default=0.05, help="share of late actions")
    parser.add_argument("--speed", type=float, help="a lower top speed, m/s")
    parser.add_argument("--only", choices=RUNS, help="make few runs of the other kinds")
    main(**vars(parser.parse_args()))
