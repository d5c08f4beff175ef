"""The report's section on USARSim's kicks and reposition timers."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from pitchfit.documents import Estimate
from pitchfit.gamebots import spell
from pitchfit.logs import Log
from pitchfit.report.parts import (
    PALETTE,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)
from pitchfit.usarsim.calibration import LAST_METRES, TUNED_KEYS, Calibration
from pitchfit.usarsim.kicks import Kick, find_kicks
from pitchfit.usarsim.trial import RemoteKickTrial


def usarsim_section(
    calibration: Calibration, logs: Sequence[Log], trial: RemoteKickTrial | None = None
) -> Section:
    title = "USARSim stand-in" if calibration.stand_in else "USARSim"
    settings = (f"{key} to {spell(getattr(calibration.section, key))}" for key in TUNED_KEYS)
    lead: list[str | Notice] = [f"In USARBot.ini, set {', '.join(settings)}."]
    if trial:
        lead.append(
            f"A ball that has stopped is then put back after {trial.calibrated.mean_wait:.1f} s "
            f"instead of {trial.before.mean_wait:.1f}, and {trial.calibrated.taken_rolling} of "
            f"{trial.calibrated.kicks} were taken while they still rolled."
        )
    if calibration.stand_in:
        lead.append(
            Notice(
                "These captures come from pitchfit's stand-in server. They show that the "
                "calibration works, and say nothing of the real USARSim's ball."
            )
        )
    return Section(f"{title}: kicks and reposition", list(_blocks(calibration, logs, trial)), lead)


def describe(estimate: Estimate) -> str:
    if estimate.value is None:
        return f"unknown: {estimate.reason}"
    return f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"


def _blocks(
    calibration: Calibration, logs: Sequence[Log], trial: RemoteKickTrial | None
) -> Iterator[Block]:
    header = ["", "Measured (95 % interval)"]
    rows = [[name, describe(value)] for name, value in calibration.measurements().items()]
    if trial:
        header.append("The stand-in's hidden value")
        truths = [trial.truth.drag, *trial.truth.kick_speeds]
        for row, truth in itertools.zip_longest(rows, truths):
            row.append("" if truth is None else spell(truth))
    yield Table(header, rows, "The drag, and the launch speed of each Speed setting.")
    if kicks := find_kicks(logs):
        yield _slowing(calibration, kicks)
    if calibration.final_drag.value is None:
        yield Notice(
            "The tolerance assumes that the drag is no lower in a ball that has almost stopped: "
            f"{calibration.final_drag.reason}."
        )
    yield _timers(calibration, trial)


def _slowing(calibration: Calibration, kicks: list[Kick]) -> Picture:
    figure = new_figure()
    axes = figure.add_subplot()
    drag = calibration.drag.value or 0.0
    for (setting, speed), colour in zip(calibration.kick_speeds.items(), itertools.cycle(PALETTE)):
        if speed.value is None:
            continue
        for kick in (kick for kick in kicks if spell(kick.setting) == setting):
            middles = (kick.distance[1:] + kick.distance[:-1]) / 2
            speeds = np.diff(kick.distance) / np.diff(kick.t)
            axes.plot(middles, speeds, ".", color=colour, alpha=0.5, markersize=4)
        line = [0, speed.value / drag], [speed.value, 0]
        axes.plot(*line, color=colour, linewidth=1, label=f"Speed {setting}")
    axes.set(xlabel="distance from the kick, m", ylabel="speed, m/s", xlim=(0, None))
    axes.legend(frameon=False)
    return picture(
        figure,
        "usarsim_kicks",
        "Speed between poses (dots) and the fit (lines). A line starts at the launch speed; its "
        "slope is the drag. Dots that bend away from it mean that the drag is not viscous.",
    )


def _timers(calibration: Calibration, trial: RemoteKickTrial | None) -> Table:
    sections = calibration.before, calibration.section
    rows = [[key, *(spell(getattr(section, key)) for section in sections)] for key in TUNED_KEYS]
    speeds = (section.rule(calibration.units_per_metre).still_speed for section in sections)
    rows.append(["speed that counts as still, mm/s", *(f"{1000 * speed:.1f}" for speed in speeds)])
    caption = (
        "The ini settings, in seconds and Unreal units. A ball counts as rolling while it has "
        f"over {1000 * calibration.rest_distance:g} mm to go."
    )
    if calibration.final_drag.value is not None:
        caption += (
            f" The drag over a roll's last {LAST_METRES:g} m is {describe(calibration.final_drag)}."
        )
    if trial:
        verdicts = trial.before, trial.calibrated
        rows += [
            ["taken while rolling", *(f"{v.taken_rolling} of {v.kicks}" for v in verdicts)],
            ["most travel left, mm", *(f"{1000 * v.most_travel_left:.1f}" for v in verdicts)],
            ["mean wait once still, s", *(f"{v.mean_wait:.2f}" for v in verdicts)],
        ]
        caption += " The last three rows are of fresh kicks on the stand-in."
    return Table(["", "Before", "Calibrated"], rows, caption)
