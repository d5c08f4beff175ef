"""The report's sections on the NAO: its runs on SimSpark, and its joints."""

import numpy as np

from pitchfit.agent.soccer.simspark import PITCH
from pitchfit.evaluation.nao_validation import AXES, NaoReport
from pitchfit.platforms.simspark.joints import JointFit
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

NOT_CONFIRMED = (
    "SimSpark (rcssserver3d) was not found, so the committed walk and skills were not confirmed "
    "again."
)
TITLE = "The NAO on SimSpark"


def nao_section(report: NaoReport | None, confirmed: bool) -> Section:
    if report is None:
        stale = (
            "No runs in measured.json were made by this walk and these skills, with these joints."
        )
        return Section(TITLE, [Notice(NOT_CONFIRMED), Notice(stale)])
    blocks: list[Block] = (
        ["These runs were made now, on the real server. The robot had only its own senses."]
        if confirmed
        else [Notice(f"{NOT_CONFIRMED} The figures are those of their runs in measured.json.")]
    )
    return Section(TITLE, [*blocks, _figures(report), _commands(report), _play(report)])


def _figures(report: NaoReport) -> Table:
    metrics = report.metrics

    def row(label: str, name: str, form: str, runs: tuple[object, ...]) -> list[str]:
        value = metrics[f"nao_{name}"]
        return [label, "none" if value is None else form.format(value), str(len(runs))]

    commands = report.command_runs
    rows = [
        row("Top speed over 24 s", "top_speed", "{:.2f} m/s", report.sprints),
        row("Sprints that fell", "sprint_falls", "{:.0%}", report.sprints),
        *(row(f"Error of {axis} commands", f"{axis}_error", "{:.1%}", commands) for axis in AXES),
        row("Runs of changing commands that fell", "command_falls", "{:.0%}", commands),
        row("Kick from the walk", "kick_distance", "{:.1f} m", report.kicks),
        row("Kicks that fell", "kick_falls", "{:.0%}", report.kicks),
        row("Up after a real fall", "get_ups", "{:.0%}", report.get_ups),
        row("From the fall to walking", "get_up_seconds", "{:.1f} s", report.get_ups),
        row("Scored alone within 90 s", "solo_goals", "{:.0%}", report.solos),
        row("Time to score", "solo_seconds", "{:.0f} s", report.solos),
    ]
    return Table(["", "Mean", "Runs"], rows)


def _commands(report: NaoReport) -> Picture:
    figure = new_figure(3.0)
    asked = np.reshape([x for run in report.command_runs for x in run.asked], (-1, 3))
    achieved = np.reshape([x for run in report.command_runs for x in run.achieved], (-1, 3))
    titles = ("Forward, m/s", "Sideways, m/s", "Turn, rad/s")
    for axis, (axes, title) in enumerate(zip(figure.subplots(1, 3), titles, strict=True)):
        axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.8)
        axes.plot(asked[:, axis], achieved[:, axis], ".", color=FITTED, markersize=4)
        axes.set(title=title, xlabel="commanded", ylabel="" if axis else "achieved")
    return picture(figure, "nao_commands", "A new command every 2 s, and the velocity at its end.")


def _play(report: NaoReport) -> Picture:
    figure = new_figure()
    kicks, solos = figure.subplots(1, 2)
    for each in report.kicks:
        origin, target, rest = (complex(*x) for x in (each.origin, each.target, each.rest))
        way = (rest - origin) * abs(target - origin) / (target - origin)
        kicks.plot([0, way.real], [0, way.imag], color=MUTED, linewidth=0.5)
        kicks.plot(way.real, way.imag, "o", color=FITTED, markersize=4)
    kicks.set(title="Where kicks came to rest", xlabel="along the aim, m", ylabel="left, m")
    for run in report.solos:
        missed = run.seconds is None
        solos.plot(*np.transpose(run.ball), color=PALETTE[0] if missed else FITTED, linewidth=0.9)
    line, post = PITCH.length / 2, PITCH.goal_width / 2
    solos.axvline(line, color=MUTED, linewidth=0.8)
    solos.plot([line, line], [-post, post], color=ACTUAL, linewidth=3)
    solos.set(title="The ball, from the kick-off", xlabel="x, m", ylabel="y, m")
    for axes in (kicks, solos):
        axes.set_aspect("equal", adjustable="datalim")
    return picture(figure, "nao_play", "A run that did not score in time is orange.")


def joints_section(fit: JointFit) -> Section:
    rows = [
        [name, f"{limit.value:.3f}", f"{limit.low:.3f} to {limit.high:.3f}"]
        for name, limit in fit.speed_limits.items()
        if limit.value
    ]
    text = (
        f"In the agent's log, a delay of {fit.delay} x {fit.cycle:g} s explains "
        f"{fit.agreement[fit.delay]:.1%} of the joints' moves. The exported walk uses that delay "
        "and these limits. A joint that seldom met its limit is scaled as the others were."
    )
    table = Table(["joint", "rad/s", "interval"], rows, "The identified speed limits.", True)
    return Section("The NAO's joints", [text, table])
