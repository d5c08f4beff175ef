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
    sim = simulator(config)
    frames = []
    for pose in poses[-75:]:
        sim.data.qpos[:] = pose
        mujoco.mj_kinematics(sim.model, sim.data)
        mujoco.mj_comPos(sim.model, sim.data)
        lines = _skeleton(config)
        points = np.concatenate([line for _, line in lines])
        frames.append(tuple(map(tuple, np.rint(1000 * points).astype(int).tolist())))
    chains = tuple((side, len(line)) for side, line in lines)
    return Animation(speed=top[0], interval=config.cycle, chains=chains, frames=tuple(frames))


def _skeleton(config: WalkConfig) -> list[tuple[str, np.ndarray]]:
    sim = simulator(config)
    data, skeleton = sim.data, sim.skeleton

    def joint(effector: str) -> np.ndarray:
        return data.xanchor[skeleton.hinges[effector].id]

    def beyond(effector: str, offset: tuple[float, float, float]) -> np.ndarray:
        body = skeleton.hinges[effector].bodyid[0]
        return joint(effector) + data.xmat[body].reshape(3, 3) @ offset

    def tip(effector: str) -> np.ndarray:
        return np.asarray(
            2 * data.subtree_com[skeleton.hinges[effector].bodyid[0]] - joint(effector)
        )

    pelvis = np.mean([joint(leg[0]) for leg in skeleton.legs], axis=0)
    chest = np.mean([joint(arm[0]) for arm in skeleton.arms] or [data.body("torso").xpos], axis=0)
    lines = [("middle", np.array([pelvis, chest, *map(tip, skeleton.neck[-1:])]))]
    for index, side, leg in ((1, "right", config.robot.right), (0, "left", config.robot.left)):
        hip, *_, knee, _, ankle = (link.joint for link in leg.links)
        sole = [beyond(ankle, (x, 0, -leg.sole)) for x in (-leg.heel, leg.toe)]
        lines.append(
            (side, np.array([pelvis, *map(joint, (hip, knee, ankle)), *sole, joint(ankle)]))
        )
        for arm in skeleton.arms[index : index + 1]:
            lines.append((side, np.array([chest, joint(arm[0]), joint(arm[-1]), tip(arm[-1])])))
    return lines
