"""What `pitchfit match` adds to a game's report: its picture, and who played."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from pitchfit.agent.soccer.percept import Pitch
from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.documents import Provenance
from pitchfit.evaluation.play.match import MatchResult
from pitchfit.logs import Log
from pitchfit.report.parts import (
    ACTUAL,
    FITTED,
    MUTED,
    PALETTE,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)

MOVED = 2.5
"""What goes further than this in a frame was put there (m)."""


def draw_pitch(axes: Axes, pitch: Pitch) -> None:
    x, y, (depth, width) = pitch.length / 2, pitch.width / 2, pitch.goal_area
    lines = {"fill": False, "color": MUTED, "linewidth": 0.8}
    axes.add_patch(Rectangle((-x, -y), 2 * x, 2 * y, **lines))  # type: ignore[arg-type]
    axes.add_patch(Circle((0, 0), pitch.circle, **lines))
    axes.plot([0, 0], [-y, y], color=MUTED, linewidth=0.8)
    for end in (-1, 1):
        axes.add_patch(Rectangle((end * x, -width / 2), -end * depth, width, **lines))  # type: ignore[arg-type]
        axes.plot(
            [end * x] * 2, np.array([-0.5, 0.5]) * pitch.goal_width, color=ACTUAL, linewidth=4
        )
    axes.set(aspect="equal", xlabel="x (m)", ylabel="y (m)")


def configs_section(played: Provenance) -> Section:
    configs = played.parameters["configs"]
    rows = [[team, path, played.inputs[path][:12]] for team, path in configs.items()]
    lead = "; ".join(f"{team} played {path}" for team, path in configs.items())
    return Section("Configs", [Table(["team", "config", "SHA-256"], rows)], [f"{lead}."])


def match_picture(log: Log, result: MatchResult) -> Picture:
    figure = new_figure(6.8)
    axes = figure.subplots()
    draw_pitch(axes, PITCHES[result.field])
    robots, ball = (rows[rows.t >= result.kick_off] for rows in (log.robots, log.ball))
    for side, colour in zip(result.sides, (FITTED, PALETTE[0]), strict=False):
        axes.plot([], [], color=colour, label=side.name)
        for unum, rows in robots[robots.team == side.name].groupby("unum"):
            path = rows[["x", "y"]].to_numpy()
            axes.plot(*_cut(path, MOVED / 5).T, color=colour, linewidth=0.9, alpha=0.7)
            x, y = path[-1]
            axes.plot(x, y, "o", color=colour, markersize=13)
            axes.text(x, y, str(unum), color="white", ha="center", va="center", size=8)
    path = ball[["x", "y"]].to_numpy()
    axes.plot(*_cut(path, MOVED).T, color=ACTUAL, linewidth=1.5, label="ball")
    scored = ball.play_mode.str.match("Goal_").to_numpy(bool)
    if len(goals := path[1:][scored[1:] & ~scored[:-1]]):
        axes.plot(*goals.T, "*", color=PALETTE[3], markersize=16, label="goal")
    axes.set_title(f"{result.score}, after {result.seconds:g} s", parse_math=False)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return picture(
        figure, "match", "The paths of the ball and the players, who end at their numbers."
    )


def _cut(path: np.ndarray, longest: float) -> np.ndarray:
    jumps = np.flatnonzero(np.linalg.norm(np.diff(path, axis=0), axis=1) > longest)
    return np.insert(path, jumps + 1, np.nan, axis=0)
