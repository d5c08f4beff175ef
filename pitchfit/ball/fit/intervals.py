"""95 % intervals clustered by episode: frames of one episode share their errors."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from pitchfit.ball.state import Array
from pitchfit.documents import Estimate

LONE_EPISODE_MARGIN = 0.25
"""One episode cannot show how episodes differ, so its interval is at least this share wide."""
LONE_EPISODE_NOTE = "rests on one episode, so the interval is a wide guess; record more"
_OUTLIER = 12.0
"""In median distances, which are unsure where a few episodes carry the weight."""


def student(freedom: float) -> float:
    return float(stdtrit(max(freedom, 1.0), 0.975))


def pooled(
    values: Array, errors: Array, episodes: NDArray[np.intp], cap: float, least: float = 0.0
) -> Estimate:
    """The robust mean of `values`, which have about these standard `errors`, by the jackknife.

    Episodes differ beyond their errors, so none counts as much surer than the quantile `cap`.
    The margin is no less than the share `least` of the mean.
    """
    weights = 1 / (errors**2 + np.quantile(errors, cap) ** 2)
    if len(values) >= 5:
        centre = np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
        distance = np.abs(values - centre) * np.sqrt(weights)
        # Vague values lie close in this measure, and must not make sure ones look like outliers.
        typical = np.quantile(distance, 0.5, weights=weights, method="inverted_cdf")
        limit = _OUTLIER * max(typical, np.median(distance))
        keep = (distance <= limit) | (np.abs(values - centre) <= 1e-4 * abs(centre))
        values, weights, episodes = values[keep], weights[keep], episodes[keep]
    _, group = np.unique(episodes, return_inverse=True)
    totals, sums = np.bincount(group, weights), np.bincount(group, weights * values)
    mean = float(sums.sum() / totals.sum())
    if len(totals) == 1:
        margin = max(LONE_EPISODE_MARGIN * abs(mean), 4 / float(np.sqrt(totals[0])))
        return Estimate(value=mean, low=mean - margin, high=mean + margin, reason=LONE_EPISODE_NOTE)
    without = (sums.sum() - sums) / np.maximum(totals.sum() - totals, 1e-300)
    error = np.sqrt((len(totals) - 1) * without.var())
    effective = totals.sum() ** 2 / (totals**2).sum()
    margin = student(effective - 1) * float(max(error, totals.sum() ** -0.5 / 2))
    margin = max(margin, least * abs(mean))
    return Estimate(value=mean, low=mean - margin, high=mean + margin)
