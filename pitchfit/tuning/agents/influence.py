"""Which parameters mattered, judged from how the candidates of each generation were ranked."""

from collections.abc import Sequence

import numpy as np

from pitchfit.tuning.agents.evaluation import Outcome

FEWEST_CANDIDATES = 4
FALSE_ALARMS = 0.1
"""Of the parameters that are said to matter, the share that is expected to do nothing."""


def influence(
    batches: Sequence[Sequence[Outcome]], keys: Sequence[str]
) -> dict[str, tuple[float, bool]]:
    """For each key, the share of the ranks' variance that it explains, and if that beats chance.

    Ranks are regressed on each value and its square, so a parameter counts at its optimum too. All
    are standardised within their generation, or whatever drifts during a search would count.
    """
    from scipy.stats import chi2, false_discovery_control, rankdata

    ranks, slopes, bends = [], [], []
    for batch in batches:
        scores: dict[tuple[float, ...], list[float]] = {}
        for each in batch:
            if each.figures:
                point = tuple(each.values[key] for key in keys)
                scores.setdefault(point, []).append(each.figures["score"])
        if len(scores) >= FEWEST_CANDIDATES:
            ranks.append(_standardised(rankdata([np.mean(each) for each in scores.values()])))
            slopes.append(_standardised(np.array(list(scores))))
            bends.append(_standardised(slopes[-1] ** 2))
    if not ranks:
        return {}
    rank, slope, bend = map(np.concatenate, (ranks, slopes, bends))
    shares = []
    for index in range(len(keys)):
        terms = np.column_stack([slope[:, index], bend[:, index]])
        shares.append(float(np.mean((terms @ np.linalg.lstsq(terms, rank)[0]) ** 2)))
    chances = false_discovery_control(chi2.sf(np.array(shares) * (len(rank) - len(ranks)), 2))
    return {key: (shares[i], bool(chances[i] < FALSE_ALARMS)) for i, key in enumerate(keys)}


def _standardised(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    is_varied = np.ptp(columns, axis=0) > 1e-12 * np.abs(columns).max(axis=0)
    return np.where(is_varied, centred, 0) / np.where(is_varied, centred.std(axis=0), 1)
