"""CMA-ES within bounds, for any noisy objective. It knows nothing of robots.

Every candidate of a generation meets the same seeds, and each generation has new ones. The
finalists are ranked on further seeds, and the winner must then beat the start on others again.
"""

import hashlib
import json
import logging
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pitchfit.documents import Document, Estimate, Record
from pitchfit.errors import PitchfitError
from pitchfit.workers import Workers, in_process

Values = dict[str, float]
Score = dict[str, float]
"""`cost`, which is minimised, and any other figures to average and report.

It is empty if the evaluation failed. A candidate with a failure is ranked below all without one.
"""

TUNING, RANKING, CONFIRMING = range(3)
FREE_TO_CHANGE = {"generations", "confirm_seeds", "margin"}
"""The settings that may differ when a search is resumed."""
MOST_EVALUATIONS = 100_000
"""In one generation. They are all in memory at once, and no search gains from so many."""


@dataclass(frozen=True)
class Problem:
    objective: Callable[[Values, int], Score]
    """Scores values on a seed, the same every time. Workers must be able to unpickle it."""
    start: Values
    bounds: Mapping[str, tuple[float, float]]
    """What is tuned. The rest of `start` reaches the objective unchanged."""
    identity: str = ""
    """Whatever else decides the scores. A checkpoint made under another is not resumed."""
    never_worse: tuple[str, ...] = ()
    """Figures, such as falls, of which the winner may have no more than the start."""
    incumbent: Values | None = None
    """What the winner must beat, and what is kept if it does not, where that is not `start`."""
    whole: tuple[str, ...] = ()
    """The tuned values that are whole numbers."""
    may_be_exact: bool = False
    """Whether scores may have little noise, so that the best candidate ever is a finalist too."""


class Search(Record):
    """How long and how widely to search, such as `Search(generations=30, population=10)`."""

    generations: int = Field(50, ge=0, le=1_000_000)
    population: int = Field(16, ge=4, le=10_000)
    """Candidates in each generation."""
    seeds: int = Field(2, ge=1, le=10_000)
    """For each candidate."""
    sigma: float = Field(0.1, gt=0, le=0.5)
    """The first step size, as a share of each parameter's range."""
    confirm_seeds: int = Field(10, ge=2, le=10_000)
    """Unseen seeds on which the winner meets the start."""
    margin: float = Field(1.0, ge=0)
    """The winner must beat the start by this many standard errors."""
    seed: int = Field(0, ge=0)
    races: bool = Field(False, exclude_if=lambda races: not races)
    """Whether the worse candidates on the first half of the seeds are spared the other half."""

    @property
    def ranking_seeds(self) -> int:
        return (self.confirm_seeds + 1) // 2

    @property
    def closing_evaluations(self) -> int:
        """At the end, up to four finalists are ranked, and the winner meets the start."""
        return 4 * self.ranking_seeds + 2 * self.confirm_seeds

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if (count := self.population * self.seeds) > MOST_EVALUATIONS:
            raise ValueError(
                f"population times seeds is {count}; it must be at most {MOST_EVALUATIONS}"
            )
        return self


class Generation(Record):
    number: int
    """From 1. A generation in which every evaluation failed has no record."""
    best: float
    median: float
    """Costs, of the candidates that had a score."""
    sigma: float
    figures: Score
    """The population's mean of each."""


class Tuned(Record):
    values: Values
    """The winner's if it was confirmed, and otherwise the start's."""
    improved: bool
    start_score: Score
    winner_score: Score
    """Both on the confirmation seeds."""
    history: tuple[Generation, ...]
    winner: Values | None = None
    """Its values, confirmed or not."""
    gain: Estimate | None = None
    """How much lower its cost is than the start's, on the confirmation seeds."""

    @property
    def score(self) -> Score:
        return self.winner_score if self.improved else self.start_score


class Checkpoint(Document):
    """The costs alone restore CMA-ES, since its random numbers come from the seed."""

    kind: Literal["tuning checkpoint"] = "tuning checkpoint"
    fingerprint: str
    costs: tuple[tuple[float, ...], ...] = ()
    history: tuple[Generation, ...] = ()
    result: Tuned | None = None
    result_settings: Search | None = None


def tune(
    problem: Problem,
    search: Search,
    run: Workers = in_process,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
    is_out_of_time: Callable[[], bool] = lambda: False,
    may_go_on: bool = False,
) -> Tuned:
    """Minimise the mean cost. The result does not depend on `run`, or on interruptions.

    `checkpoint` is written after each generation, and resumed from if it is of the same search;
    that search may be given more generations, and the checkpoint of another is set aside.
    `on_generation` hears only of new generations, and none begins once `is_out_of_time`.
    A search that time has ended is finished, unless it `may_go_on` when there is time again.

    >>> problem = Problem(lambda values, seed: {"cost": values["x"] ** 2}, {"x": 3}, {"x": (-5, 5)})
    >>> abs(tune(problem, Search(generations=30)).values["x"]) < 0.01
    True
    """
    strategy = _Strategy(problem, search)
    saved = _load(checkpoint, _fingerprint(problem, search))
    if saved.result and saved.result_settings == search:
        return saved.result
    costs = list(saved.costs[: search.generations])
    history = {each.number: each for each in saved.history if each.number <= search.generations}
    means, champion, record = [], problem.start, (math.inf, problem.start)
    for index in range(search.generations):
        candidates, number = strategy.ask(), index + 1
        if is_new := index >= len(costs):
            if is_out_of_time():
                break
            seeds = draw_seeds(search.seed, TUNING, index, search.seeds)
            scores = (_race if search.races else _evaluate)(problem, candidates, seeds, run)
            costs.append(_ranking_costs(scores))
        if costs[index]:
            strategy.tell(costs[index])
            means.append(strategy.mean)
            champion = candidates[int(np.argmin(costs[index]))]
            record = min(record, (min(costs[index]), champion), key=lambda pair: pair[0])
            if is_new:
                history[number] = _summarise(number, scores, strategy.sigma)
                on_generation(history[number])
            elif not math.isclose(strategy.sigma, history[number].sigma, rel_tol=1e-6):
                raise PitchfitError(
                    f"{checkpoint}: this machine's arithmetic, or its version of cma, does not "
                    "repeat the search; resume it where it began, or delete it to start again"
                )
        if is_new and checkpoint:
            update = {"costs": tuple(costs), "history": tuple(history.values()), "result": None}
            saved = saved.model_copy(update=update)
            saved.save(checkpoint)
    finalists = [champion]
    if means:
        # Under noise the mean wanders about the optimum, and its own average lies closer.
        recent = np.mean(means[-max(len(means) // 8, 1) :], axis=0)
        finalists += [strategy.values(means[-1]), strategy.values(recent)]
        finalists += [record[1]] * problem.may_be_exact
    result = _confirm(problem, search, finalists, run, tuple(history.values()))
    if checkpoint and not (may_go_on and len(costs) < search.generations):
        saved.model_copy(update={"result": result, "result_settings": search}).save(checkpoint)
    return result


def _ranking_costs(scores: list[list[Score]]) -> tuple[float, ...]:
    """Each candidate's mean cost, raised above all others' for each failure. Empty if none ran."""
    means = [_mean(each).get("cost") for each in scores]
    known = [mean for mean in means if mean is not None]
    if not known:
        return ()
    step = 1 + 2 * max(map(abs, known))
    return tuple(
        (max(known) if mean is None else mean) + step * each.count({})
        for mean, each in zip(means, scores, strict=True)
    )


def _summarise(number: int, scores: list[list[Score]], sigma: float) -> Generation:
    means = [_mean(each) for each in scores if any(each)]
    costs = [mean.pop("cost") for mean in means]
    best, median = min(costs), float(np.median(costs))
    return Generation(number=number, best=best, median=median, sigma=sigma, figures=_mean(means))


class _Strategy:
    """CMA-ES in a space that is folded into the bounds, so that every candidate lies within."""

    def __init__(self, problem: Problem, search: Search) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import cma

        if not problem.bounds:
            raise PitchfitError("there is nothing to tune; give bounds for at least one parameter")
        for name, (low, high) in problem.bounds.items():
            if name not in problem.start:
                raise PitchfitError(f"{name} has bounds but no starting value")
            if not low < high:
                raise PitchfitError(f"the bounds of {name} are {low} and {high}; they must rise")
        self._start, self._names = problem.start, list(problem.bounds)
        self._whole = np.isin(self._names, problem.whole)
        low, high = np.array(list(problem.bounds.values()), float).T
        # Each whole number, at a bound too, has an equal share of the range.
        self._low = np.where(self._whole, np.ceil(low) - 0.499, low)
        self._range = np.where(self._whole, np.floor(high) + 0.499, high) - self._low
        first = (np.array([problem.start[name] for name in self._names]) - self._low) / self._range
        random = np.random.default_rng(search.seed)
        options = {
            "popsize": search.population,
            "seed": math.nan,
            "randn": lambda *shape: random.standard_normal(shape),
            "verbose": -9,
            "maxstd": 1.0,
        }
        # cma needs two dimensions; a spare one does no harm.
        first = np.resize(np.clip(first, 0, 1), max(len(first), 2))
        if problem.whole:
            # With steps much under one, a whole number would never change again.
            options["minstd"] = np.resize(self._whole * 0.2 / self._range, len(first)).tolist()
        self._cma = cma.CMAEvolutionStrategy(first, search.sigma, options)
        self._asked: Any = None

    @property
    def mean(self) -> np.ndarray:
        return np.array(self._cma.mean)

    @property
    def sigma(self) -> float:
        return float(self._cma.sigma)

    def values(self, point: np.ndarray) -> Values:
        folded = 1 - np.abs(point[: len(self._names)] % 2 - 1)
        exact = self._low + folded * self._range
        tuned = np.where(self._whole, exact.round(), exact).tolist()
        return self._start | dict(zip(self._names, tuned, strict=True))

    def ask(self) -> list[Values]:
        self._asked = self._cma.ask()
        return [self.values(point) for point in self._asked]

    def tell(self, costs: Sequence[float]) -> None:
        self._cma.tell(self._asked, list(costs))


def _confirm(
    problem: Problem,
    search: Search,
    finalists: list[Values],
    run: Workers,
    history: tuple[Generation, ...],
) -> Tuned:
    finalists = [values for i, values in enumerate(finalists) if values not in finalists[:i]]
    winner = finalists[0]
    if len(finalists) > 1:
        seeds = draw_seeds(search.seed, RANKING, 0, search.ranking_seeds)
        ranked = [
            _mean(each)["cost"] if _mostly_ran(each) else math.inf
            for each in _evaluate(problem, finalists, seeds, run)
        ]
        winner = finalists[int(np.argmin(ranked))]
    seeds = draw_seeds(search.seed, CONFIRMING, 0, search.confirm_seeds)
    incumbent = problem.incumbent or problem.start
    rivals = [incumbent] if winner == incumbent else [incumbent, winner]
    scores = _evaluate(problem, rivals, seeds, run)
    pairs = [(old, new) for old, new in zip(scores[0], scores[-1], strict=True) if old and new]
    gain = Estimate(reason="too many of the evaluations on unseen seeds failed")
    before, after, improved = _mean(scores[0]), _mean(scores[-1]), False
    if len(pairs) >= 2 and _mostly_ran(scores[-1]):
        from scipy.special import stdtrit

        before, after = (_mean(side) for side in zip(*pairs, strict=True))
        gains = [old["cost"] - new["cost"] for old, new in pairs]
        mean, error = float(np.mean(gains)), np.std(gains, ddof=1) / math.sqrt(len(gains))
        reach = float(stdtrit(len(gains) - 1, 0.975) * error)
        gain = Estimate(value=mean, low=mean - reach, high=mean + reach)
        improved = bool(mean > search.margin * error) and all(
            after[name] <= before[name] for name in problem.never_worse
        )
    return Tuned(
        values=winner if improved else incumbent,
        improved=improved,
        start_score=before,
        winner_score=after,
        history=history,
        winner=winner,
        gain=gain,
    )


def _mostly_ran(scores: list[Score]) -> bool:
    """A stray crash must not cost a search its winner, and values that often crash must not win."""
    return 3 * scores.count({}) <= len(scores)


def _evaluate(
    problem: Problem, candidates: list[Values], seeds: list[int], run: Workers
) -> list[list[Score]]:
    scores = run(problem.objective, [(values, seed) for values in candidates for seed in seeds])
    for score in scores:
        if not all(map(math.isfinite, score.values())):
            raise ValueError(f"an objective must return finite figures, not {score}")
    return [scores[first : first + len(seeds)] for first in range(0, len(scores), len(seeds))]


def _race(
    problem: Problem, candidates: list[Values], seeds: list[int], run: Workers
) -> list[list[Score]]:
    """CMA-ES moves toward the better half alone. What the rest are spared counts as failed."""
    first, later = seeds[: max(len(seeds) // 2, 1)], seeds[max(len(seeds) // 2, 1) :]
    scores = _evaluate(problem, candidates, first, run)
    hopeful = np.argsort(_ranking_costs(scores), kind="stable")[: len(candidates) // 2].tolist()
    further = _evaluate(problem, [candidates[i] for i in hopeful], later, run) if later else []
    by_index = dict(zip(hopeful, further, strict=False))
    return [each + by_index.get(i, [{}] * len(later)) for i, each in enumerate(scores)]


def _mean(scores: Sequence[Score]) -> Score:
    names = dict.fromkeys(name for score in scores for name in score)
    return {name: float(np.mean([s[name] for s in scores if name in s])) for name in names}


def reseeded(search: Search, by: int) -> Search:
    return search.model_copy(update={"seed": search.seed + by})


def draw_seeds(seed: int, purpose: int, generation: int, count: int) -> list[int]:
    """63-bit seeds, so that no two purposes share one, and none is a small number."""
    drawn = np.random.default_rng([seed, purpose, generation]).integers(2**32, 2**63, count)
    return [int(each) for each in drawn]


def _fingerprint(problem: Problem, search: Search) -> str:
    settings = search.model_dump(exclude=FREE_TO_CHANGE)
    content = [problem.start, list(problem.bounds.items()), problem.identity, settings]
    content += [problem.incumbent] if problem.incumbent else []
    content += [problem.whole] if problem.whole else []
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _load(path: Path | None, fingerprint: str) -> Checkpoint:
    """The checkpoint of this search, from `path` or from where it was set aside."""
    if path is None:
        return Checkpoint(fingerprint=fingerprint)
    if path.exists():
        saved = Checkpoint.load(path)
        if saved.fingerprint == fingerprint:
            return saved
        aside = _aside(path, saved.fingerprint)
        path.replace(aside)
        logging.getLogger(__name__).warning(
            "warning: %s was of a search with other settings, and is kept as %s", path, aside.name
        )
    if (aside := _aside(path, fingerprint)).exists():
        aside.replace(path)
        return _load(path, fingerprint)
    return Checkpoint(fingerprint=fingerprint)


def _aside(path: Path, fingerprint: str) -> Path:
    return path.with_suffix(f".{fingerprint[:8]}{path.suffix}")
