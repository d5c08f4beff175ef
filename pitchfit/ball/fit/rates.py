"""How fast the ball slows at each speed, without a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.state import Array

PHASES = {"rolling": "rolls", "flying": "flights"}
NOT_VISCOUS = "the viscous law fits badly"
_SLOWEST = 0.15
_BIN = np.log(1.25)


@dataclass(frozen=True)
class Rates:
    """Samples of the horizontal motion. Under the viscous law, `rate` is alpha at any speed."""

    speed: Array
    rate: Array
    """Deceleration over speed."""
    bearing: Array
    """From the nearest axis of the field, up to pi / 4."""
    episode: Array

    def medians(self, by_bearing: bool = False, least: int = 1) -> dict[tuple[int, int], float]:
        """The rate in each bin of speed, and of bearing, that has `least` samples."""
        keys = np.column_stack([np.log(self.speed) / _BIN, by_bearing * self.bearing / 0.2])
        bins, index, counts = np.unique(
            np.floor(keys).astype(int), axis=0, return_inverse=True, return_counts=True
        )
        return {
            (int(key[0]), int(key[1])): float(np.median(self.rate[index.ravel() == n]))
            for n, key in enumerate(bins)
            if counts[n] >= least
        }


def rates_of(episodes: Sequence[Episode], phase: str) -> Rates:
    rows = [np.zeros((0, 4))]
    for n, episode in enumerate(episodes):
        noise = episode.noise[:2].max()
        for part in getattr(episode, PHASES[phase]):
            t, places = episode.t[part], episode.positions[part, :2]
            stride = max(round(np.clip(4 * np.sqrt(noise), 0.2, 1.0) / np.diff(t).mean()), 1)
            t, places = t[::stride], places[::stride]
            moves = np.diff(places, axis=0)
            lengths = np.linalg.norm(moves, axis=1) + 1e-12
            logs = np.log(lengths / np.diff(t))
            speed, rate = np.exp((logs[1:] + logs[:-1]) / 2), -2 * np.diff(logs) / (t[2:] - t[:-2])
            sides = np.sort(np.abs(moves[1:] + moves[:-1]), axis=1)
            samples = np.column_stack([speed, rate, np.arctan2(*sides.T), np.full(len(rate), n)])
            rows.append(samples[(speed > _SLOWEST) & (lengths[1:] > 20 * noise)])
    return Rates(*np.concatenate(rows).T)


def viscous_law_warning(episodes: Sequence[Episode]) -> str | None:
    """Say so if deceleration is far from proportional to speed."""
    for phase in PHASES:
        rates = rates_of(episodes, phase)
        if len(rates.speed) < 15:
            continue
        slow, fast = np.quantile(rates.speed, [0.2, 0.8])
        ends = [rates.speed <= slow, rates.speed >= fast]
        quartiles = [np.quantile(rates.rate[end], [0.25, 0.5, 0.75]) for end in ends]
        lower, upper = sorted(quartiles, key=lambda each: each[1])
        if upper[1] > max(1.5 * lower[1], 0.02) and upper[0] > lower[2]:
            at = [
                f"{each[1]:.2g} /s at {np.median(rates.speed[end]):.2g} m/s"
                for each, end in zip(quartiles, ends, strict=True)
            ]
            return (
                f"{NOT_VISCOUS}: it needs one alpha at all speeds, but the {phase} "
                f"ball has {at[0]} and {at[1]}. The measured alphas only average these logs"
            )
    return None
