"""Proximal policy optimisation (PPO), for any task with a reward at each cycle.

A search learns one number from an episode, and this learns from each of its cycles. It knows
nothing of robots.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from threadpoolctl import ThreadpoolController

from pitchfit.tuning.network import Adam, Layers, activations, gradients, random_layers, rescaled

DISCOUNT, TRACE_DECAY = 0.98, 0.92
CLIP, EPOCHS, BATCH = 0.2, 3, 1024
CRITIC_WIDTH, CRITIC_RATE = 128, 1e-3
FAILURE = -2.0
"""The value of having failed, where full reward for ever is 1."""
WARM_UP = 3
"""Updates of the critic alone, before its advice is taken."""
AVERAGING = 0.07
"""The newest policy's share in the average, which is steadier than any one of them."""
_BLAS = ThreadpoolController()


@dataclass(frozen=True)
class Experience:
    """An episode, with a row for each cycle."""

    inputs: np.ndarray
    noise: np.ndarray
    """What was added to the policy's outputs."""
    acted: np.ndarray
    """Whether the outputs had any effect."""
    rewards: np.ndarray
    """From 0 to 1, for being in that cycle's state."""
    failed: bool
    """If so, nothing follows the last cycle. If not, it was merely cut short."""


class Learner:
    """Improves the network `policy`. One whose last layer is all zeros begins at random."""

    def __init__(self, policy: Layers, seed: int, noise: float = 0.3) -> None:
        self._seed, random = seed, np.random.default_rng(seed)
        inputs, widths = len(policy[0]) - 1, [layer.shape[1] for layer in policy]
        self._is_new = not policy[-1].any()
        fresh = random_layers([inputs, *widths], 0.0, random)
        self._actor = fresh if self._is_new else [each.astype(np.float32) for each in policy]
        self._average = [layer.copy() for layer in self._actor]
        self._critic = random_layers((inputs, CRITIC_WIDTH, CRITIC_WIDTH, 1), 0.1, random)
        self._mean, self._spread = np.zeros(inputs, np.float32), np.ones(inputs, np.float32)
        self._log_noise = np.full(widths[-1], np.log(noise), np.float32)
        self._adams = Adam([*self._actor, self._log_noise]), Adam(self._critic)
        self._updates, self._rate = np.array(0), np.array(3e-4)

    @property
    def arrays(self) -> list[np.ndarray]:
        """All that it has learned. Filled from those of another, it goes on as that one would."""
        own = self._mean, self._spread, self._log_noise, self._updates, self._rate
        moments = (each for adam in self._adams for each in adam.arrays)
        return [*own, *self._actor, *self._average, *self._critic, *moments]

    def policy(self, averaged: bool = False) -> Layers:
        layers = self._average if averaged else self._actor
        return rescaled(layers, -self._mean / self._spread, 1 / self._spread)

    @property
    def noise(self) -> np.ndarray:
        """The standard deviation with which to explore each output."""
        return np.exp(self._log_noise)

    def learn(self, episodes: Sequence[Experience], stride: float) -> None:
        """Move the policy by about `stride`, as a Kullback-Leibler divergence."""
        random = np.random.default_rng([self._seed, int(self._updates)])
        inputs = np.concatenate([each.inputs for each in episodes])
        if not self._updates:
            self._take_scales(inputs)
        inputs -= self._mean
        inputs /= self._spread
        # The matrices are too small to share among threads, so each network gets one of its own.
        with _BLAS.limit(limits=1), ThreadPoolExecutor(1) as beside:
            values = 1 + _outputs(self._critic, inputs)[:, 0]
            ends = np.cumsum([len(each.rewards) for each in episodes])
            gains = np.concatenate([*map(_advantages, episodes, np.split(values, ends))])
            judged = beside.submit(self._judge, inputs, values + gains, _batches(ends[-1], random))
            acted = np.concatenate([each.acted for each in episodes])
            if self._updates >= WARM_UP and acted.any():
                noise = np.concatenate([each.noise for each in episodes])[acted]
                batches = _batches(len(noise), random)
                self._improve(inputs[acted], noise, gains[acted], stride, batches)
            judged.result()
        for average, layer in zip(self._average, self._actor, strict=True):
            average += (AVERAGING if self._updates else 1) * (layer - average)
        self._updates += 1

    def _take_scales(self, inputs: np.ndarray) -> None:
        self._mean[:], self._spread[:] = inputs.mean(axis=0), inputs.std(axis=0) + 0.02
        if not self._is_new:
            self._actor[0][:] = rescaled(self._actor, self._mean, self._spread)[0]

    def _judge(self, inputs: np.ndarray, returns: np.ndarray, batches: list[np.ndarray]) -> None:
        for rows in batches:
            found = activations(self._critic, inputs[rows])
            error = (1 + found[-1] - returns[rows, None]) / len(rows)
            self._adams[1].step(gradients(self._critic, found, error), CRITIC_RATE)

    def _improve(
        self,
        inputs: np.ndarray,
        noise: np.ndarray,
        gains: np.ndarray,
        stride: float,
        batches: list[np.ndarray],
    ) -> None:
        gains = (gains - gains.mean()) / (gains.std() + 1e-8)
        before, spread = _outputs(self._actor, inputs), self.noise
        actions, unlikely = before + noise, _unlikeliness(noise / spread, self._log_noise)
        for rows in batches:
            found = activations(self._actor, inputs[rows])
            off, gain = (actions[rows] - found[-1]) / self.noise, gains[rows]
            ratio = np.exp(np.minimum(unlikely[rows] - _unlikeliness(off, self._log_noise), 3))
            pull = (-gain * ratio * (np.sign(gain) * (ratio - 1) < CLIP) / len(rows))[:, None]
            slopes = gradients(self._actor, found, pull * off / self.noise)
            self._adams[0].step([*slopes, (pull * (off * off - 1)).sum(axis=0)], float(self._rate))
        moved = (_outputs(self._actor, inputs[::8]) - before[::8]) / spread
        divergence = float((moved**2).sum(axis=1).mean()) / 2
        change = np.clip((stride / (divergence + 1e-9)) ** 0.3, 0.5, 1.3)
        self._rate[...] = min(self._rate * change, 3e-3)


def _batches(count: int, random: np.random.Generator) -> list[np.ndarray]:
    orders = (random.permutation(count) for _ in range(EPOCHS))
    return [rows for order in orders for rows in np.array_split(order, 1 + count // BATCH)]


def _outputs(layers: Layers, inputs: np.ndarray) -> np.ndarray:
    """In pieces that fit in the processor's cache."""
    pieces = np.array_split(inputs, 1 + len(inputs) // BATCH)
    return np.concatenate([activations(layers, piece)[-1] for piece in pieces])


def _unlikeliness(off: np.ndarray, log_noise: np.ndarray) -> np.ndarray:
    return np.asarray((off * off).sum(axis=1) / 2 + log_noise.sum())


def _advantages(episode: Experience, values: np.ndarray) -> np.ndarray:
    """Generalised advantage estimation. Values are scaled so that full reward for ever is 1."""
    ahead = (1 - DISCOUNT) * episode.rewards[1:] + DISCOUNT * values[1:]
    surprises = np.append(ahead, FAILURE if episode.failed else values[-1]) - values
    decay = DISCOUNT * TRACE_DECAY
    gains = accumulate(surprises[::-1].tolist(), lambda later, now: now + decay * later)
    return np.array([*gains][::-1], np.float32)
