"""The hexapod against its targets: `python experiments/hexapod/targets.py [gait|identification]`.

It exits non-zero if one is missed.
"""

import json
import sys
from pathlib import Path

import numpy as np

from pitchfit.hexapod.identification.identify import identify
from pitchfit.hexapod.setup import DRIVES, Setup
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.table import LoggedRun
from pitchfit.hexapod.tuning import Floors, TunedHexapod
from pitchfit.hexapod.validation import trial_metrics, validate

FLOORS, LOGS, SECONDS = 60, 16, 10
HIDDEN = np.array([(0.6, 3.0), (0.15, 0.8), (1000, 5000), (3000, 9000)])
TOLERANCES = np.array([0.02, 0.02, 0.1, 0.1])
RECORDINGS = [(500, 0.002, 0.01), (100, 0.001, 0.005)]
"""Rows a second, and noise in metres and radians."""


def gait() -> bool:
    tuned = TunedHexapod.load(Path(__file__).parents[2] / "models/hexapod/tuned_hexapod.json")
    figures = trial_metrics(validate(Setup(config=tuned.config), Setup(), Floors(), FLOORS))
    print(json.dumps(figures, indent=2))
    return figures["hexapod_speed_ratio"] >= 5 and figures["hexapod_drift"] < 10


def identification() -> bool:
    errors, covered = [], []
    for seed in range(LOGS):
        truth = np.random.default_rng([1, seed]).uniform(*HIDDEN.T)
        setup = Setup(floor=Floors().draw(seed)).changed(dict(zip(DRIVES, truth, strict=True)))
        recording = RECORDINGS[seed % len(RECORDINGS)]
        found = identify(
            LoggedRun("", "", simulate(setup, SECONDS).logged(*recording, seed)), Setup()
        )
        value, low, high = np.array(
            [(e.value, e.low, e.high) for e in found.drives.values()], float
        ).T
        errors.append(np.abs(value / truth - 1))
        covered.append((low <= truth) & (truth <= high))
        print(truth.round(2), recording, "errors, %:", (100 * errors[-1]).round(2), flush=True)
    print(f"worst error of {', '.join(DRIVES)}, %:", (100 * np.max(errors, axis=0)).round(3))
    print(f"intervals that hold the truth: {np.sum(covered)} of {np.size(covered)}")
    return bool((np.array(errors) <= TOLERANCES).all())


if __name__ == "__main__":
    np.set_printoptions(suppress=True)
    studies = {"gait": gait, "identification": identification}
    if not set(sys.argv[1:]) <= set(studies):
        sys.exit(__doc__)
    met = [studies[name]() for name in sys.argv[1:] or studies]
    sys.exit(not all(met))
