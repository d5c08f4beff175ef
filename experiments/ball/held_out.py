"""A fit's errors on other logs: `python experiments/ball/held_out.py BALL.json LOG...`."""

import sys

from pitchfit.ball import summary
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.holdout import try_on
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.cli.tables import print_table
from pitchfit.logs import read_log


def main(config: str, *paths: str) -> None:
    report = BallReport.load(config)
    found = [find_episodes(read_log(path), BallSettings()) for path in paths]
    trial = try_on(report, [episode for each in found for episode in each.episodes])
    for starts, cases in (("all along", trial), ("at the launch of", trial.from_launches())):
        scores = {name: cases.score(name) for name in cases.configs}
        title = f"mm at 1 s / 2 s / rest, starting {starts} {len(trial.episodes)} episodes"
        print_table(*summary.error_rows(scores, report.selected), title)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
