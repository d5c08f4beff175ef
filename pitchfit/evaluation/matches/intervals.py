"""Figures with 95 % intervals, from samples that are alike within a block and independent between.

Samples have the columns `block`, `value` and `weight`.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import betaincinv, gammaincinv, stdtrit

from pitchfit.evaluation.matches.results import Difference, Distribution, Figure

TOP = 0.95
"""A robot's best is this quantile, which a push or a stumble does not move."""
_FEWEST_SECONDS = 3
_TAILS = np.array([0.025, 0.975])
_NONE, _ALONE = "the logs show none", "one sample gives no interval"


def top(samples: pd.DataFrame) -> Figure:
    """Woodruff's interval: that of the share of samples below the quantile, mapped back."""
    seconds = round(samples["weight"].sum())
    if seconds < _FEWEST_SECONDS:
        return Figure(count=seconds, reason=f"the logs show under {_FEWEST_SECONDS} s of it")
    value = float(samples["value"].quantile(TOP))
    _, error, blocks = _ratio(samples.assign(value=(samples["value"] <= value) * samples["weight"]))
    ends = _share_interval(TOP, error, blocks, most=seconds)
    low, high = np.quantile(samples["value"], ends)
    # Too few samples lie above the quantile to bound it, so the lower margin serves on both sides.
    if seconds * (1 - ends[1]) < 1:
        high = max(high, 2 * value - low)
    return _figure(value, low, high, seconds)


def mean(samples: pd.DataFrame, least: float = 0.0) -> Figure:
    if samples.empty:
        return Figure(reason=_NONE)
    value, error, blocks = _ratio(samples)
    if blocks < 2:
        return Figure(value=round(value, 4), count=len(samples), reason=_ALONE)
    return _figure(value, max(value - error, least), value + error, len(samples))


def rate(samples: pd.DataFrame) -> Figure:
    """Poisson's exact interval, widened where the events come in clusters."""
    if not (exposure := samples["weight"].sum()):
        return Figure(reason=_NONE)
    value, error, blocks = _ratio(samples)
    count = round(samples["value"].sum())
    clustering = max((error * exposure / 1.96) ** 2 / count, 1) if count and blocks > 4 else 1
    independent = count / clustering
    low = gammaincinv(independent, _TAILS[0]) if count else 0.0
    high = gammaincinv(independent + 1, _TAILS[1])
    return _figure(value, low * clustering / exposure, high * clustering / exposure, count)


def share(samples: pd.DataFrame) -> Figure:
    if not (seconds := round(samples["weight"].sum())):
        return Figure(reason=_NONE)
    value, error, blocks = _ratio(samples)
    low, high = _share_interval(value, error, blocks, most=seconds)
    return _figure(value, low, high, seconds)


def distribution(samples: pd.DataFrame, least: float = 0.0) -> Distribution:
    samples = samples.dropna(subset="value")
    if len(samples) < 2:
        return Distribution(mean=mean(samples))
    low, middle, high = samples["value"].quantile([0.1, 0.5, 0.9]).round(4)
    spread = round(samples["value"].std(), 4)
    return Distribution(mean=mean(samples, least), sd=spread, deciles=(low, middle, high))


def difference(first: Figure, second: Figure, opposed: bool = False) -> Difference | None:
    """From the two intervals (MOVER). The errors of `opposed` figures, which sum to 1, add up."""
    if first.value is None or second.value is None:
        return None
    value, both = first.value - second.value, {"first": first.value, "second": second.value}
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Difference(value=round(value, 4), reason=_ALONE, **both)
    below = first.value - first.low, second.high - second.value
    above = first.high - first.value, second.value - second.low
    down, up = (sum(each) if opposed else math.hypot(*each) for each in (below, above))
    ends = {"low": round(value - down, 4), "high": round(value + up, 4)}
    return Difference(value=round(value, 4), **ends, **both)


def _ratio(samples: pd.DataFrame) -> tuple[float, float, int]:
    """The sum of values over that of weights, half its interval, and the number of blocks."""
    values, weights = samples.groupby("block")[["value", "weight"]].sum().to_numpy(float).T
    ratio, blocks = values.sum() / weights.sum(), len(values)
    if blocks < 2:
        return float(ratio), 0.0, blocks
    variance = blocks / (blocks - 1) * np.sum((values - ratio * weights) ** 2) / weights.sum() ** 2
    return float(ratio), float(stdtrit(blocks - 1, _TAILS[1]) * np.sqrt(variance)), blocks


def _share_interval(value: float, error: float, blocks: int, most: int) -> tuple[float, float]:
    """Clopper and Pearson's, for as many independent trials as would give that error."""
    trials = min(value * (1 - value) * (1.96 / error) ** 2, most) if error > 1e-9 else blocks
    hits, misses = value * trials, (1 - value) * trials
    low = betaincinv(hits, misses + 1, _TAILS[0]) if hits > 1e-6 else 0.0
    return low, betaincinv(hits + 1, misses, _TAILS[1]) if misses > 1e-6 else 1.0


def _figure(value: float, low: float, high: float, count: int) -> Figure:
    value, low, high = (round(float(x), 4) for x in (value, min(low, value), max(high, value)))
    return Figure(value=value, low=low, high=high, count=count)
