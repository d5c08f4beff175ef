"""The hexapod walking, drawn with Pillow so that it needs no display or OpenGL."""

import io
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from pitchfit.agent.hexapod import LIFT_PHASE
from pitchfit.hexapod.model import FOOT_RADIUS, SEGMENT_HALF_LENGTH, TOUCH
from pitchfit.hexapod.motion import Floats, Limbs
from pitchfit.hexapod.setup import Geometry
from pitchfit.hexapod.simulation import Run
from pitchfit.report.parts import ACTUAL, FITTED, MUTED, PALETTE, Picture

SECONDS, FRAME_RATE = 4.0, 25
WIDTH, HEIGHT = 480, 300
TRIPOD_COLOURS = (FITTED, PALETTE[0])
PAPER, GRID = "#ffffff", "#dddddd"
_INK = {colour: index for index, colour in enumerate((PAPER, GRID, MUTED, ACTUAL, *TRIPOD_COLOURS))}
TILE = 0.25
VIEW = np.array([[0.94, 0.34, 0], [0.2, -0.55, -0.81]])
"""World to screen, from above the robot's right side."""


def animation(runs: Mapping[str, Run]) -> Picture:
    times = np.arange(SECONDS * FRAME_RATE) / FRAME_RATE
    frames = [_blank(WIDTH * len(runs)) for _ in times]
    font = ImageFont.load_default(15)
    for column, (name, run) in enumerate(runs.items()):
        motion = run.motion.at(times)
        limbs = motion.limbs(run.setup.geometry)
        for index, frame in enumerate(frames):
            panel = _blank(WIDTH - 8)
            draw = ImageDraw.Draw(panel)
            _draw(draw, limbs, index, motion.position[index], run.setup.geometry)
            label = f"{name}: {motion.position[index, 0]:z.2f} m in {times[index]:.1f} s"
            draw.text((8, 6), label, fill=_INK[ACTUAL], font=font)
            frame.paste(panel, (column * WIDTH, 0))
    buffer = io.BytesIO()
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=1000 // FRAME_RATE, loop=0
    )
    caption = f"In real time, on tiles of {TILE} m. A filled foot is on the floor."
    return Picture("hexapod.gif", buffer.getvalue(), caption)


def _blank(width: int) -> Image.Image:
    """With a palette, which spares the GIF writer its slow choice of colours."""
    image = Image.new("P", (width, HEIGHT), _INK[PAPER])
    image.putpalette([part for colour in _INK for part in ImageColor.getrgb(colour)])
    return image


def _draw(
    draw: ImageDraw.ImageDraw, limbs: Limbs, frame: int, middle: Floats, geometry: Geometry
) -> None:
    reach = max(1.5 * geometry.segment_spacing, geometry.middle_hip_offset + geometry.leg_length)
    scale, centre = 0.42 * WIDTH / reach, middle * [1, 1, 0]

    def screen(*points: Floats) -> list[float]:
        pixels = (np.array(points) - centre) @ VIEW.T * scale + [WIDTH / 2, 0.6 * HEIGHT]
        return pixels.ravel().tolist()

    corner = np.round(centre / TILE) * TILE
    for along, across in (np.eye(3)[:2], np.eye(3)[1::-1]):
        for offset in np.arange(-round(2 * reach / TILE), round(2 * reach / TILE) + 1) * TILE:
            start = corner + offset * across
            draw.line(screen(start - 2 * reach * along, start + 2 * reach * along), _INK[GRID])
    hips, tips, feet, ups = (part[frame] for part in (limbs.hip, limbs.tip, limbs.foot, limbs.up))
    for leg, (hip, tip, foot) in enumerate(zip(hips, tips, feet, strict=True)):
        colour = _INK[TRIPOD_COLOURS[LIFT_PHASE[leg]]]
        draw.line(screen(hip, tip, foot), colour, 4, joint="curve")
        x, y = screen(foot)
        fill = colour if foot[2] < FOOT_RADIUS + TOUCH else _INK[PAPER]
        draw.ellipse([x - 6, y - 6, x + 6, y + 6], fill, colour, 2)
    draw.line(screen(*(hips[:3] + hips[3:]) / 2), _INK[ACTUAL], 4)
    for left, right, up in zip(hips[:3], hips[3:], ups[:3], strict=True):
        ahead = np.cross(left - right, up)
        ahead *= SEGMENT_HALF_LENGTH * geometry.segment_spacing / np.linalg.norm(ahead)
        outline = screen(left + ahead, right + ahead, right - ahead, left - ahead)
        draw.polygon(outline, _INK[MUTED], _INK[ACTUAL])
