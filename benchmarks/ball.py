"""The ball's speed: `python benchmarks/ball.py [tracker|export|fit|scaling|predict]...`.

`predict` compares with the checkout of 07fe57a that PITCHFIT_RELEASE names.
"""

import lzma
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.cases import Framing, cases_of
from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.ball.state import FOREVER
from pitchfit.ball.tracker import BallTracker
from pitchfit.export.code import python_file
from pitchfit.logs import read_log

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


def predict_seconds(package: Path, config: Path, rows: np.ndarray) -> float:
    """The CPU time of the command, for rows of episode, t, x, y, z and any quaternion."""
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join(["episode", "t", "x", "y", "z", "qw", "qx", "qy", "qz"][: rows.shape[1]])
        np.savetxt(Path(folder, "tracks.csv"), rows, "%.7g", ",", header=header, comments="")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "pitchfit", "predict", str(config), "tracks.csv"]
        environment = os.environ | {"PYTHONPATH": str(package)}
        subprocess.run(command, check=True, capture_output=True, cwd=folder, env=environment)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def predict(count: int = 10_000, few: int = 300) -> None:
    """Three frames each, from all along the sample launches. The release's time is extrapolated."""
    if not (release := os.environ.get("PITCHFIT_RELEASE")):
        print("predict is skipped: set PITCHFIT_RELEASE to a checkout of 07fe57a")
        return
    for server, log in LOGS.items():
        episodes = find_episodes(read_log(log), BallSettings()).episodes
        windows = cases_of(episodes, Framing(3, 0.0, True), [1.0], starts=30).windows
        windows = windows[np.random.default_rng(0).integers(len(windows), size=count)]
        numbers = np.arange(count)[:, None].repeat(3, axis=1)
        table = np.dstack([numbers, windows.times, windows.positions, windows.orientations])
        config = ROOT / f"tests/data/{server}.ball.json"
        for kind, width in (("positions", 5), ("with rotation", 9)):
            rows = table.reshape(-1, 9)[:, :width]
            for package in (ROOT, Path(release)) * (width == 5):  # to compile the kernels
                predict_seconds(package, config, rows[:3])
            start, some = (predict_seconds(Path(release), config, rows[: 3 * n]) for n in (1, few))
            theirs, ours = (
                start + (some - start) * count / few,
                predict_seconds(ROOT, config, rows),
            )
            print(
                f"{server}, {kind}: {ours:.1f} CPU s, and the release {theirs:.0f}; "
                f"{theirs / ours:.1f} times as fast (target 10)",
                flush=True,
            )


if __name__ == "__main__":
    parts = {
        "tracker": tracker,
        "export": export,
        "fit": fit,
        "scaling": scaling,
        "predict": predict,
    }
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
