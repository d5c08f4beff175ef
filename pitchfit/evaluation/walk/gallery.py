"""Walks made in process for the report to draw: the paper's Figs. 8 and 9, and an animation."""

from typing import Any

import mujoco
import numpy as np

from pitchfit.documents import Record
from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.episodes import Episode
from pitchfit.platforms.rcsssmj.rollout import roll_out, simulator

PATH_SECONDS, PATH_SPEED = 5.0, 0.3
ORIGIN = (0.0, 0.0, 0.0)


class Path(Record):
    asked: Velocity
    points: tuple[tuple[float, float], ...]
    """The torso, from above."""


class Animation(Record):
    speed: float
    interval: float
    chains: tuple[tuple[str, int], ...]
    """The side (`left`, `right` or `middle`) and the number of points of each line of a frame."""
    frames: tuple[tuple[tuple[int, int, int], ...], ...]
    """In millimetres."""


def drawn(config: WalkConfig) -> dict[str, Any]:
    return {
        "parallel": parallel_walks(config),
        "turning": turning_walks(config),
        "animation": animation(config),
    }


def parallel_walks(config: WalkConfig) -> tuple[Path, ...]:
    speed = min(PATH_SPEED, config.limits.sideways, config.limits.backward)
    bearings = np.radians([0, 45, 90, 180, -135, -45])
    directions = np.column_stack([np.cos(bearings), np.sin(bearings)]).round(9) + 0.0
    return tuple(_path(config, (speed * x, speed * y, 0.0)) for x, y in directions)


def turning_walks(config: WalkConfig) -> tuple[Path, ...]:
    return tuple(_path(config, (0.5, 0.0, turn)) for turn in (1.2, 0.6, -0.3, -0.9))


def _path(config: WalkConfig, velocity: Velocity) -> Path:
    asked = config.limits.clamp(velocity)
    trace = roll_out(config, Episode(seconds=PATH_SECONDS, commands=((0, asked),), start=ORIGIN))
    return Path(asked=asked, points=tuple(map(tuple, trace.poses[::2, :2].round(3).tolist())))


def animation(config: WalkConfig) -> Animation:
    """A stick figure of the last second and a half of a sprint."""
    top = (config.limits.forward, 0.0, 0.0)
    poses: list[np.ndarray] = []
    roll_out(config, Episode(seconds=6.0, commands=((0, top),), start=ORIGIN), poses)
    sim = simulator(config.robot.name)
    frames = []
    for pose in poses[-75:]:
        sim.data.qpos[:] = pose
        mujoco.mj_kinematics(sim.model, sim.data)
        lines = _skeleton(config)
        points = np.concatenate([line for _, line in lines])
        frames.append(tuple(map(tuple, np.rint(1000 * points).astype(int).tolist())))
    chains = tuple((side, len(line)) for side, line in lines)
    return Animation(speed=top[0], interval=config.cycle, chains=chains, frames=tuple(frames))


def _skeleton(config: WalkConfig) -> list[tuple[str, np.ndarray]]:
    sim = simulator(config.robot.name)
    model, data = sim.model, sim.data

    def joint(effector: str) -> np.ndarray:
        return data.xanchor[model.actuator(f"{effector}_pos").trnid[0]]

    def beyond(effector: str, offset: tuple[float, float, float]) -> np.ndarray:
        body = model.jnt_bodyid[model.actuator(f"{effector}_pos").trnid[0]]
        return joint(effector) + data.xmat[body].reshape(3, 3) @ offset

    pelvis = (joint("lle1") + joint("rle1")) / 2
    lines = [("middle", np.array([pelvis, joint("he1"), beyond("he2", (0, 0, 0.09))]))]
    for side, leg, out in (("right", config.robot.right, -1), ("left", config.robot.left, 1)):
        hip, *_, knee, _, ankle = (link.joint for link in leg.links)
        sole = [beyond(ankle, (x, 0, -leg.sole)) for x in (-leg.heel, leg.toe)]
        lines.append(
            (side, np.array([pelvis, *map(joint, (hip, knee, ankle)), *sole, joint(ankle)]))
        )
        shoulder, elbow = f"{side[0]}ae2", f"{side[0]}ae4"
        arm = [joint("he1"), joint(shoulder), joint(elbow), beyond(elbow, (0, out * 0.18, 0))]
        lines.append((side, np.array(arm)))
    return lines
