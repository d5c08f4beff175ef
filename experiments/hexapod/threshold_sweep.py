"""How the threshold changes the default gait: `python experiments/hexapod/threshold_sweep.py`.

It writes reports/hexapod/threshold-sweep/, and logs the MLflow run `threshold-sweep`.
"""

from pathlib import Path

from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.sweep import Sweep, sweep_csv
from pitchfit.workflow.tuning.hexapod import sweep_hexapod

NAME = "threshold-sweep"
SWEEP = Sweep(parameter="drive_threshold", low=0, high=1, points=11)

if __name__ == "__main__":
    print(sweep_csv(sweep_hexapod(Setup(), SWEEP, Path("reports/hexapod", NAME), NAME)), end="")
