"""Keeping whole episodes from the fit, and judging the fitted ball on them."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

import numpy as np

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.evaluate.baselines import TITLES
from pitchfit.ball.evaluate.cases import Framing
from pitchfit.ball.evaluate.scoring import Comparison
from pitchfit.ball.fit.pooling import Pool, pool_episodes
from pitchfit.ball.results import BallReport, Errors
from pitchfit.ball.settings import BallSettings
from pitchfit.errors import PitchfitError
from pitchfit.logs.log import Log

_HELD_OUT = "held out for validation"
_HORIZONS = ("1s", "2s", "rest")


def split(
    logs: Sequence[Log], settings: BallSettings, patterns: Sequence[str], share: float, seed: int
) -> tuple[Pool, list[Episode]]:
    """What to fit, and what to hold out: the logs that match `patterns`, or else a share."""
    if patterns:
        pool, held = _by_name(logs, settings, patterns)
    else:
        pool = pool_episodes(logs, settings)
        if len(pool.episodes) == 1:
            raise PitchfitError(
                f"{pool.episodes[0].stretch.log} has the only free-ball episode, so none is left "
                "to validate on; record more, or use `pitchfit fit`"
            )
        count = int(np.clip(round(share * len(pool.episodes)), 1, len(pool.episodes) - 1))
        ranks = np.random.default_rng(seed).permutation(len(pool.episodes))
        held = [each for each, rank in zip(pool.episodes, ranks, strict=True) if rank < count]
        pool = replace(pool, episodes=[each for each in pool.episodes if each not in held])
    aside = [episode.stretch.model_copy(update={"dropped": _HELD_OUT}) for episode in held]
    return replace(pool, dropped=[*pool.dropped, *aside]), held


def _by_name(
    logs: Sequence[Log], settings: BallSettings, patterns: Sequence[str]
) -> tuple[Pool, list[Episode]]:
    for pattern in patterns:
        if not any(_matches(log, pattern) for log in logs):
            names = ", ".join(log.name for log in logs[:10])
            raise PitchfitError(
                f"held_out has {pattern!r}, which matches none of the logs ({names}); "
                "correct it, or give [] to hold out a share of the episodes"
            )
    named = [any(_matches(log, pattern) for pattern in patterns) for log in logs]
    fitted = [log for log, is_named in zip(logs, named, strict=True) if not is_named]
    if not fitted:
        raise PitchfitError("held_out matches every log, so none is left to fit")
    found = [find_episodes(log, settings) for log, n in zip(logs, named, strict=True) if n]
    if not (held := [episode for each in found for episode in each.episodes]):
        raise PitchfitError("the ball never moves freely in the logs that held_out names")
    return pool_episodes(fitted, settings), held


def _matches(log: Log, pattern: str) -> bool:
    names = (log.name, PurePosixPath(log.name).name)
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def try_on(report: BallReport, episodes: Sequence[Episode]) -> Comparison:
    """Every fitted model and baseline, on these episodes."""
    selected = report.config()
    frames = max(min(report.frames, min(len(episode.t) for episode in episodes) // 2), 3)
    rotation = all(episode.orientations is not None for episode in episodes)
    configs = {name: model.config for name, model in report.models.items()}
    trial = Comparison.of(configs, episodes, Framing(frames, selected.floor, rotation))
    return trial.with_baselines(selected)


def ball_metrics(report: BallReport, trial: Comparison) -> dict[str, float | None]:
    """Errors are in metres."""
    score = trial.score(report.selected)
    peers = {name: trial.score(name).from_positions for name in TITLES}
    launches = trial.from_launches()
    metrics: dict[str, float | None] = {
        **{f"ball_{name}": estimate.value for name, estimate in report.measured.items()},
        "ball_fitted_episodes": sum(stretch.dropped is None for stretch in report.episodes),
        "ball_held_out_episodes": len(trial.episodes),
        **_named("ball_error_{}", score.best),
        **_named("ball_error_{}_from_positions", score.from_positions),
        "ball_error_rest_from_launch": launches.score(report.selected).best.at_rest,
        "ball_error_ratio": _ratio(score.from_positions, list(peers.values())),
        "ball_radius_coverage": trial.coverage(report.selected),
    }
    for name, errors in peers.items():
        metrics |= _named(f"{name}_error_{{}}", errors)
        metrics[f"{name}_error_rest_from_launch"] = launches.score(name).best.at_rest
    if "paper" in report.models:
        metrics["paper_model_error_rest"] = trial.score("paper").best.at_rest
    return metrics


def _named(template: str, errors: Errors) -> dict[str, float | None]:
    return {template.format(h): error for h, (_, error) in zip(_HORIZONS, errors, strict=True)}


def _ratio(ours: Errors, peers: Sequence[Errors]) -> float | None:
    """Against the best peer, at the furthest horizon that the episodes reach."""
    for horizon, error in reversed(list(ours)):
        if error is not None:
            return float(error / max(min(getattr(peer, horizon) for peer in peers), 1e-9))
    return None
