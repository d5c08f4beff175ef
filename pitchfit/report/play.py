"""The report's sections on kicks, get-ups and play, and on the study of chasing."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.documents import Estimate
from pitchfit.evaluation.play.chasing import BALL_ITSELF, ChaseReport
from pitchfit.evaluation.play.trials import CHASE_SECONDS, KickTrial
from pitchfit.evaluation.play.validation import GET_UP_WITHIN, SCORE_WITHIN, PlayReport
from pitchfit.report.match import draw_pitch
from pitchfit.report.parts import (
    ACTUAL,
    FITTED,
    MUTED,
    PALETTE,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)


def play_section(report: PlayReport) -> Section:
    blocks: list[Block] = [
        "One player was put through these trials on the real server, from starts that tuning "
        "never saw, knowing only what it perceived."
    ]
    if unused := [name for name, kick in report.kicks.items() if not kick.launches]:
        blocks.append(
            Notice(f"On this walk these kicks fail, and are not used: {', '.join(unused)}.")
        )
    blocks += [_figures(report), _kicks(report), _landings(report)]
    return Section("Kicks, get-ups and play", blocks + ([_solos(report)] if report.solos else []))


def _figures(report: PlayReport) -> Table:
    figures = [
        ("Long kick", "long_kick", "{:.1f} m", report.long_kicks),
        ("Falls after it", "long_kick_falls", "{:.0%}", report.long_kicks),
        ("Miss of a kick at a target", "pass_miss", "{:.2f} m", report.passes),
        ("Time to contact saved by not stopping", "time_saved", "{:.0%}", report.from_the_walk),
        (f"Up and walking within {GET_UP_WITHIN:g} s", "up_in_time", "{:.0%}", report.get_ups),
        ("Time from a fall to walking", "get_up_seconds", "{:.1f} s", report.get_ups),
        (f"Scores alone within {SCORE_WITHIN:g} s", "solo_goals", "{:.0%}", report.solos),
        ("Time to score", "solo_seconds", "{:.1f} s", report.solos),
    ]
    rows = [
        [title, "none" if value is None else form.format(value), str(len(trials))]
        for title, name, form, trials in figures
        if trials
        for value in [report.metrics[f"play_{name}"]]
    ]
    return Table(["", "Mean", "Trials"], rows)


def _kicks(report: PlayReport) -> Table:
    rows = [
        [
            name,
            " to ".join(dict.fromkeys(f"{kick.launches[end].speed:.1f}" for end in (0, -1))),
            f"{spread.distance:.1f}",
            f"{spread.distance_sd:.1%}",
            f"{math.degrees(spread.direction_sd):.1f}",
            f"{spread.falls * spread.kicks:.0f} of {spread.kicks}",
        ]
        for name, kick in report.kicks.items()
        if (spread := kick.spread) and kick.launches
    ]
    header = ["Kick", "Launch (m/s)", "Mean distance (m)", "Its sd", "Direction sd (deg)", "Falls"]
    return Table(header, rows, "The spread that the config carries, measured in process.")


def _along_aim(trials: Sequence[KickTrial], end: str) -> np.ndarray:
    ways = [
        (complex(*getattr(x, end)) - complex(*x.origin), complex(*x.target) - complex(*x.origin))
        for x in trials
    ]
    return np.array([way * cmath.rect(1, -cmath.phase(aim)) for way, aim in ways], complex)


def _landings(report: PlayReport) -> Picture:
    figure = new_figure(3.8)
    axes = figure.subplots()
    targets, rests = (_along_aim(report.passes, end) for end in ("target", "rest"))
    axes.plot([targets.real, rests.real], [targets.imag, rests.imag], color=MUTED, linewidth=0.6)
    axes.plot(targets.real, targets.imag, "+", color=ACTUAL, markersize=10, label="target")
    axes.plot(rests.real, rests.imag, ".", color=FITTED, label="kick at it")
    rests = _along_aim(report.long_kicks, "rest")
    axes.plot(rests.real, rests.imag, ".", color=PALETTE[0], label="long kick")
    axes.plot(0, 0, "o", color=ACTUAL)
    axes.set(xlabel="along the aim (m)", ylabel="to its left (m)")
    axes.set_aspect("equal", "datalim")
    axes.legend(frameon=False, loc="upper left")
    return picture(figure, "kicks", "Where each kick came to rest.")


def _solos(report: PlayReport) -> Picture:
    figure, pitch = new_figure(5.0), PITCHES[report.field]
    axes = figure.subplots()
    draw_pitch(axes, pitch)
    for number, run in enumerate(report.solos):
        robot, ball = np.transpose(run.robot), np.transpose(run.ball)
        axes.plot(*robot, color=FITTED, linewidth=0.8, label=None if number else "robot")
        axes.plot(*robot[:, 0], ".", color=FITTED)
        axes.plot(
            *ball, color=ACTUAL if run.seconds else PALETTE[0], label=None if number else "ball"
        )
    axes.set(xlim=(pitch.length / 2 - 32, pitch.length / 2 + 2), ylim=(-25, 25))
    figure.legend(frameon=False, loc="outside right center")
    return picture(figure, "solos", "Alone against an empty goal. A ball in red did not go in.")


def chase_section(report: ChaseReport) -> Section:
    def shown(saved: Estimate) -> str:
        return (
            ""
            if saved.value is None
            else f"{saved.value:.2f} ({saved.low:.2f} to {saved.high:.2f})"
        )

    rows = [
        [
            way,
            f"{np.mean([run.seconds or CHASE_SECONDS for run in runs]):.2f}",
            f"{np.mean([run.length for run in runs]):.2f}",
            *(("", "") if way == BALL_ITSELF else map(shown, report.saved(way))),
        ]
        for way, runs in report.random.items()
        if runs
    ]
    header = ["Heading for", "Time (s)", "Path (m)", "Time saved (s)", "Path saved (m)"]
    balls = len(report.random[BALL_ITSELF])
    table = Table(header, rows, f"Over {balls} random balls, with paired 95 % intervals.")
    return Section("Chasing the ball", [paper_figures(report), table])


def paper_figures(report: ChaseReport) -> Picture:
    figure = new_figure(4.0)
    panels = figure.subplots(1, len(report.paper), sharex=True, sharey=True)
    for axes, (way, run) in zip(panels, report.paper.items(), strict=True):
        axes.plot(*np.transpose(run.ball), ".-", color=ACTUAL, label="ball")
        axes.plot(*np.transpose(run.robot), ".-", color=FITTED, label="robot")
        axes.plot(0, 0, "+", color=MUTED, label="where the ball would stop")
        took = "never" if run.seconds is None else f"{run.seconds:.1f} s"
        name = way.replace(", ", ",\n") if "," in way else f"{way}\nposition"
        axes.set_title(f"{name}\n{took}, {run.length:.1f} m", size=9)
        axes.set(aspect="equal", xlabel="x (m)")
    panels[0].set_ylabel("y (m)")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return picture(figure, "chase", "A ball from (-3, -4) to (0, 0), and a robot at (-3, 0).")
