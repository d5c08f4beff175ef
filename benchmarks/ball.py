"""The ball's speed: `python benchmarks/ball.py [tracker|export|fit|scaling]...`."""

import lzma
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport
from pitchfit.ball.state import FOREVER
from pitchfit.ball.tracker import BallTracker
from pitchfit.export.code import python_file

ROOT = Path(__file__).parents[1]
LOGS = {
    "simspark": ROOT / "data/raw/simspark-nao/ball_a.stream.log.xz",
    "rcsssmj": ROOT / "data/raw/rcsssmj-t1/ball_a.log.xz",
}


def numpy_loop(position: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """FC Portugal's published rule: steps of 0.02 s, until the ball stops or 6 s have passed."""
    for _ in range(300):
        acceleration = -velocity * (1 + 0.01 * np.abs(velocity))
        position = position + 0.02 * velocity + 0.0002 * acceleration
        velocity = velocity + 0.02 * acceleration
        if np.abs(velocity).max() < 0.005:
            break
    return position


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def tracker() -> None:
    """Kicks of 2 to 8 m/s, each seen 40 times. Both sides run on each sighting in turn."""
    for server in LOGS:
        config = BallReport.load(ROOT / f"tests/data/{server}.ball.json").config()
        random, rows = np.random.default_rng(0), []
        for kick, speed in enumerate(np.linspace(2, 8, 13)):
            velocity = speed * np.cos(kick), speed * np.sin(kick), kick % 2 * 3.0
            truth, own = (
                Ball.moving(config, (0, 0, config.rest_height), velocity),
                BallTracker(config),
            )

            def cycle(t: float, seen: np.ndarray, own: BallTracker = own) -> np.ndarray:
                return own.update(t, seen, 0.02**2).rest()

            for t in np.arange(40) * 0.06:
                now = truth.after(t)
                ours = cpu_seconds(cycle, t, now.position + random.normal(0, 0.02, 3))
                rows.append((ours, cpu_seconds(numpy_loop, now.position[:2], now.velocity[:2])))
        ours, theirs = 1000 * np.mean(rows[40:], axis=0)  # the first kick loads the kernels
        print(f"{server}: update and rest {ours:.2f} ms, NumPy loop {theirs:.2f} ms", end="")
        print(f"; ratio {ours / theirs:.2f} (targets: under 1 ms, and at most 1)")


def export() -> None:
    """The Python file's `rest()` against taking every step, for balls of 1 to 9 m/s."""
    for server in LOGS:
        config = BallReport.load(ROOT / f"tests/data/{server}.ball.json").config()
        exec(python_file(config), exported := {})
        place, random = (0, 0, config.floor + config.rest_height), np.random.default_rng(0)
        for kind, lift, share in (("rolling", 0, 1), ("sliding", 0, 0), ("chipped", 3, 0)):
            rows = []
            for speed, bearing in random.uniform((1, -np.pi), (9, np.pi), (30, 2)).tolist():
                x, y = speed * math.cos(bearing), speed * math.sin(bearing)
                start = (
                    place,
                    (x, y, lift),
                    (-share * y / config.radius, share * x / config.radius, 0),
                )
                ball = exported["Ball"](*start)
                miss = math.dist(ball.rest(), Ball.moving(config, *start).rest())
                rows.append((cpu_seconds(ball.rest), cpu_seconds(ball.at, FOREVER), miss))
            ours, stepped, _ = 1000 * np.mean(rows, axis=0)
            print(
                f"{server}, {kind}: {ours:.2f} ms, {ours / stepped:.2f} of every step's time; at "
                f"most {1000 * np.max(rows, axis=0)[2]:.1f} mm off (targets: 3 ms and 5 mm)"
            )


def fit_seconds(log: Path) -> float:
    with tempfile.TemporaryDirectory() as out:
        start = time.monotonic()
        command = [sys.executable, "-m", "pitchfit", "fit", str(log), "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        return time.monotonic() - start


def fit() -> None:
    for server, log in LOGS.items():
        print(f"{server}: 60 launches, the whole ladder: {fit_seconds(log):.1f} s (target 30)")


def scaling() -> None:
    with tempfile.TemporaryDirectory() as folder:
        once, tenfold = Path(folder, "once.log"), Path(folder, "tenfold.log")
        once.write_bytes(lzma.decompress(LOGS["simspark"].read_bytes()))
        tenfold.write_bytes(10 * once.read_bytes())
        usual, large = fit_seconds(once), fit_seconds(tenfold)
    print(f"60 launches {usual:.1f} s, 600 {large:.1f} s; ratio {large / usual:.1f} (target 10)")


if __name__ == "__main__":
    parts = {"tracker": tracker, "export": export, "fit": fit, "scaling": scaling}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
