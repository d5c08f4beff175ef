"""The resting point on rcsssmj: `python experiments/ball/on_rcsssmj.py FOLDER [CASE]...`.

`samples` fits ball_a and judges on ball_b. `stock` and `changed` record 60 launches in all
directions to fit, and 60 others to judge on, into FOLDER unless they are there. Each is fitted
with five seeds. It exits non-zero if a target is missed.
"""

import sys
from pathlib import Path

import numpy as np

from pitchfit import Ball, read_log
from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import REST, Episode
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.holdout import ball_metrics, try_on
from pitchfit.ball.fit.ladder import fit_ball
from pitchfit.ball.settings import BallSettings
from pitchfit.recording.session import Plan, record_launches
from pitchfit.servers.rcsssmj.launch import STOCK_PROGRAM, local_server

HERE = Path(__file__).absolute().parent
SAMPLES = HERE.parents[1] / "data/raw/rcsssmj-t1"
PROGRAMS = {"stock": STOCK_PROGRAM, "changed": (sys.executable, str(HERE / "changed_server.py"))}
SEEDS = {"stock": 1, "changed": 2}
WITH_ROTATION, FROM_POSITIONS, SEEDS_APART = 0.015, 0.18, 1.2


def recorded(folder: Path, case: str, plan: Plan) -> Path:
    if not (path := folder / f"{case}_{plan.seed}.log.xz").exists():
        with local_server(program=PROGRAMS[case]) as server:
            record_launches(path, plan, (server.host, server.monitor_port))
    return path


def after_one_second(config: BallConfig, episodes: list[Episode]) -> float:
    misses = []
    for each in episodes:
        seen = each.t < each.t[0] + 1.001
        if each.stretch.ends == REST and not seen.all():
            rest = Ball.from_frames(config, each.t[seen], each.positions[seen]).rest()
            misses.append(rest - (each.positions[-1] if each.rest is None else each.rest))
    return float(np.linalg.norm(misses, axis=1).mean())


def judge(folder: Path, case: str) -> bool:
    paths = (
        [recorded(folder, case, plan) for plan in (Plan(60, seed=SEEDS[case] + n) for n in (0, 10))]
        if case in PROGRAMS
        else [SAMPLES / "ball_a.log.xz", SAMPLES / "ball_b.log.xz"]
    )
    log, held_out = read_log(paths[0]), find_episodes(read_log(paths[1]), BallSettings()).episodes
    rows = []
    for seed in range(5):
        report = fit_ball([log], BallSettings(models=("pyramid",), seed=seed)).report
        metrics = ball_metrics(report, try_on(report, held_out))
        turning, plain = (
            metrics["ball_error_rest_from_launch"],
            after_one_second(report.config(), held_out),
        )
        rows.append((turning, plain))
        print(
            f"{case}, seed {seed}: {1000 * rows[-1][0]:.1f} mm from a launch with rotation, "
            f"{1000 * plain:.0f} mm from a second of positions; "
            f"the radius holds {metrics['ball_radius_coverage']:.1%}",
            flush=True,
        )
    least, most = np.min(rows, axis=0), np.max(rows, axis=0)
    return most[0] <= min(WITH_ROTATION, SEEDS_APART * least[0]) and most[1] <= FROM_POSITIONS


if __name__ == "__main__":
    cases = sys.argv[2:] or ["samples", *PROGRAMS]
    if len(sys.argv) < 2 or not set(cases) <= {"samples", *PROGRAMS}:
        sys.exit(__doc__)
    verdicts = [judge(Path(sys.argv[1]), case) for case in cases]
    sys.exit(not all(verdicts))
