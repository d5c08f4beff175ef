"""The log of rcsssmj, the league's MuJoCo server: a line of RSMP a frame."""

import re

import numpy as np

from pitchfit.logs.clock import Clock, count_runs, fill_gaps
from pitchfit.logs.formats import header
from pitchfit.logs.formats.scene import scanner
from pitchfit.logs.formats.scene.frames import Frames
from pitchfit.logs.formats.scene.rows import parts
from pitchfit.logs.log import Reading
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

PHYSICS_STEP = 0.005
_JUMP = 0.02


def read(source: Source, options: ReadOptions) -> Reading:
    version = re.search(rb"\(RSMP (\d+) (\d+)\)", source.head)
    if version and version[1] != b"1":
        raise source.error(
            f"RSMP {version[1].decode()}.{version[2].decode()} is not supported; only 1.x is"
        )
    frames = Frames(source, y_forward=False)
    t = fill_gaps(frames.column(scanner.SERVER_TIME))
    clock = Clock(count_runs(np.diff(t) <= 0), t, fill_gaps(frames.column(scanner.GAME_TIME)))
    stated = dict(frames.header)
    # The server states each under the other's name.
    if stated.get("goal_width", np.inf) < stated.get("goal_depth", 0):
        stated["goal_width"], stated["goal_depth"] = stated["goal_depth"], stated["goal_width"]
    log = source.description(
        "rcsssmj",
        server="rcsssmj",
        header=stated,
        ball_radius=header.ball_radius(stated),
        calls=frames.calls.all(),
    )
    return Reading(log, parts(source.name, frames, clock, teleport_delay))


def teleport_delay(frames: np.ndarray, t: np.ndarray) -> np.ndarray:
    """One physics step for each frame that shows the ball at the moment it was placed.

    Every other pose is a step older than its stamp. A ball is placed unrotated, but one placed a
    cycle before the frame can still be so; the parabola through the next three frames tells which.
    """
    position, fresh = frames[:, scanner.POSE : scanner.POSE + 3], frames[:, scanner.FRESH] > 0
    unrotated = np.count_nonzero(frames[:, scanner.POSE + 4 :], axis=1) == 0
    delay = np.zeros(len(frames))
    now = np.flatnonzero((fresh & unrotated)[1:-3]) + 1
    before = position[np.maximum(now - 2, 0)]
    coasting = 2 * position[now - 1] - before
    jumped = np.linalg.norm(position[now] - coasting, axis=1) > _JUMP
    now = now[(jumped | ~unrotated[now - 1]) & fresh[now + 1] & fresh[now + 2] & fresh[now + 3]]
    now = now[t[now + 1] - t[now] > 2 * PHYSICS_STEP]
    first, second, third = (position[now + ahead] for ahead in (1, 2, 3))

    def miss(frames_back: np.ndarray) -> np.ndarray:
        back = frames_back[:, None]
        bend = back * (back + 1) / 2 * (third - 2 * second + first)
        return np.linalg.norm(first - back * (second - first) + bend - position[now], axis=1)

    short = 1 - PHYSICS_STEP / (t[now + 1] - t[now])
    late = miss(short)
    speed_miss = np.linalg.norm(second - first, axis=1) * (1 - short)
    delay[now[(late < miss(np.ones(len(now)))) & (late < speed_miss)]] = PHYSICS_STEP
    return delay
