"""Calibrate the USARSim stand-in through its socket, for many hidden settings.

Run `python benchmarks/usarsim.py`. It exits non-zero if a value is over 5 % off, or if a rolling
ball is repositioned.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from pitchfit.logs import read_log
from pitchfit.recording.session import Plan, record_launches
from pitchfit.usarsim.calibration import calibrate
from pitchfit.usarsim.ini import UNITS_PER_METRE, BallSection
from pitchfit.usarsim.stand_in import HOST, StandInServer
from pitchfit.usarsim.stand_in_ball import StandInSettings
from pitchfit.usarsim.timers import TimerSettings
from pitchfit.usarsim.trial import RemoteKickTrial, try_calibration

SETTINGS, KICKS, FRESH_KICKS = 30, 18, 5


def trial_of(seed: int, folder: Path) -> tuple[RemoteKickTrial, list[bool]]:
    """The trial, and whether each interval holds its true value."""
    random = np.random.default_rng(seed)
    drag = np.exp(random.uniform(np.log(0.2), np.log(3)))
    truth = StandInSettings(drag=drag, kick_speeds=random.uniform((0.5, 1.2, 2.5), (1.2, 2.5, 5)))
    path = folder / "kicks.log"
    with StandInServer(truth, BallSection(), lockstep=True).running() as port:
        record_launches(path, Plan(KICKS, seed), (HOST, port))
    found = calibrate([read_log(path)], BallSection(), UNITS_PER_METRE, TimerSettings())
    pairs = zip(found.measurements().values(), (drag, *truth.kick_speeds), strict=True)
    covered = [estimate.low <= value <= estimate.high for estimate, value in pairs]
    return try_calibration(found, truth, FRESH_KICKS, seed), covered


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trials, covered = zip(*(trial_of(s, Path(folder)) for s in range(SETTINGS)), strict=True)
    errors = np.array([(trial.drag_error, trial.kick_speed_error) for trial in trials], float)
    for name, column in zip(("drag", "worst kick speed"), errors.T, strict=True):
        print(f"{name}: median error {np.median(column):.2%}, largest {column.max():.2%}")
    print(f"intervals that hold the truth: {np.mean(covered):.0%}")
    for name in ("before", "calibrated"):
        verdicts = [getattr(trial, name) for trial in trials]
        taken = sum(verdict.taken_rolling for verdict in verdicts)
        print(
            f"{name}: {taken} of {SETTINGS * FRESH_KICKS} taken while rolling, "
            f"at most {1000 * max(v.most_travel_left for v in verdicts):.1f} mm left, "
            f"mean wait {np.mean([v.mean_wait for v in verdicts]):.2f} s"
        )
    sys.exit(0 if errors.max() <= 0.05 and not taken else 1)


if __name__ == "__main__":
    main()
