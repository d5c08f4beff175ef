"""Does a part of the gait make the NAO faster? `python experiments/simspark/ablation.py NAME`

heel-toe  heel strike and toe off, against a foot that is kept flat
swing     the joint-space swing, against a Cartesian one

Each arm is tuned from the hand-set walk, once for each seed, on equal budgets. Both experiments
share the whole gait's arm. Run it again after an interruption to resume.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy import stats

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, WalkFile
from pitchfit.platforms.simspark.untuned import untuned_walk
from pitchfit.platforms.simspark.walking import measure
from pitchfit.servers.simspark.launch import require_program
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.objective import best_held_speed
from pitchfit.tuning.walk.rounds import Round, TuneSettings
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import in_process
from pitchfit.workflow.tracking import store_folder
from pitchfit.workflow.tuning.walk import tune_walk

SEEDS, GENERATIONS, POPULATION, FRESH_RAMPS = range(1, 6), 12, 10, 5
RAMP, LIMITS = Task(kind="ramp", seconds=4.5), Limits(forward=1.4)
START = {"acceleration": 1.0, "heel_strike": 0.1, "toe_off": 0.2}
FIXED = {
    "whole": {},
    "flat": {"heel_strike": 0.0, "toe_off": 0.0, "lift_pitch": 0.0},
    "cartesian": {"cartesian_swing": 1.0},
}
RIVALS = {"heel-toe": "flat", "swing": "cartesian"}


def tuned_speed(arm: str, seed: int) -> float:
    """The best speed held on fresh ramps, by the server's own poses."""
    folder = store_folder() / "ablation" / f"{arm}-{seed}"
    search = Search(
        generations=GENERATIONS, population=POPULATION, seeds=1, confirm_seeds=3, seed=seed
    )
    settings = TuneSettings(
        bounds={name: (value, value) for name, value in FIXED[arm].items()},
        rounds={arm: Round(tasks={"ramp": RAMP}, search=search, limits=LIMITS, start=START)},
    )
    walk = tune_walk(
        WalkFile(walk=untuned_walk()),
        {},
        settings,
        in_process,
        out=folder / "walk.json",
        checkpoints=folder,
        experiment="simspark-ablation",
        say=lambda line: print(f"seed {seed}, {line}", file=sys.stderr),
    ).walk
    ramps = [measure(walk, RAMP.episode(LIMITS, number)) for number in range(FRESH_RAMPS)]
    return round(float(np.mean([best_held_speed(trace) for trace in ramps])), 3)


def main(name: str) -> None:
    require_program()
    speeds = {arm: [tuned_speed(arm, seed) for seed in SEEDS] for arm in ("whole", RIVALS[name])}
    result: dict[str, object] = {"episodes": GENERATIONS * POPULATION}
    for arm, each in speeds.items():
        interval = stats.ttest_1samp(each, 0).confidence_interval()
        result[arm] = {"speeds": each, **summary(np.mean(each), interval)}
    whole, rival = speeds.values()
    welch = stats.ttest_ind(whole, rival, equal_var=False).confidence_interval()
    result["gain"] = summary(np.mean(whole) - np.mean(rival), welch)
    text = json.dumps(result, indent=2)
    files.write_text(Path(__file__).with_name(f"{name}.json"), text + "\n")
    print(text)


def summary(mean: float, interval: tuple[float, float]) -> dict[str, float]:
    """With its 95 % interval, in m/s."""
    return dict(zip(("mean", "low", "high"), np.round([mean, *interval], 3).tolist(), strict=True))


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in RIVALS:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except PitchfitError as error:
        sys.exit(f"error: {error}")
