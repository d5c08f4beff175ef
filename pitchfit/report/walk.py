"""The report's section on the tuned walk."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from PIL import Image, ImageDraw

from pitchfit.ball.summary import counted
from pitchfit.evaluation.walk.gallery import Animation, Path
from pitchfit.evaluation.walk.validation import CommandRun, WalkReport
from pitchfit.gait.config import AxisMap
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

PIXELS_PER_METRE, WIDTH, HEIGHT, OVERSAMPLING = 220, 480, 300, 2
SIDE_COLOURS = {"left": FITTED, "right": PALETTE[0], "middle": ACTUAL}


def walk_section(report: WalkReport, server: str = "") -> Section:
    walk, metrics = report.walk, report.metrics
    server = server or ("a server with the twin's physics" if walk.twin else walk.server)
    blocks: list[Block] = [
        f"The {walk.robot.name} walked on {server} by its own senses, from starts that tuning "
        "never saw. Pushes, paths and the animation were run without a server, on the same model."
    ]
    falls, runs = (
        sum(value or 0 for name, value in metrics.items() if name.endswith(ending))
        for ending in ("_falls", "_runs")
    )
    if falls:
        blocks.append(Notice(f"It fell in {falls:g} of these runs."))
    blocks += [_figures(report), _velocities(report)]
    if report.command_runs:
        blocks.append(commands_picture(report.command_runs))
    if report.animation:
        blocks += [_animation(report.animation), _paths(report)]
    if any(each.best for each in report.rounds):
        blocks += [_tuning_curve(report), _rounds(report)]
    speed = metrics.get("walk_top_speed")
    held = f"holds {speed:.2f} m/s" if speed else "does not hold its top speed"
    lead = f"The {walk.robot.name} {held}, and fell in {falls:g} of {counted(round(runs), 'run')}."
    mend = " The table below says when; tune it further on those tasks, or lower its limits."
    return Section("The tuned walk", blocks, [lead + mend * bool(falls)])


def commands_picture(runs: Sequence[CommandRun]) -> Picture:
    figure = new_figure(3.0)
    asked = np.reshape([x for run in runs for x in run.asked], (-1, 3))
    achieved = np.reshape([x for run in runs for x in run.achieved], (-1, 3))
    titles = ("Forward, m/s", "Sideways, m/s", "Turn, rad/s")
    for axis, (axes, title) in enumerate(zip(figure.subplots(1, 3), titles, strict=True)):
        axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.8)
        axes.plot(asked[:, axis], achieved[:, axis], ".", color=FITTED, markersize=4)
        axes.set(title=title, xlabel="commanded", ylabel="" if axis else "achieved")
    return picture(figure, "commands", "A new command every 2 s, and the velocity at its end.")


def _figures(report: WalkReport) -> Table:
    def shown(name: str, form: str) -> str:
        value = report.metrics.get(f"walk_{name}")
        return "not measured" if value is None else form.format(value)

    def falls(name: str) -> str:
        return f"{shown(f'{name}_falls', '{:g}')} of {shown(f'{name}_runs', '{:g}')}"

    rows = [
        ["Top speed, held for 24 s", shown("top_speed", "{:.2f} m/s")],
        ["Speed in the fifth second", shown("speed_by_5_s", "{:.2f} m/s")],
        *(
            [f"{name.capitalize()} at the limit", shown(f"{name}_speed", "{:.2f} " + unit)]
            for name, unit in (("backward", "m/s"), ("sideways", "m/s"), ("turn", "rad/s"))
            if "walk_limit_runs" in report.metrics
        ),
        ["From top speed to standing", shown("stop_seconds", "{:.1f} s")],
        ["Falls in sprints, with the stop", falls("sprint")],
        ["Falls with a random command every 2 s", falls("command")],
        ["Falls when pushed", falls("push")],
        ["Falls while holding commands", falls("tracking")],
        *(
            [f"Largest error of a {name} command", shown(f"{name}_error", "{:.1%}")]
            for name in ("forward", "backward", "sideways", "turn")
        ),
        ["Speed when told to stand", shown("standing_speed", "{:.3f} m/s")],
    ]
    return Table(["", "Worst run, or count"], rows)


def _velocities(report: WalkReport) -> Picture:
    figure = new_figure(3.0)
    sprint, *panels = figure.subplots(1, 4)
    sprint.plot(
        0.25 + 0.5 * np.arange(len(report.sprint_speeds)), report.sprint_speeds, color=ACTUAL
    )
    sprint.set(title="A sprint and its stop", xlabel="time, s", ylabel="speed, m/s")
    maps = report.walk.velocity_map
    named = [
        ("Forward, m/s", maps.forward),
        ("Sideways, m/s", maps.sideways),
        ("Turn, rad/s", maps.turn),
    ]
    for axis, (axes, (title, measured)) in enumerate(zip(panels, named, strict=True)):
        axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.8)
        # An axis that was not identified keeps the default map, which is no measurement.
        if measured != AxisMap():
            points = measured.commanded, measured.achieved
            axes.plot(*points, "s", color=PALETTE[0], mfc="none", label="gait alone")
        held = [each for each in report.held if each.asked[axis]]
        asked, achieved = (
            [each.asked[axis] for each in held],
            [each.achieved[axis] for each in held],
        )
        if held:
            axes.plot(asked, achieved, "o", color=FITTED, markersize=4, label="through the map")
        axes.set(title=title, xlabel="commanded", ylabel="achieved" if axis == 0 else "")
    if drawn := next((axes for axes in panels if axes.get_legend_handles_labels()[0]), None):
        drawn.legend(frameon=False, fontsize="small", handletextpad=0, borderaxespad=0)
    caption = (
        "Commanded against achieved velocity. The squares were measured without the map, "
        "and make the map; the dots are other commands, given through it."
    )
    return picture(figure, "walk_velocities", caption)


def _paths(report: WalkReport) -> Picture:
    figure = new_figure()
    parallel, turning = figure.subplots(1, 2)
    _draw_paths(parallel, "Parallel walks", report.parallel, "{0:.2f}, {1:.2f} m/s")
    _draw_paths(turning, "Turning walks", report.turning, "{2:.1f} rad/s")
    return picture(figure, "walk_paths", "The torso from above, setting off from rest along x.")


def _draw_paths(axes: Axes, title: str, paths: Sequence[Path], label: str) -> None:
    for path, colour in zip(paths, PALETTE, strict=False):
        axes.plot(*np.transpose(path.points), color=colour, label=label.format(*path.asked))
    axes.set(title=title, xlabel="x, m", ylabel="y, m", aspect="equal")
    axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))


def _tuning_curve(report: WalkReport) -> Picture:
    figure = new_figure(3.2)
    axes = figure.subplots()
    done = 0
    for number, each in enumerate((each for each in report.rounds if each.best), start=1):
        generations = done + 1 + np.arange(len(each.best))
        style = ".-" if len(each.best) < 5 else "-"
        axes.plot(generations, each.median, style, color=MUTED, linewidth=0.8)
        axes.plot(generations, each.best, style, color=FITTED, linewidth=1.2)
        axes.axvline(done + 0.5, color=MUTED, linewidth=0.5, linestyle=":")
        axes.text(done + 1, 1, str(number), transform=axes.get_xaxis_transform(), va="bottom")
        done += len(each.best)
    axes.legend(axes.lines[:2], ["median candidate", "best candidate"], frameon=False)
    axes.set(xlabel="generation", ylabel="cost")
    caption = (
        "The tuning curve, with each round's number. Rounds have different tasks and each "
        "generation has new seeds, so compare trends within a round."
    )
    return picture(figure, "walk_tuning", caption)


def _rounds(report: WalkReport) -> Table:
    rows = [
        [
            f"{number}. {each.name}",
            str(len(each.best)),
            f"{each.start_score['cost']:.3f}",
            f"{each.winner_score['cost']:.3f}",
            "the winner" if each.improved else "the start",
        ]
        for number, each in enumerate((each for each in report.rounds if each.best), start=1)
    ]
    header = ["Round", "Generations", "Start's cost", "Winner's cost", "Kept"]
    return Table(header, rows, "Each round, on seeds that its search never saw", folded=True)


def _animation(animation: Animation) -> Picture:
    scale, width, height = (OVERSAMPLING * size for size in (PIXELS_PER_METRE, WIDTH, HEIGHT))
    ground = height - 0.12 * scale
    frames = np.array(animation.frames) / 1000
    camera = np.linspace(frames[0, 0, 0], frames[-1, 0, 0], len(frames))
    images = []
    for points, centre in zip(frames, camera, strict=True):
        image = Image.new("RGB", (width, height), "white")
        draw = ImageDraw.Draw(image)
        draw.line([(0, ground), (width, ground)], MUTED, 2)
        for mark in np.arange(np.floor(centre) - 2, centre + 2, 0.5):
            across = width / 2 + (mark - centre) * scale
            draw.line([(across, ground), (across - 12, ground + 24)], MUTED, 2)
        pixels = [(width / 2 + (x - centre) * scale, ground - z * scale) for x, _, z in points]
        first = 0
        for side, count in animation.chains:
            line, first = pixels[first : first + count], first + count
            draw.line(line, SIDE_COLOURS[side], 10, joint="curve")
            if side == "middle":
                (x, y), radius = line[-1], 0.07 * scale
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), SIDE_COLOURS[side])
        images.append(image.reduce(OVERSAMPLING).quantize(16, Image.Quantize.FASTOCTREE))
    content = io.BytesIO()
    duration = round(2000 * animation.interval)
    images[0].save(
        content, "GIF", save_all=True, append_images=images[1:], duration=duration, loop=0
    )
    caption = (
        f"Asked for {animation.speed:.2f} m/s, shown at half speed. The marks are 0.5 m apart."
    )
    return Picture("walk.gif", content.getvalue(), caption)
