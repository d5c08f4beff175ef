"""The ball's figures."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.baselines import TITLES
from pitchfit.ball.evaluate.scoring import Comparison
from pitchfit.ball.fit.rates import rates_of
from pitchfit.ball.prediction import Ball
from pitchfit.ball.results import BallReport, Score
from pitchfit.ball.state import Array
from pitchfit.report.parts import ACTUAL, FITTED, MUTED, PALETTE, Picture, new_figure, picture

_PAPER = PALETTE[0]


def trajectories(trial: Comparison, selected: str) -> Picture:
    """After the paper's Fig. 2."""
    examples = _examples(trial)
    rows = (len(examples) + 1) // 2
    figure = new_figure(0.5 + 2.5 * rows)
    for place, (index, view) in enumerate(examples):
        axes, episode = (
            figure.add_subplot(rows, min(len(examples), 2), place + 1),
            trial.episodes[index],
        )
        frames = slice(trial.framing.frames)
        t = np.linspace(episode.t[frames][-1], episode.t[-1], 1500)
        shown = slice(None, None, max(len(episode.t) // 400, 1))
        actual = _project(view, episode, episode.t[shown], episode.positions[shown])
        axes.plot(*actual, ".", color=ACTUAL, markersize=4, label="actual")
        turns = None if episode.orientations is None else episode.orientations[frames]
        for name, colour, style in (("odens", _PAPER, "--"), (selected, FITTED, "-")):
            ball = Ball.from_frames(
                trial.configs[name][index], episode.t[frames], episode.positions[frames], turns
            )
            line = _project(view, episode, t, ball.path(t - t[0]))
            label = f"{TITLES[name]} constants" if name in TITLES else f"fitted: {name}"
            axes.plot(*line, style, color=colour, linewidth=1.2, label=label)
            axes.plot(line[0][-1], line[1][-1], "o", color=colour, markerfacecolor="none")
        axes.set(xlabel=_AXES[view][0], ylabel=_AXES[view][1])
        if view == "above":
            axes.set_aspect("equal", adjustable="datalim")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=3,
        frameon=False,
    )
    caption = (
        f"Actual and predicted trajectories, from an episode's first {trial.framing.frames} "
        "frames. The episodes are picked by their shape, not their error. Rings mark the ends."
    )
    return picture(figure, "trajectories", caption)


_AXES = {
    "side": ("distance, m", "height, m"),
    "height": ("time, s", "height, m"),
    "distance": ("time, s", "distance, m"),
    "above": ("x, m", "y, m"),
}


def _examples(trial: Comparison) -> list[tuple[int, str]]:
    """A lob and a chip from the side, the longest roll in time, and the most bent from above."""
    episodes = trial.episodes
    height, way, bend = np.array([_shape(episode) for episode in episodes]).T
    flying = np.array([bool(episode.flights) for episode in episodes]) & (height > 0.05)
    low = flying & (height < 0.4 * height.max())
    picks = [
        (flying * height * (way + 0.1), "side"),
        (low * height * way, "side"),
        (~flying * way, "distance"),
        (bend * (bend > 0.02 * way) * (bend > 0.05), "above"),
    ]
    chosen = [(int(merit.argmax()), view) for merit, view in picks if merit.max() > 0]
    upright = [
        (n, "height" if view == "side" and way[n] < 0.3 * height[n] else view) for n, view in chosen
    ]
    return list(dict.fromkeys(upright)) or [(0, "height")]


def _shape(episode: Episode) -> tuple[float, float, float]:
    moves = episode.positions[:, :2] - episode.positions[0, :2]
    way = float(np.linalg.norm(moves[-1]))
    aside = np.abs(moves[:, 0] * moves[-1, 1] - moves[:, 1] * moves[-1, 0]) / (way + 1e-9)
    return float(np.ptp(episode.positions[:, 2])), way, float(aside.max())


def _project(view: str, episode: Episode, t: Array, positions: Array) -> tuple[Array, Array]:
    distance = np.linalg.norm(positions[:, :2] - episode.positions[0, :2], axis=1)
    return {
        "side": (distance, positions[:, 2]),
        "height": (t - episode.t[0], positions[:, 2]),
        "distance": (t - episode.t[0], distance),
        "above": (positions[:, 0], positions[:, 1]),
    }[view]


def errors_by_horizon(scores: Mapping[str, Score], selected: str) -> Picture:
    figure = new_figure(3.8)
    axes = figure.subplots()
    colours, dashes = iter(PALETTE[1:]), iter(["--", ":", "-."])
    for name, score in scores.items():
        if name in TITLES:
            colour, style = _PAPER if name == "odens" else MUTED, next(dashes)
        else:
            colour, style = FITTED if name == selected else next(colours), "-"
        views = [(score.from_positions, "o", TITLES.get(name, name))]
        if name == selected and score.with_rotation:
            views.append((score.with_rotation, "s", f"{name}, with rotation"))
        for errors, marker, label in views:
            values = np.array([error for _, error in errors], dtype=float) * 1000
            if np.isnan(values).all():
                continue
            width = 2.4 if name == selected else 1.2
            axes.plot(values, style, marker=marker, color=colour, linewidth=width, label=label)
    axes.set(
        yscale="log", ylabel="mean error, mm", xticks=[0, 1, 2], xticklabels=["1 s", "2 s", "rest"]
    )
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.grid(axis="y", color="#eeeeee")
    figure.legend(loc="outside right upper", frameon=False)
    caption = "Errors by horizon. Broken lines are teams' published constants, made for SimSpark."
    return picture(figure, "errors", caption)


def residuals(trial: Comparison, report: BallReport) -> Picture:
    figure = new_figure(3.4)
    left, right = figure.subplots(1, 2)
    _misses(left, trial, report.selected)
    _slowing(right, trial, report)
    caption = (
        "Residuals. Left: where the selected model's predictions lie from the ball's last "
        "position. Right: how the rolling ball slows; under the viscous law the points lie on "
        "the line."
    )
    return picture(figure, "residuals", caption)


def _misses(axes: Axes, trial: Comparison, name: str) -> None:
    targets, starts = trial.cases.targets[:, -1], trial.cases.windows.positions[:, -1]
    heading = np.exp(1j * np.angle((targets - starts)[:, :2] @ [1, 1j]))
    views = [(0, MUTED, "from positions"), (1, FITTED, "with rotation")]
    for view, colour, label in (
        views if trial.score(name).with_rotation else [(0, FITTED, views[0][2])]
    ):
        miss = 1000 * ((trial.predicted[name][view, :, -1] - targets)[:, :2] @ [1, 1j]) / heading
        axes.plot(miss.real, miss.imag, ".", color=colour, markersize=4, alpha=0.7, label=label)
    axes.axhline(0, color="#dddddd", zorder=0)
    axes.axvline(0, color="#dddddd", zorder=0)
    axes.set(xlabel="too far, mm", ylabel="to the left, mm")
    axes.legend(frameon=False)


def _slowing(axes: Axes, trial: Comparison, report: BallReport) -> None:
    rates = rates_of(trial.episodes, "rolling")
    axes.set(xlabel="rolling speed, m/s", ylabel="deceleration, m/s²")
    if not len(rates.speed):
        axes.text(0.5, 0.5, "no roll was seen", ha="center", color=MUTED, transform=axes.transAxes)
        return
    shown = slice(None, None, max(len(rates.speed) // 3000, 1))
    axes.plot(
        rates.speed[shown],
        (rates.speed * rates.rate)[shown],
        ".",
        color=ACTUAL,
        markersize=3,
        label="actual",
    )
    if alpha := report.measured["alpha_rolling"].value:
        speeds = np.array([0, rates.speed.max()])
        axes.plot(
            speeds, alpha * speeds, color=FITTED, linewidth=1, label=f"viscous law, {alpha:.3g} /s"
        )
    axes.legend(frameon=False)
