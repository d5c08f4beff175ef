"""Fit the whole ladder, with grouped cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from pitchfit.ball.config import BallConfig, Radius
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.baselines import TITLES
from pitchfit.ball.evaluate.cases import Cases
from pitchfit.ball.evaluate.scoring import Comparison, scoring_cases
from pitchfit.ball.fit.evidence import advise, implausible, speed_error_of, speeds_of, widened
from pitchfit.ball.fit.measure import measure
from pitchfit.ball.fit.observations import Observations, leaves_the_ground, observe
from pitchfit.ball.fit.pooling import Pool, pool_episodes
from pitchfit.ball.fit.rates import viscous_law_warning
from pitchfit.ball.fit.selection import contenders, losses, simplest_of_the_best, unless_far_outdone
from pitchfit.ball.fit.short_cases import has_few_flights
from pitchfit.ball.fit.tasks import finish, fit_fold
from pitchfit.ball.models import LADDER, stepped
from pitchfit.ball.results import UNITS, BallReport, FittedModel
from pitchfit.ball.settings import BallSettings
from pitchfit.ball.summary import counted
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.logs.log import Log
from pitchfit.workers import Workers, usable_cores, workers

FEWEST_TO_HOLD_OUT = 6
_UNTESTED_RADIUS = Radius(at_1s=0.5, at_2s=0.5, at_rest=1.0)
_FLAT_SERVERS = ("rcssserver", "usarsim")
"""Their kicks never lift the ball."""
Progress = Callable[[str], None]


class NoFreeBall(PitchfitError):
    """The logs hold nothing to fit the ball to."""


@dataclass(frozen=True)
class BallFit:
    report: BallReport
    trial: Comparison
    """Of every model and baseline; in sample where the report has no held-out errors."""


def fit_ball(
    logs: Sequence[Log], settings: BallSettings | None = None, progress: Progress | None = None
) -> BallFit:
    """Find the free-ball episodes of `logs`, measure them, and fit and compare the models."""
    settings = settings or BallSettings()
    return fit_pool(pool_episodes(logs, settings), logs, settings, progress)


def fit_pool(
    pool: Pool, logs: Sequence[Log], settings: BallSettings, progress: Progress | None = None
) -> BallFit:
    episodes, say = pool.episodes, progress or (lambda step: None)
    if not episodes:
        raise nothing_to_fit(pool, logs)
    say(f"measuring {counted(len(episodes), 'free-ball episode')}")
    measured = measure(episodes)
    known = observe(episodes, measured)
    names = [name for name in LADDER if name in settings.models]
    held_out = len(episodes) >= FEWEST_TO_HOLD_OUT
    count = min(usable_cores(), 8) if held_out and len(names) > 1 else 1
    with workers(count, keep=True) as run:
        trial = _cross_validate(run, names, episodes, known, settings, say)
        by_model = {name: losses(trial, name) for name in names}
        selected = simplest_of_the_best(by_model) if held_out else names[0]
        # Without flights in every fold, held-out errors say little of a model's bounces.
        undecided = not held_out or has_few_flights(episodes, known)
        rivals = [*contenders(by_model), stepped.MODEL.name] if undecided else []
        say("refitting on all episodes")
        thorough = [name for name in reversed(names) if name == selected or name in rivals]
        order = thorough + [name for name in reversed(names) if name not in thorough]
        jobs = [(_distinct(trial.configs[n]), episodes, known, n in thorough) for n in order]
        finished = dict(zip(order, run(finish, jobs), strict=True))
    if undecided:
        configs = {name: finished[name].config for name in reversed(thorough)}
        selected = unless_far_outdone(selected, configs, episodes, known)
    models = {name: _scored(finished[name], trial if held_out else None) for name in names}
    seen = {
        "speeds": speeds_of(episodes, known.framing.frames),
        "speed_error": speed_error_of(trial, known.noise),
    }
    alike = contenders(by_model) if held_out else names
    unknowns = {}
    for name, model in models.items():
        others = {other: finished[other].config for other in alike if other != name}
        config, unknowns[name] = widened(model.config.model_copy(update=seen), others, trial)
        models[name] = model.model_copy(update={"config": config})
    alarms = [
        *implausible(measured["gravity"], models[selected].config, trial),
        *unknowns[selected],
    ]
    trial = trial.with_baselines(models[selected].config)
    five = {name: measured[name] for name in UNITS}
    used = {episode.stretch.log for episode in episodes}
    report = BallReport(
        provenance=Provenance(
            inputs={log.name: log.sha256 for log in logs if log.name in used},
            parameters=settings.model_dump(mode="json"),
        ),
        measured=five,
        gravity=measured["gravity"],
        selected=selected,
        models=models,
        baselines={name: trial.score(name) for name in TITLES},
        frames=known.framing.frames,
        warnings=[*alarms, *pool.warnings, *_warnings(episodes, models[selected])],
        advice=list(advise(episodes, five, all(log.server in _FLAT_SERVERS for log in logs))),
        episodes=sorted(
            [*(episode.stretch for episode in episodes), *pool.dropped],
            key=lambda stretch: (stretch.log, stretch.run, stretch.t),
        ),
    )
    return BallFit(report, trial)


def nothing_to_fit(pool: Pool, logs: Sequence[Log]) -> NoFreeBall:
    names = ", ".join(log.name for log in logs[:3]) + (" and others" if len(logs) > 3 else "")
    if all(log.ball.empty for log in logs):
        return NoFreeBall(f"{names}: no frame shows a ball")
    if not pool.dropped:
        return NoFreeBall(f"{names}: the ball never moves freely; record kicks, rolls and drops")
    reasons = "; ".join(sorted({str(stretch.dropped) for stretch in pool.dropped}))
    return NoFreeBall(
        f"{names}: no free stretch of the ball is of use ({reasons}); "
        "record balls that nothing touches for a second or more"
    )


def _cross_validate(
    run: Workers,
    names: list[str],
    episodes: Sequence[Episode],
    known: Observations,
    settings: BallSettings,
    say: Progress,
) -> Comparison:
    cases = scoring_cases(episodes, known.framing)
    fold_of = _folds(episodes, settings)
    folds = range(fold_of.max() + 1)

    def split(fold: int) -> tuple[list[Episode], Cases]:
        training = [e for e, own in zip(episodes, fold_of, strict=True) if own != fold]
        return training or list(episodes), cases[fold_of[cases.episode] == fold]

    # The dearest models go first, so that the workers end together.
    jobs = [(name, fold) for name in reversed(names) for fold in folds]
    say(f"fitting {', '.join(names)}")
    results = run(fit_fold, [(n, *split(fold), known, settings.seed + fold) for n, fold in jobs])
    configs: dict[str, list[BallConfig]] = {name: [] for name in names}
    predicted = {name: np.empty((2, *cases.targets.shape)) for name in names}
    for (name, fold), result in zip(jobs, results, strict=True):
        config, predicted[name][:, fold_of[cases.episode] == fold] = result
        configs[name].append(config)
    by_episode = {name: [each[fold] for fold in fold_of] for name, each in configs.items()}
    return Comparison(episodes, known.framing, cases, by_episode, predicted)


def _folds(episodes: Sequence[Episode], settings: BallSettings) -> NDArray[np.intp]:
    """Each episode's fold. Flights are shared out evenly, as a match has few."""
    fold_of = np.zeros(len(episodes), dtype=np.intp)
    if len(episodes) < FEWEST_TO_HOLD_OUT:
        return fold_of
    count = min(settings.folds, len(episodes) // 2)
    flies = np.array([bool(episode.flights) for episode in episodes])
    kinds = flies if np.bincount(flies, minlength=2).min() >= count else np.zeros_like(flies)
    splitter = StratifiedKFold(count, shuffle=True, random_state=settings.seed)
    for fold, (_, members) in enumerate(splitter.split(fold_of, kinds)):
        fold_of[members] = fold
    return fold_of


def _distinct(configs: Sequence[BallConfig]) -> list[BallConfig]:
    return list({id(config): config for config in configs}.values())


def _scored(model: FittedModel, trial: Comparison | None) -> FittedModel:
    name = model.config.model
    radii = trial.radii(name) if trial else {"radius_from_positions": _UNTESTED_RADIUS}
    return model.model_copy(
        update={
            "config": model.config.model_copy(update=radii),
            "held_out": trial.score(name) if trial else None,
        }
    )


def _warnings(episodes: Sequence[Episode], selected: FittedModel) -> list[str]:
    warnings = [f"in {selected.config.model}, {warning}" for warning in selected.warnings]
    if law := viscous_law_warning(episodes):
        warnings.insert(0, law)
    if not any(leaves_the_ground(episode) for episode in episodes):
        warnings.append("the ball never leaves the ground, so predictions of flights are guesses")
    if selected.held_out is None:
        warnings.append(
            f"under {FEWEST_TO_HOLD_OUT} episodes are too few to hold any out: no error is "
            "measured, and the predictions' radius is a wide guess"
        )
    return warnings
