"""The README's plot, after `make run`: `python experiments/ball/readme_plot.py`."""

from pathlib import Path

import numpy as np

from pitchfit import files
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import read_log
from pitchfit.report.parts import ACTUAL, FITTED, PALETTE, new_figure, picture

SERVERS = {"SimSpark": "simspark-nao", "rcsssmj": "rcsssmj-t1"}


def main() -> None:
    figure = new_figure(2.6)
    for axes, (server, profile) in zip(figure.subplots(1, 2), SERVERS.items(), strict=True):
        report = BallReport.load(Path("models", profile, "ball.json"))
        [log] = Path("data/raw", profile).glob("ball_b*")
        episodes = find_episodes(read_log(log), BallSettings()).episodes
        lobs = [each for each in episodes if each.flights and each.stretch.ends == "rest"]
        lob = max(lobs, key=lambda each: np.ptp(each.positions[:, 2]) * each.stretch.travel)
        lines = [(lob.positions, ".", ACTUAL, "held-out launch")]
        for name, style, colour, label in (
            ("odens", "--", PALETTE[0], "2013 constants"),
            (None, "-", FITTED, "pitchfit, from the first three frames"),
        ):
            frames = lob.t[:3], lob.positions[:3], lob.orientations[:3]
            path = Ball.from_frames(report.config(name), *frames).path(np.arange(0, 30, 0.005))
            lines.append((path, style, colour, label))
        for path, style, colour, label in lines:
            way = np.linalg.norm(path[:, :2] - lob.positions[0, :2], axis=1)
            axes.plot(
                way, path[:, 2], style, color=colour, linewidth=1.2, markersize=4, label=label
            )
            axes.plot(way[-1], path[-1, 2], "o", color=colour, markerfacecolor="none")
        axes.set(title=server, xlabel="distance, m", ylabel="height, m")
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=3, frameon=False)
    files.write_bytes(Path("docs/ball.png"), picture(figure, "ball", "").content)


if __name__ == "__main__":
    main()
