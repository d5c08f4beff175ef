"""Which logs of a batch may be fitted together: those with the same physics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.episodes.episode import Episode, Stretch
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.fit.measure import measure
from pitchfit.ball.fit.rates import PHASES, Rates, rates_of
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import Estimate
from pitchfit.logs.log import Log

_FAR_NOISIER = 30.0
_ENOUGH_EPISODES = 6
_REFERENCE_EPISODES = 200


@dataclass(frozen=True)
class Pool:
    episodes: list[Episode]
    dropped: list[Stretch]
    warnings: list[str]


def pool_episodes(logs: Sequence[Log], settings: BallSettings) -> Pool:
    """The episodes of the largest group of logs that agree, or with `pool` of all of them."""
    found = [find_episodes(log, settings) for log in logs]
    pool = Pool([], [stretch for each in found for stretch in each.dropped], [])
    batches = [each.episodes for each in found if each.episodes]
    if len(batches) <= 1:
        return Pool(batches[0] if batches else [], pool.dropped, [])
    batches.sort(key=lambda batch: (-len(batch), batch[0].stretch.log))

    def leave_out(batch: list[Episode], reason: str, warning: str) -> None:
        pool.warnings.append(f"{batch[0].stretch.log} {warning}")
        pool.dropped.extend(e.stretch.model_copy(update={"dropped": reason}) for e in batch)

    ample = [_noise(batch) for batch in batches if len(batch) >= _ENOUGH_EPISODES]
    limit = max(_FAR_NOISIER * min(ample, default=np.inf), 1e-3)
    for batch in [batch for batch in batches if _noise(batch) > limit]:
        leave_out(batch, "far noisier log", "is far noisier than the other logs, and is left out")
    groups = _groups([batch for batch in batches if _noise(batch) <= limit])
    largest = max(groups, key=lambda group: sum(len(each.episodes) for each in group))
    kept = [each.episodes for each in largest]
    for each in (each for group in groups if group is not largest for each in group):
        cause = next(_differences(largest[0], each), "it goes with other logs that differ")
        differs = f"has other physics than {kept[0][0].stretch.log} ({cause})"
        if settings.pool:
            kept.append(each.episodes)
            pool.warnings.append(
                f"{each.episodes[0].stretch.log} {differs}, and is pooled as asked"
            )
        else:
            mend = "and is left out; fit it by itself, or force it in with --pool"
            leave_out(each.episodes, "other physics", f"{differs}, {mend}")
    pool.episodes.extend(episode for batch in kept for episode in batch)
    return pool


@dataclass(frozen=True)
class _Physics:
    episodes: list[Episode]
    measured: dict[str, Estimate]
    rates: dict[str, Rates]


def _noise(batch: list[Episode]) -> float:
    return float(batch[0].noise.max())


def _groups(batches: list[list[Episode]]) -> list[list[_Physics]]:
    groups: list[list[_Physics]] = []
    for batch in batches:
        sample = batch[:_REFERENCE_EPISODES]
        physics = _Physics(batch, measure(sample), {p: rates_of(sample, p) for p in PHASES})
        home = next((group for group in groups if not any(_differences(group[0], physics))), None)
        if home is None:
            groups.append([physics])
        else:
            home.append(physics)
    return groups


def _differences(first: _Physics, second: _Physics) -> Iterator[str]:
    ours, theirs = first.episodes[0].radius, second.episodes[0].radius
    if ours and theirs and abs(theirs / ours - 1) > 0.02:
        yield f"its ball's radius is {theirs:g} m, not {ours:g}"
    for phase in PHASES:
        if (ratio := _rate_ratio(first.rates[phase], second.rates[phase])) is not None:
            yield f"its {phase} ball slows {ratio:.2f} times as fast at the same speed"
    for name in ("e_n", "gravity"):
        a, b = first.measured[name], second.measured[name]
        if a.value and a.low and a.high and b.value and b.low and b.high:
            gap = max(a.low - b.high, b.low - a.high)
            if gap > 0.03 * a.value:
                yield f"its {name} is {b.value:.3g}, not {a.value:.3g}"


def _rate_ratio(first: Rates, second: Rates) -> float | None:
    """How much faster the second ball slows, if it clearly differs at like speeds.

    Friction can depend on the bearing, so without like bearings only a large difference counts.
    """
    for by_bearing, tolerance in ((True, 0.05), (False, 0.35)):
        a, b = first.medians(by_bearing), second.medians(by_bearing)
        shared = np.array([(a[key], b[key]) for key in sorted(a.keys() & b.keys())]).reshape(-1, 2)
        if len(shared) >= 4:
            ratios = np.log((shared[:, 1].clip(0) + 0.005) / (shared[:, 0].clip(0) + 0.005))
            low, middle, high = np.quantile(ratios, [0.25, 0.5, 0.75])
            clear = abs(middle) > tolerance + 3 * (high - low) / np.sqrt(len(ratios))
            return float(np.exp(middle)) if clear else None
    return None
