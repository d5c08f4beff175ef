"""Balls that slide and then roll: `python -m experiments.ball.real_balls [SETS [SEED]]`.

Each set has its own physics and 24 launches from the tests' integrator, which shares no code with
the library. Positions carry 1 mm of noise. Radii and resting points are tried on other launches.
It exits non-zero if a target is missed.
"""

import sys
from collections import defaultdict
from dataclasses import asdict

import numpy as np

from pitchfit import Ball
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.holdout import try_on
from pitchfit.ball.evaluate.scoring import HORIZONS
from pitchfit.ball.fit.ladder import fit_ball
from pitchfit.ball.settings import BallSettings
from pitchfit.logs.log import Log, table
from tests.made_balls import RealBall, kick, launches, tracks

LAUNCHES, NOISE, INTERVAL, SECONDS, LOOK = 24, 0.001, 0.02, 14.0, 16
RANGES = {
    "air_drag": (0.02, 0.08),
    "sliding": (2.0, 4.0),
    "rolling": (0.35, 0.7),
    "rolling_drag": (0.02, 0.06),
    "e_n": (0.55, 0.78),
    "grip": (0.4, 0.9),
}
SETTINGS = BallSettings(models=("slide_roll",))


def log_of(positions: np.ndarray) -> Log:
    rows = tracks(positions, INTERVAL).rename(columns={"episode": "run"})
    return Log("made", "", "tracks", ball=table("ball", {name: rows[name] for name in rows}))


def one_set(seed: list[int]) -> tuple[dict[str, float], dict[str, float]]:
    """What was covered, and the errors."""
    random = np.random.default_rng(seed)
    truth = RealBall(**{name: random.uniform(*ends) for name, ends in RANGES.items()})
    velocities = launches(3 * LAUNCHES, random)
    velocities[2 * LAUNCHES :] *= 0.6, 0.6, 0.0
    spins = np.repeat([0.0, 0.0, 1.0], LAUNCHES)[:, None]
    paths = kick(truth, velocities, spins, SECONDS, INTERVAL)
    fitted, others, rolls = np.split(paths + random.normal(0, NOISE, paths.shape), 3)
    report = fit_ball([log_of(fitted)], SETTINGS).report
    config = report.config()

    # A hollow ball without spin loses 0.4 of the slip that its first bounce takes.
    measured = {"e_n": truth.e_n, "e_t": 1 - 0.4 * truth.grip, "e_n_growth": 1.0, "gravity": 9.81}
    held = {}
    for kind, estimates, values in (
        ("slide_roll", report.models["slide_roll"].parameters, asdict(truth)),
        ("measured", report.measured | {"gravity": report.gravity}, measured),
    ):
        for name, value in values.items():
            low, high = estimates[name].low, estimates[name].high
            held[f"{kind} {name}"] = float(low is not None and low <= value <= high)
    trial = try_on(report, find_episodes(log_of(others), SETTINGS).episodes)
    for n, horizon in enumerate(HORIZONS):
        shares = trial.shares("slide_roll")[0, trial.cases.reached[:, n], n]
        held[f"radius {horizon}"] = np.mean(
            shares <= getattr(config.radius_from_positions, horizon)
        )

    balls = [Ball.from_frames(config, np.arange(LOOK) * INTERVAL, each[:LOOK]) for each in rolls]
    misses = np.linalg.norm([ball.rest() for ball in balls] - paths[-LAUNCHES:, -1], axis=1)
    held["radius from 0.3 s"] = np.mean(misses <= [ball.radius() for ball in balls])
    errors = {n: abs(config.values[n] / getattr(truth, n) - 1) for n in ("sliding", "rolling")}
    return held, errors | {"rest from 0.3 s, m": misses.mean()}


def main(sets: int = 100, seed: int = 1) -> bool:
    held, errors = defaultdict(list), defaultdict(list)
    for number in range(sets):
        for found, each in zip((held, errors), one_set([seed, number]), strict=True):
            for name, value in each.items():
                found[name].append(value)
    for name, each in held.items():
        print(f"{name:26} holds {100 * np.mean(each):5.1f} % of {sets} sets")
    for name, each in errors.items():
        print(f"{name:26} is off by {np.mean(each):.4f}, and by {max(each):.4f} in the worst set")
    covers = all(0.9 <= np.mean(each) <= 0.99 for each in held.values())
    return covers and all(max(each) <= 0.1 for each in errors.values())


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(word.isdigit() for word in sys.argv[1:]):
        sys.exit(__doc__)
    sys.exit(not main(*map(int, sys.argv[1:])))
