"""The report's sections on the hexapod."""

from collections.abc import Mapping, Sequence

import numpy as np

from pitchfit.agent.hexapod import LEGS, LIFT_PHASE, HexapodConfig, TripodController
from pitchfit.hexapod.identification.identify import IdentifiedHexapod
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.simulation import Run, simulate
from pitchfit.hexapod.sweep import Sweep, SweepPoint
from pitchfit.hexapod.unreal import unreal_rows
from pitchfit.hexapod.validation import FloorRun, trial_metrics
from pitchfit.report.hexapod_animation import SECONDS, TRIPOD_COLOURS, animation
from pitchfit.report.parts import (
    ACTUAL,
    FITTED,
    MUTED,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)

MODEL_ONLY = Notice("These figures are of pitchfit's MuJoCo model, not of Unreal.")
CYCLES = 3


def trials_section(trials: Sequence[FloorRun]) -> Section:
    figures = trial_metrics(list(trials))
    summary = (
        f"The tuned gait walks at {figures['hexapod_speed']:.2f} m/s, and the defaults at "
        f"{figures['hexapod_default_speed']:.2f} m/s. It drifts at most "
        f"{figures['hexapod_drift']:.1f} degrees in 20 s."
    )
    header = [
        "friction",
        "contact time, ms",
        "defaults, m/s",
        "tuned, m/s",
        "drift, deg",
        "power, W",
    ]
    rows = [
        [
            f"{trial.floor.friction:.2f}",
            f"{1000 * trial.floor.contact_time:.1f}",
            f"{trial.default_speed:.3f}",
            f"{trial.speed:.3f}",
            f"{trial.drift:.1f}",
            f"{trial.power:.0f}",
        ]
        for trial in trials
    ]
    table = Table(header, rows, "20 s on each floor. A shorter contact time is a stiffer floor.")
    return Section("On floors that tuning never saw", [table], [summary, MODEL_ONLY])


def gait_section(setups: Mapping[str, Setup], *notices: Notice) -> Section:
    runs = {
        name: simulate(setup, max(SECONDS, (CYCLES + 1) * setup.config.drive_period))
        for name, setup in setups.items()
    }
    return Section("Gait", [animation(runs), _drives(runs), _footfalls(runs)], notices)


def sweep_section(setup: Setup, sweep: Sweep, points: Sequence[SweepPoint]) -> Section:
    figure = new_figure(2.8)
    values, given = [point.value for point in points], float(setup.value(sweep.parameter))
    labels = {"speed": "speed, m/s", "drift": "drift, degrees", "power": "power, W"}
    for axes, (name, label) in zip(figure.subplots(1, 3), labels.items(), strict=True):
        figures = np.array([getattr(point, name) for point in points], float)
        axes.plot(values, figures, "o-", color=FITTED)
        if sweep.low <= given <= sweep.high:
            axes.axvline(given, color=MUTED, linestyle=":")
        axes.set_xlabel(sweep.parameter, parse_math=False)
        axes.set_ylabel(label)
        axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    caption = f"{sweep.seconds:g} s at each value. Unswept, {sweep.parameter} is {given:g}."
    blocks: list[Block] = [picture(figure, "sweep", caption)]
    if unstable := [f"{point.value:g}" for point in points if point.speed is None]:
        blocks.append(Notice(f"The simulation is unstable at {', '.join(unstable)}."))
    best = max(points, key=lambda point: point.speed or 0)
    lead = f"Changing only this, {best.value:g} is the fastest tried, at {best.speed or 0:.2f} m/s."
    return Section(f"Speed against {sweep.parameter}", blocks, [lead] if best.speed else [])


def identification_section(found: IdentifiedHexapod, truth: Mapping[str, float]) -> Section:
    rows = [
        [name, f"{truth[name]:g}"]
        + (
            ["-", str(each.reason)]
            if each.value is None
            else [f"{each.value:.5g}", f"{each.low:.5g} to {each.high:.5g}"]
        )
        for name, each in found.drives.items()
    ]
    header = ["drive", "hidden", "found", "95 % interval"]
    blocks: list[Block] = [Table(header, rows, "From the motion in one noisy, simulated run.")]
    if held_out := found.held_out:
        blocks.append(
            f"On a held-out run on another floor, these drives predict "
            f"{held_out.predicted_speed:.3f} m/s against {held_out.speed:.3f} m/s logged. "
            f"Noise included, legs are {held_out.leg_error:.4f} rad off, and feet "
            f"{1000 * held_out.foot_error:.1f} mm."
        )
    misses = [abs(x.value / truth[name] - 1) for name, x in found.drives.items() if x.value]
    lead = f"From simulated motion, {len(misses)} of {len(rows)} hidden drives were found"
    lead += f", none more than {max(misses):.2%} off." if misses else "."
    return Section("Identification", blocks, [lead, *map(Notice, found.warnings)])


def unreal_section(untuned: HexapodConfig, tuned: HexapodConfig) -> Section:
    pairs = zip(unreal_rows(untuned), unreal_rows(tuned), strict=True)
    rows = [[name, old, new] for (name, old), (_, new) in pairs]
    changed = "; ".join(f"{name} {new}" for name, old, new in rows if new != old)
    lead = f"Set {changed}." if changed else "The defaults stay as they are."
    return Section("To type into Unreal", [Table(["name", "default", "tuned"], rows)], [lead])


def _drives(runs: Mapping[str, Run]) -> Picture:
    figure = new_figure(4.4)
    panels = figure.subplots(3, len(runs), sharex="col", squeeze=False)
    for (phase, swing, lift), (name, run) in zip(panels.T, runs.items(), strict=True):
        config = run.setup.config
        controller, t = TripodController(config), np.linspace(0, 2 * config.drive_period, 800)[1:-1]
        for index, colour in enumerate(TRIPOD_COLOURS):
            phase.plot(t, controller.phases(t)[:, index], color=colour)
            swing.plot(t, controller.swing(t)[:, index], color=colour)
            lift.plot(t, controller.lift(t)[:, index], color=colour)
        for sign in (1, -1):
            phase.axhline(
                sign * config.drive_threshold, color=ACTUAL, linestyle="--", linewidth=0.8
            )
        phase.set(title=name, ylabel="phase")
        swing.set(ylabel="swing, rad/s²")
        lift.set(ylabel="lift, N", xlabel="time, s")
    caption = (
        "The drives of the left front leg (blue) and left middle leg. Dashes are the threshold."
    )
    return picture(figure, "drives", caption)


def _footfalls(runs: Mapping[str, Run]) -> Picture:
    figure = new_figure(2.4)
    order = np.argsort(LIFT_PHASE, kind="stable")
    panels = figure.subplots(1, len(runs), squeeze=False)[0]
    for axes, (name, run) in zip(panels, runs.items(), strict=True):
        t = run.motion.t
        shown = t >= t[-1] - CYCLES * run.setup.config.drive_period
        for row, down in enumerate(run.footfalls[shown][:, order].T):
            colour = TRIPOD_COLOURS[LIFT_PHASE[order[row]]]
            axes.fill_between(
                t[shown], row - 0.35, row + 0.35, where=down, color=colour, linewidth=0
            )
        axes.set_yticks(range(len(LEGS)), [LEGS[leg].upper() for leg in order])
        axes.set(title=name, xlabel="time, s", ylim=(len(LEGS) - 0.4, -0.6))
    return picture(figure, "footfalls", "Footfalls: a bar is a foot on the floor.")
