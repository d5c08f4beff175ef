"""Score the tracker on an agent's log, against the monitor log of the same run.

    python experiments/ball/tracking.py BALL.json AGENT.log MONITOR.log

Every model follows the same sightings in the same tracker. The published constants get whichever
jitter suits them best on these very logs; the fitted model keeps the default.
"""

import sys
from collections.abc import Sequence

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import REST, Episode
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.baselines import TITLES
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.ball.tracker import BallTracker
from pitchfit.logs import Log, read_log

JITTERS = (0.01, 0.05, 0.2)
SETTLING, SLOW = 0.3, 0.3
"""Scored are the sightings from this long after the kick, until the ball is this slow."""


def resting_errors(tracker: BallTracker, agent: Log, episodes: Sequence[Episode]) -> np.ndarray:
    """Metres between the predicted and the real resting point.

    A ball that is moved away while it still creeps is scored at its last frame.
    """
    sightings = agent.ball.merge(agent.sightings[["run", "frame", "error"]])
    spans = [(episode, *_scored_span(episode)) for episode in episodes]
    errors = []
    for row in sightings.itertuples():
        ball = tracker.update(row.t, (row.x, row.y, row.z), row.error**2 / 3)
        for episode in (each for each, first, last in spans if first <= row.game_time < last):
            left = episode.stretch.game_time + episode.stretch.duration - row.game_time
            if episode.rest is None:
                errors.append(ball.at(left) - episode.positions[-1])
            else:
                errors.append(ball.rest() - episode.rest)
    return np.linalg.norm(errors, axis=1)


def _scored_span(episode: Episode) -> tuple[float, float]:
    speeds = np.linalg.norm(np.diff(episode.positions, axis=0), axis=1) / np.diff(episode.t)
    fast_for = episode.t[np.flatnonzero(speeds > SLOW).max(initial=0)] - episode.t[0]
    return episode.stretch.game_time + SETTLING, episode.stretch.game_time + fast_for


def main(report: BallReport, agent: Log, monitor: Log) -> None:
    found = find_episodes(monitor, BallSettings()).episodes
    episodes = [episode for episode in found if episode.stretch.ends == REST]

    def errors(config: BallConfig, *jitter: float) -> np.ndarray:
        return resting_errors(BallTracker(config, *jitter), agent, episodes)

    ours = errors(report.config())
    print(f"mean error at rest, over {len(ours)} sightings of {len(episodes)} kicks")
    print(f"{report.selected + ' (fitted)':20} {ours.mean() * 1000:6.1f} mm")
    for name, title in TITLES.items():
        best = min(errors(report.config(name), jitter).mean() for jitter in JITTERS)
        print(f"{title:20} {best * 1000:6.1f} mm   fitted / this: {ours.mean() / best:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(BallReport.load(sys.argv[1]), read_log(sys.argv[2]), read_log(sys.argv[3]))
