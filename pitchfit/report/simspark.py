"""The report's sections on the NAO: its runs on SimSpark, and its joints."""

from pitchfit.ball.summary import counted
from pitchfit.evaluation.nao import AXES, NaoReport
from pitchfit.evaluation.play.validation import PlayReport
from pitchfit.platforms.simspark.joints import JointFit
from pitchfit.report.parts import Notice, Section, Table
from pitchfit.report.play import play_section
from pitchfit.report.walk import commands_picture

NOT_CONFIRMED = (
    "Unconfirmed: SimSpark (rcssserver3d) was not found, so the NAO's walk and skills were not "
    "confirmed again."
)
TITLE = "The NAO on SimSpark"


def nao_section(report: NaoReport | None, confirmed: bool) -> Section:
    if report is None:
        stale = (
            "No runs in measured.json were made by this walk, these skills, these joints and "
            "this version of the controller. Install SimSpark to measure them."
        )
        return Section(TITLE, [], [Notice(stale)])
    origin = (
        "These runs were made now, on the real server. The robot had only its own senses."
        if confirmed
        else "The figures are those of earlier runs of these files and this code, in measured.json."
    )
    metrics, runs = report.metrics, report.command_runs
    speed = f"{metrics['nao_top_speed'] or 0:.2f} m/s"
    sprint_falls = f"{report.sprints.count(None)} of {len(report.sprints)}"
    rows = [
        ["Top speed over 24 s", speed],
        ["Falls in sprints, with the stop", sprint_falls],
        ["Falls with a random command every 2 s", f"{sum(x.fell for x in runs)} of {len(runs)}"],
    ] + [
        [f"Mean error of {axis} commands", f"{error:.1%}"]
        for axis in AXES
        if (error := metrics[f"nao_{axis}_error"]) is not None
    ]
    trials = {"long_kicks": report.kicks, "get_ups": report.get_ups, "solos": report.solos}
    drilled = {"drills": report.drills, "blocks": report.blocks, "server": "simspark"}
    play = play_section(PlayReport.model_validate(trials | drilled))
    blocks = [origin, Table(["", "Result"], rows), commands_picture(runs), *play.blocks[1:]]
    lead = f"It sprints at {speed}, and fell in {sprint_falls} sprints."
    return Section(TITLE, blocks, [lead, *play.lead])


def joints_section(fit: JointFit) -> Section:
    rows = [
        [name, f"{limit.value:.3f}", f"{limit.low:.3f} to {limit.high:.3f}"]
        for name, limit in fit.speed_limits.items()
        if limit.value
    ]
    text = (
        f"In the agent's log, a delay of {counted(fit.delay, 'cycle')} of {fit.cycle:g} s explains "
        f"{fit.agreement[fit.delay]:.1%} of the joints' moves. The exported walk uses that delay "
        "and these limits. A joint that seldom met its limit is scaled as the others were."
    )
    table = Table(["joint", "rad/s", "interval"], rows, "The identified speed limits.", True)
    return Section("The NAO's joints", [text, table])
