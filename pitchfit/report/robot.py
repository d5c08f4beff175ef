"""The report's section on the identified robot."""

import numpy as np

from pitchfit.documents import Estimate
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
from pitchfit.robot import summary
from pitchfit.robot.identification.results import HeldOut, RobotFile
from pitchfit.robot.twin import CYCLE, UNITS

_LADDER = "How well each number of changes explains motion that the fit never saw. Lower is better."


def robot_section(found: RobotFile, then: str = "") -> Section:
    """`then` says what to do about a change."""
    lead: list[str | Notice] = [f"{summary.headline(found)} {then * found.has_changed}".strip()]
    lead += [Notice(f"{warning[0].upper()}{warning[1:]}.") for warning in found.warnings]
    blocks: list[Block] = [
        "The twin is the server's model with the fewest changes that explain the agent's log. "
        + summary.miss_line(found)
    ]
    header, rows = summary.change_rows(found)
    if rows:
        blocks.append(Table(header, rows, "Each changed value, against the known model."))
    if found.held_out:
        blocks.append(_motion(found.held_out))
    if found.late_actions:
        blocks.append(f"About {found.late_actions:.0%} of the agent's actions came a cycle late.")
    units = {"total_mass": "kg", "delay": "s"} | {str(name): unit for name, unit in UNITS.items()}
    whole = [
        [name.replace("_", " "), units.get(name.removeprefix("torso_"), ""), _shown(each)]
        for name, each in found.measured.items()
    ]
    joints = [[name, *map(_shown, own.values())] for name, own in found.joints.items()]
    columns = [f"{name.replace('_', ' ')}, {units[name]}" for name in (*found.joints.values(),)[0]]
    ladder = [[str(rung.changes), f"{rung.held_out:.3g}"] for rung in found.ladder]
    blocks += [
        *found.advice,
        Table(["", "unit", "value (95 % interval)"], whole, "The whole robot.", True),
        Table(["joint", *columns], joints, "Each joint. Armature is the motor's inertia.", True),
        Table(["changes", "held-out cost above the best"], ladder, _LADDER, True),
    ]
    return Section("The robot", blocks, lead)


def _shown(estimate: Estimate) -> str:
    if estimate.value is None:
        return f"unknown: {estimate.reason}"
    return f"{estimate.value:.4g} ({estimate.low:.4g} to {estimate.high:.4g})"


def _motion(scores: HeldOut) -> Picture:
    figure = new_figure(4.6)
    panels = figure.subplots(2, len(scores.examples), sharex=True).T
    for (angles, misses), (name, example) in zip(panels, scores.examples.items(), strict=True):
        measured = np.degrees(example.measured)
        time = CYCLE * np.arange(len(measured))
        angles.plot(time, measured, "o", color=ACTUAL, markersize=4, label="measured", zorder=3)
        misses.axhline(0, color=MUTED, linewidth=0.6)
        for label, model, colour in (
            ("known model", example.known, PALETTE[0]),
            ("twin", example.twin, FITTED),
        ):
            angles.plot(time, np.degrees(model), color=colour, label=label)
            misses.plot(time, np.degrees(model) - measured, color=colour)
        angles.set_title(name.replace("_", " "))
        misses.set_xlabel("time, s")
    panels[0][0].set_ylabel("angle, deg")
    panels[0][1].set_ylabel("miss, deg")
    figure.legend(
        *panels[0][0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        frameon=False,
    )
    caption = (
        "Measured and predicted motion in a held-out window. It is the one in which the known "
        "model's miss is the median."
    )
    return picture(figure, "robot_motion", caption)
