"""How often 95 % intervals and radii hold: `python experiments/ball/intervals.py [SETS [SEED]]`.

Each data set has its own physics and 20 launches. Launches differ by 2 % in every quantity, and
positions carry noise of 1 mm that is correlated from frame to frame. Radii are tried on 20 further
launches. It exits non-zero if any coverage is outside 90-99 %.
"""

import sys
from collections import defaultdict

import numpy as np
from scipy.signal import lfilter

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.holdout import try_on
from pitchfit.ball.evaluate.scoring import HORIZONS
from pitchfit.ball.fit.ladder import fit_ball
from pitchfit.ball.prediction import Ball
from pitchfit.ball.settings import BallSettings
from pitchfit.logs.log import Log, table

LAUNCHES, SPREAD, NOISE, CORRELATION = 20, 0.02, 0.001, 0.8
TIMES = np.arange(0, 14, 0.04)
RANGES = {
    "alpha_flying": (0.2, 0.7),
    "alpha_rolling": (0.7, 1.4),
    "e_n": (0.55, 0.75),
    "e_t": (0.65, 0.9),
    "e_n_growth": (0.96, 1.03),
}
FIXED = {"gravity": 9.81, "rest_height": 0.05, "min_bounce_speed": 0.6, "max_bounces": 100}


def simulated_log(truth: dict[str, float], random: np.random.Generator) -> Log:
    paths = []
    for launch in range(LAUNCHES):
        own = {name: value * random.normal(1, SPREAD) for name, value in truth.items()}
        heading, speed = random.uniform(-np.pi, np.pi), random.uniform(1.5, 6)
        velocity = (
            speed * np.cos(heading),
            speed * np.sin(heading),
            launch % 2 * random.uniform(3, 6),
        )
        ball = Ball.moving(BallConfig(model="paper", values=own | FIXED), (0, 0, 0.05), velocity)
        white = random.normal(0, NOISE * np.sqrt(1 - CORRELATION**2), (len(TIMES) + 50, 3))
        paths.append(ball.path(TIMES) + lfilter([1], [1, -CORRELATION], white, axis=0)[50:])
    columns = dict(zip("xyz", np.concatenate(paths).T, strict=True))
    columns |= {"t": np.tile(TIMES, LAUNCHES), "run": np.repeat(np.arange(LAUNCHES), len(TIMES))}
    return Log("simulated", "", "tracks", ball=table("ball", columns))


def one_set(seed: list[int]) -> dict[str, float]:
    random = np.random.default_rng(seed)
    truth = {name: random.uniform(*ends) for name, ends in RANGES.items()}
    settings = BallSettings(models=("paper",))
    report = fit_ball([simulated_log(truth, random)], settings).report
    held = {}
    estimates = {"measured": report.measured, "model's": report.models["paper"].parameters}
    for kind, each in estimates.items():
        for name, value in truth.items():
            low, high = each[name].low, each[name].high
            held[f"{kind} {name}"] = float(low is not None and low <= value <= high)
    trial = try_on(report, find_episodes(simulated_log(truth, random), settings).episodes)
    radius = report.config().radius_from_positions
    for n, horizon in enumerate(HORIZONS):
        shares = trial.shares("paper")[0, trial.cases.reached[:, n], n]
        if len(shares):
            held[f"radius {horizon}"] = float((shares <= getattr(radius, horizon)).mean())
    return held


def main(sets: int = 200, seed: int = 1) -> bool:
    found = defaultdict(list)
    for number in range(sets):
        for name, held in one_set([seed, number]).items():
            found[name].append(held)
    for name, each in found.items():
        print(f"{name:26} {100 * np.mean(each):5.1f} % of {len(each)} sets")
    return all(0.9 <= np.mean(each) <= 0.99 for each in found.values())


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(word.isdigit() for word in sys.argv[1:]):
        sys.exit(__doc__)
    sys.exit(not main(*map(int, sys.argv[1:])))
