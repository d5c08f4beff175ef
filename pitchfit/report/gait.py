"""The report's section on the gaits found in the logs."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pitchfit.ball.summary import counted
from pitchfit.gait.identification.results import GaitReport, Walk
from pitchfit.report.parts import (
    ACTUAL,
    FITTED,
    PALETTE,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)

PANELS, COLUMNS = 6, 3
FOOT_COLOURS = {"left": FITTED, "right": PALETTE[0]}
POOR_RATIO = 0.9
_SUMMARY = "Steady walks by robot. The period is one step's, and CoM is the centre of mass."


def gait_section(report: GaitReport) -> Section:
    if not report.walks:
        return Section("Gait", list(_blocks(report)), ["No robot in these logs walks steadily."])
    best = max(report.walks, key=lambda walk: walk.speed)
    step = f", with a step every {best.period:.2f} s" if best.period else ""
    lead = (
        f"Of {counted(len(report.walks), 'steady walk')} in the logs, the fastest is "
        f"{f'{best.team} {best.robot}'.strip()}'s, at {best.speed:.2f} m/s{step}."
    )
    return Section("Gait", list(_blocks(report)), [lead])


def _blocks(report: GaitReport) -> Iterator[Block]:
    if report.walks:
        yield Table(*report.summary(), caption=_SUMMARY)
        if stepped := [walk for walk in report.walks if walk.footsteps]:
            yield _footsteps(_varied(stepped))
        else:
            yield Notice(f"No step period is given, because {report.walks[0].reason}.")
        yield from _pendulum(report)
        yield _walks(report.walks)
    yield from report.advice


def _varied(walks: Sequence[Walk]) -> list[Walk]:
    """The fastest walk, and then each time the one least like those already chosen."""

    def unlike(a: Walk, b: Walk) -> float:
        velocities = [(walk.speed_x, walk.speed_y, 0.3 * walk.turn_rate) for walk in (a, b)]
        return math.dist(*velocities) + ((a.team, a.model) != (b.team, b.model))

    chosen = [max(walks, key=lambda walk: walk.speed)]
    while len(chosen) < PANELS:
        distances = [min(unlike(walk, other) for other in chosen) for walk in walks]
        if max(distances) < 0.05:
            break
        chosen.append(walks[int(np.argmax(distances))])
    return chosen


def _footsteps(walks: Sequence[Walk]) -> Picture:
    rows = math.ceil(len(walks) / COLUMNS)
    figure = new_figure(2.6 * rows + 0.3)
    for index, walk in enumerate(walks):
        axes = figure.add_subplot(rows, min(COLUMNS, len(walks)), index + 1)
        axes.plot(*np.transpose(walk.com_path), color=ACTUAL, linewidth=1, label="centre of mass")
        for side, colour in FOOT_COLOURS.items():
            if places := [(step.x, step.y) for step in walk.footsteps if step.side == side]:
                axes.plot(*np.transpose(places), "s", c=colour, alpha=0.7, label=f"{side} foot")
        axes.plot(0, 0, "o", color=ACTUAL, markersize=4, label="start")
        axes.set_aspect("equal", adjustable="datalim")
        axes.set(xlabel="forward, m", ylabel="left, m")
        axes.set_title(
            f"{walk.team[:20]} {walk.robot[:16]}, {walk.period:.3f} s a step\n"
            f"{walk.speed_x:z.2f}, {walk.speed_y:z.2f} m/s, {walk.turn_rate:z.2f} rad/s",
            fontsize=9,
            parse_math=False,
        )
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=4, frameon=False)
    return picture(figure, "footsteps", "The first steps of the walks that differ most.")


def _pendulum(report: GaitReport) -> Iterator[Block]:
    if not report.gaits:
        return
    rows = []
    for gait in report.gaits:
        fit, score = gait.pendulum, gait.held_out
        errors = (score.pendulum_error, score.constant_velocity_error) if score else (None, None)
        rows.append(
            [
                f"{gait.team} {gait.model}",
                str(gait.walks),
                *(_number(value, 3) for value in (gait.com_height, fit.height)),
                *(_number(value, 1, 1000) for value in (fit.residual, *errors)),
            ]
        )
    header = ["robots", "walks", "CoM height, m", "pendulum height, m", "residual, mm"]
    yield Table(
        [*header, "held out, mm", "constant velocity, mm"],
        rows,
        "The linear inverted pendulum. The last two columns are how far it, and a guess of "
        "constant velocity, miss the centre of mass one step ahead on held-out walks.",
    )
    ratio = report.metrics()["gait_pendulum_ratio"]
    if ratio is not None and ratio > POOR_RATIO:
        yield Notice(
            f"The pendulum explains little of this gait: its held-out error is {ratio:.0%} of "
            "constant velocity's. The periods, strides and speeds do not depend on it."
        )


def _walks(walks: Sequence[Walk]) -> Table:
    header = ["log", "robot", "from, s", "for, s", "forward, m/s", "left, m/s", "turn, rad/s"]
    rows = [
        [
            walk.log,
            walk.robot,
            _number(walk.game_time_start, 1),
            _number(walk.duration, 1),
            *(_number(value, 3) for value in (walk.speed_x, walk.speed_y, walk.turn_rate)),
            walk.reason or _number(walk.period, 3),
            *(_number(value, 3) for value in (walk.s_x, walk.s_y, walk.s_theta)),
        ]
        for walk in walks
    ]
    header += ["period, s", "stride forward, m", "stride left, m", "stride turn, rad"]
    return Table(header, rows, "Each steady walk, by game time.", folded=True)


def _number(value: float | None, decimals: int, scale: float = 1) -> str:
    return "-" if value is None else f"{value * scale:z.{decimals}f}"
