"""The report's sections on kicks, get-ups and play, and on the study of chasing."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from pitchfit.ball.summary import counted
from pitchfit.documents import Estimate
from pitchfit.evaluation.play.chasing import BALL_ITSELF, ChaseReport
from pitchfit.evaluation.play.trials import CHASE_SECONDS, GetUpTrial, KickTrial, RunTrial
from pitchfit.evaluation.play.validation import GET_UP_WITHIN, PlayReport
from pitchfit.platforms import PLATFORMS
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
from pitchfit.tuning.play.drills import OUTFIELD_DRILLS

FEW_TRIALS = 5


def play_section(report: PlayReport, server: str = "the real server") -> Section:
    blocks: list[Block] = [
        f"One player was put through these trials on {server}, from starts that tuning "
        "never saw, knowing only what it perceived.",
        _figures(report),
    ]
    if any(kick.launches for kick in report.kicks.values()):
        blocks.append(_kicks(report))
    if report.long_kicks or report.passes:
        blocks.append(_landings(report))
    if report.solos:
        blocks.append(_solos(report))
    lead: list[str | Notice] = [play_line(report)]
    counts = [len(each) for each in (report.long_kicks, report.get_ups, report.solos) if each]
    if counts and min(counts) < FEW_TRIALS:
        lead.append(
            "So few trials only show that the skills work at all. Ask for more under "
            "validate_play in params.yaml to learn how often."
        )
    if unused := [name for name, kick in report.kicks.items() if not kick.launches]:
        lead.append(
            Notice(f"On this walk these kicks fail, and are not used: {', '.join(unused)}.")
        )
    return Section("Kicks, get-ups and play", blocks, lead)


def play_line(report: PlayReport) -> str:
    found = []
    if report.long_kicks:
        found.append(f"its long kick goes {report.metrics['play_long_kick']:.1f} m")
    if report.get_ups:
        found.append(f"it got up after {_outcomes(_timed(report.get_ups), 'fall')}")
    if report.solos:
        found.append(f"alone, it scored in {_outcomes(_timed(report.solos), 'run')}")
    return f"In play, {'; '.join(found)}." if found else "No trial of play was asked for."


def _timed(trials: Sequence[GetUpTrial | RunTrial], within: float = math.inf) -> list[bool]:
    return [each.seconds is not None and each.seconds <= within for each in trials]


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def _outcomes(outcomes: Sequence[bool], noun: str) -> str:
    return f"{sum(outcomes)} of {counted(len(outcomes), noun)}"


def _figures(report: PlayReport) -> Table:
    def mean(name: str, form: str) -> str:
        value = report.metrics[f"play_{name}"]
        return "none" if value is None else form.format(value)

    long, ups, solos = report.long_kicks, report.get_ups, report.solos
    beams = [each for each in solos if each.beam_fell is not None]
    dribbles, quick, restarts, paths = (report.drills.get(name, ()) for name in OUTFIELD_DRILLS)
    figures = [
        ("Long kick", mean("long_kick", "{:.1f} m"), long),
        ("Falls after it", _share([each.fell for each in long]), long),
        ("Miss of a kick at a target", mean("pass_miss", "{:.2f} m"), report.passes),
        (
            "Time saved by not stopping",
            mean("time_saved", "{:.0%}") if len(report.from_the_walk) > 1 else "too few trials",
            report.from_the_walk,
        ),
        ("Up again after a fall", _share(_timed(ups)), ups),
        (f"Up and walking within {GET_UP_WITHIN:g} s", _share(_timed(ups, GET_UP_WITHIN)), ups),
        ("Time from a fall to walking", mean("get_up_seconds", "{:.1f} s"), ups),
        (
            f"Scores alone within {PLATFORMS[report.server].score_within:g} s",
            _share(_timed(solos)),
            solos,
        ),
        ("Time to score", mean("solo_seconds", "{:.1f} s"), solos),
        ("Stays up when beamed back", _share([not each.beam_fell for each in beams]), beams),
        ("Time to dribble through a gate", mean("dribble_seconds", "{:.1f} s"), dribbles),
        ("Time to kick, in open play", mean("quick_kick_seconds", "{:.1f} s"), quick),
        ("Restarts without a bump", _share([each.is_clean for each in restarts]), restarts),
        ("Runs clear of a stand-in robot", _share([each.is_clean for each in paths]), paths),
        ("Shots stopped in goal", _share(report.blocks), report.blocks),
    ]
    rows = [[title, shown, str(len(trials))] for title, shown, trials in figures if trials]
    return Table(["", "Mean, or count", "Trials"], rows)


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
    header = [
        "Kick",
        "Launch (m/s)",
        "Mean distance (m)",
        "Its spread",
        "Spread of direction (deg)",
        "Falls",
    ]
    return Table(
        header,
        rows,
        "The standard deviations that the agent plans with, measured without a server.",
    )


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
    for places, mark, colour, label in (
        (targets, "+", ACTUAL, "target"),
        (rests, ".", FITTED, "kick at it"),
        (_along_aim(report.long_kicks, "rest"), ".", PALETTE[0], "long kick"),
    ):
        if len(places):
            axes.plot(places.real, places.imag, mark, color=colour, markersize=9, label=label)
    axes.plot(0, 0, "o", color=ACTUAL)
    axes.set(xlabel="along the aim (m)", ylabel="to its left (m)")
    axes.set_aspect("equal", "datalim")
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    return picture(figure, "kicks", "Where each kick from the black dot came to rest.")


def _solos(report: PlayReport) -> Picture:
    figure, pitch = new_figure(5.0), PLATFORMS[report.server].pitch(report.field)
    axes = figure.subplots()
    draw_pitch(axes, pitch)
    lines = {}
    for run in report.solos:
        robot, ball = np.transpose(run.robot), np.transpose(run.ball)
        [lines["robot"]] = axes.plot(*robot, color=FITTED, linewidth=0.8)
        axes.plot(*robot[:, 0], ".", color=FITTED)
        label, colour = ("ball, scored", ACTUAL) if run.seconds else ("ball, missed", PALETTE[0])
        [lines[label]] = axes.plot(*ball, color=colour)
    side = min(pitch.width / 2 + 1, 25)
    axes.set(xlim=(max(pitch.length / 2 - 32, -3), pitch.length / 2 + 2), ylim=(-side, side))
    figure.legend(lines.values(), lines, frameon=False, loc="outside right center")
    return picture(figure, "solos", "Alone against an empty goal.")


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
    quickest = min(rows, key=lambda row: float(row[1]), default=None)
    lead = (
        [f"The quickest way takes {quickest[1]} s on average: {quickest[0]}."] if quickest else []
    )
    return Section("Chasing the ball", [paper_figures(report), table], lead)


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
