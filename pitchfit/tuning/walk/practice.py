"""Walking with noisy reflexes, and what each cycle of that was worth."""

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.controller.reflexes import FELT, OUTPUTS
from pitchfit.platforms.rcsssmj.quick.rollout import walk
from pitchfit.tuning.policy import Experience
from pitchfit.tuning.walk.tasks import Task

_FELT = np.dtype([(name, np.float32, FELT[name].shape) for name in FELT.names or ()])
SAFE_GAP = 0.01
"""Legs that come nearer to each other than this earn less (m)."""


def practise(config: WalkConfig, task: Task, seed: int, spread: np.ndarray) -> Experience:
    episode = task.episode(config.limits, seed)
    shape = round(episode.seconds / config.cycle), OUTPUTS
    noise = spread * np.random.default_rng([2, seed]).standard_normal(shape, np.float32)
    walked = walk(config, episode, noise)
    cycles = walked.cycles[min(round(SETTLE_TIME / config.cycle), len(walked.cycles) - 1) :]
    inputs = np.ascontiguousarray(cycles["felt"])
    felt = felt_in(inputs)
    rewards = _rewards(felt, cycles["overlap"])
    acted = felt["stepping"] > 0
    return Experience(inputs, cycles["noise"].copy(), acted, rewards, walked.trace.fell)


def felt_in(inputs: np.ndarray) -> np.ndarray:
    """The inputs of an `Experience`, by the names of `FELT`."""
    return inputs.view(_FELT)[:, 0]


def _rewards(felt: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    missed = np.abs(felt["missed"]) @ (1.5, 1.0, 0.8)
    wobble = 0.03 * np.abs(felt["gyro"]).sum(axis=1) + 0.3 * np.abs(felt["attitude"][:, 0])
    effort = 0.5 * (felt["offset"] ** 2).sum(axis=(1, 2))
    # What the integrator makes up for is still an error whenever the command changes.
    effort += 0.2 * np.abs(felt["trim"]).sum(axis=1) * felt["stepping"]
    marking_time = 0.3 * felt["stepping"] * ~felt["command"].any(axis=1)
    crowding = np.maximum(overlap / SAFE_GAP + 1, 0)
    return np.asarray(np.exp(-(missed + wobble + effort + marking_time + crowding)), np.float32)
