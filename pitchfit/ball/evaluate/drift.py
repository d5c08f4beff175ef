"""Whether a fitted ball still holds on new logs, and if not, what has changed.

New logs can be noisier or rougher than the old ones with no change of physics. So the ball is
stale only if it misses by more than its radius, and refitting it cures that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pitchfit.ball.config import ON_THE_GROUND, BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.scoring import Comparison
from pitchfit.ball.fit.ladder import BallFit, Progress, fit_pool
from pitchfit.ball.fit.measure import measure
from pitchfit.ball.fit.observations import Observations, leaves_the_ground, observe
from pitchfit.ball.fit.pooling import Pool
from pitchfit.ball.fit.sliding.launches import hides_its_spin, path_misses
from pitchfit.ball.models import LADDER
from pitchfit.ball.results import Errors
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import Estimate
from pitchfit.logs.log import Log

_LEAST_RADIUS, _WIDEST_RADIUS = 0.005, 0.03
"""As shares of the travel: less is of no matter, and a wider radius would hide real change."""
_USUALLY_OUTSIDE = 0.12
_ALOFT = 0.1
_CURED, _CURED_IN_SAMPLE = 0.6, 0.25
_CHANGED = 0.02
_OURS = "config"


@dataclass(frozen=True)
class Change:
    name: str
    before: float
    now: Estimate


@dataclass(frozen=True)
class Verdict:
    holds: bool
    episodes: int
    errors: Errors
    refitted: Errors | None = None
    """Given if the misses were large enough to call for a refit."""
    changes: Sequence[Change] = ()
    unchecked: int = 0
    """Flights, where the config was fitted to none."""


def check_ball(
    config: BallConfig, log: Log, episodes: list[Episode], progress: Progress | None = None
) -> Verdict:
    if config.speeds.lift <= 2 * ON_THE_GROUND and any(map(leaves_the_ground, episodes)):
        # Its bounces are guesses, and a wrong guess is no change of physics.
        rolls = [episode for episode in episodes if not leaves_the_ground(episode)]
        verdict = check_ball(config, log, rolls, progress) if rolls else Verdict(True, 0, Errors())
        return replace(verdict, unchecked=len(episodes) - len(rolls))
    known = observe(episodes, measure(episodes))
    config = config.model_copy(update={"noise": known.noise})
    trial = Comparison.of({_OURS: config}, episodes, replace(known.framing, floor=config.floor))
    verdict = Verdict(True, len(episodes), trial.score(_OURS).best)
    if _share_outside(trial, config) <= _USUALLY_OUTSIDE:
        return verdict
    settings = BallSettings(models=(config.model if config.model in LADDER else "paper",))
    fit = fit_pool(Pool(episodes, [], []), [log], settings, progress)
    name = fit.report.selected
    verdict = replace(verdict, refitted=fit.trial.score(name).best)
    if not (_cures(trial, fit) or _follows_better(config, fit, episodes, known)):
        return verdict
    return replace(verdict, holds=False, changes=_changes(config, fit))


def _share_outside(trial: Comparison, config: BallConfig) -> float:
    turning = config.radius_with_rotation if trial.framing.rotation else None
    radius = turning or config.radius_from_positions
    limits = np.clip(list(dict(radius).values()) if radius else 0.0, _LEAST_RADIUS, _WIDEST_RADIUS)
    outside = trial.shares(_OURS)[-1] > limits
    # A change to bounces shows only in the predictions that start before them.
    aloft = trial.cases.windows.positions[..., 2].max(axis=1) > config.rest_height + _ALOFT
    bouncing = outside[aloft].any(axis=1).mean() if aloft.any() else 0.0
    return float(max(outside.mean(), 0.6 * bouncing))


def _cures(trial: Comparison, fit: BallFit) -> bool:
    name = fit.report.selected
    before, after = (
        each.by_episode(each.misses(model)[-1].mean(axis=1))
        for each, model in ((trial, _OURS), (fit.trial, name))
    )
    cured = _CURED if fit.report.models[name].held_out else _CURED_IN_SAMPLE
    return bool(np.sqrt(after).mean() ** 2 < cured * np.sqrt(before).mean() ** 2)


def _follows_better(
    config: BallConfig, fit: BallFit, episodes: list[Episode], known: Observations
) -> bool:
    """Unseen spin spoils the predictions of both alike, but whole paths show it."""
    if not hides_its_spin(config.physics, known):
        return False
    refitted = fit.report.models[fit.report.selected].config
    before, after = (path_misses(each, episodes, known) for each in (config, refitted))
    return bool(after.mean() < _CURED_IN_SAMPLE * before.mean())


def _changes(config: BallConfig, fit: BallFit) -> list[Change]:
    """The values that lie outside their new intervals, the surest first."""
    model = fit.report.models[fit.report.selected]
    fixed = {name: Estimate(value=v, low=v, high=v) for name, v in model.config.values.items()}
    sizes = {name: fixed[name] for name in ("radius", "rest_height") if name in fixed}
    found = []
    for name, now in (sizes | model.parameters).items():
        before = config.values.get(name)
        if name in (*config.assumed, *model.config.assumed):
            continue
        if before is None or now.value is None or now.low is None or now.high is None:
            continue
        beyond = max(now.low - before, before - now.high)
        if beyond > _CHANGED * max(abs(before), 0.1 * _scale(config, name)):
            found.append((beyond / (now.high - now.low + 0.01 * before), Change(name, before, now)))
    return [change for _, change in sorted(found, key=lambda each: -each[0])]


def _scale(config: BallConfig, name: str) -> float:
    """For a value that may be zero, its range gives a change its size."""
    parameters = LADDER[config.model].parameters if config.model in LADDER else ()
    return next((p.high for p in parameters if p.name == name and p.low == 0), 0.0)
