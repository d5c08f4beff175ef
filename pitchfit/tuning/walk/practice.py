"""Walking with noisy reflexes, and what each cycle of that was worth."""

import numpy as np

from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.controller import SETTLE_TIME
from pitchfit.gait.controller.reflexes import FELT, INPUTS, OUTPUTS
from pitchfit.gait.episodes import Episode
from pitchfit.gait.walker import Walker
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.tuning.policy import Experience


class _Explorer(Walker):
    def __init__(self, config: WalkConfig, noise: np.ndarray) -> None:
        super().__init__(config)
        self.felt, self.cycles = np.zeros((len(noise), INPUTS)), 0
        self._noise, self._slots = noise, (self.memory["noise"][0], self.memory["felt"][0])

    def step(self, senses: np.ndarray, velocity: Velocity) -> np.ndarray:
        self._slots[0][:] = self._noise[self.cycles]
        motors = super().step(senses, velocity)
        self.felt[self.cycles] = self._slots[1]
        self.cycles += 1
        return motors


def practise(config: WalkConfig, episode: Episode, spread: np.ndarray) -> Experience:
    shape = round(episode.seconds / config.cycle), OUTPUTS
    noise = spread * np.random.default_rng([2, episode.seed or 0]).standard_normal(
        shape, np.float32
    )
    explorer = _Explorer(config, noise)
    trace = roll_out(config, episode, rough=True, walker=explorer)
    rows = slice(min(round(SETTLE_TIME / config.cycle), explorer.cycles - 1), explorer.cycles)
    inputs = explorer.felt[rows]
    felt = inputs.view(FELT)[:, 0]
    acted = felt["stepping"] > 0
    return Experience(inputs.astype(np.float32), noise[rows], acted, _rewards(felt), trace.fell)


def _rewards(felt: np.ndarray) -> np.ndarray:
    missed = np.abs(felt["missed"]) @ (1.5, 1.0, 0.5)
    wobble = 0.03 * np.abs(felt["gyro"]).sum(axis=1) + 0.3 * np.abs(felt["attitude"][:, 0])
    effort = 0.5 * (felt["offset"] ** 2).sum(axis=(1, 2))
    marking_time = 0.2 * felt["stepping"] * ~felt["command"].any(axis=1)
    return np.asarray(np.exp(-(missed + wobble + effort + marking_time)))
