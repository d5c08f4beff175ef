"""SimSpark's monitor format: the server's own log, a saved stream, or RoboViz's recording."""

import re

import numpy as np

from pitchfit.logs.clock import frozen_time, steady_clock
from pitchfit.logs.formats import header
from pitchfit.logs.formats.scene import scanner
from pitchfit.logs.formats.scene.frames import Frames
from pitchfit.logs.formats.scene.rows import parts
from pitchfit.logs.log import Reading
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

STREAM_INTERVAL = 0.04
_FULL_FRAME_SECONDS = 3.0


def read(source: Source, options: ReadOptions) -> Reading:
    version = re.search(rb"\(R(?:SG|DS) (\d+) (\d+)\)", source.head)
    if version and version[1] != b"0":
        raise source.error(
            f"SimSpark scene format {version[1].decode()}.{version[2].decode()} is not supported; "
            "only 0.x is"
        )
    frames = Frames(source, y_forward=True)
    full = frames.column(scanner.IS_FULL)
    assumed = 1 / options.fps if options.fps else _interval_from_full_frames(full)
    clock = steady_clock(frames.column(scanner.GAME_TIME), assumed)
    if clock.interval is None and not options.fps:
        source.assumptions.append(frozen_time(assumed))
    _warn_if_lossy(source, frames.column(scanner.FRAME_MODE), full, clock.run)
    log = source.description(
        "simspark",
        server="simspark",
        header=frames.header,
        ball_radius=header.ball_radius(frames.header),
        calls=frames.calls.all(),
    )
    return Reading(log, parts(source.name, frames, clock, None))


def _interval_from_full_frames(full: np.ndarray) -> float:
    """The server's own log has a full frame every 3 s, or one frame later; a stream has none."""
    gaps = np.diff(np.flatnonzero(full))
    for interval in (0.2, 0.02, 0.04, 0.1):
        period = round(_FULL_FRAME_SECONDS / interval)
        if np.isin(gaps, (period, period + 1)).sum() >= 2 and gaps.max() <= period + 1:
            return interval
    return STREAM_INTERVAL


def _warn_if_lossy(source: Source, modes: np.ndarray, full: np.ndarray, run: np.ndarray) -> None:
    changes = (np.diff(modes) != 0) & (np.diff(run) == 0)
    late = np.count_nonzero(changes & full[1:])
    if late >= 2 and 2 * late >= np.count_nonzero(changes):
        source.warnings.append(
            "a monitor was connected while the server wrote this log, so play modes can be up to "
            "3 s late and some poses are missing; a saved stream has neither fault"
        )
