"""What a study found, in the team's own terms: scores, and not the search's costs."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pitchfit import files
from pitchfit.documents import Document, Estimate, Provenance, Record
from pitchfit.tuning.agents.evaluation import Outcome
from pitchfit.tuning.agents.influence import influence
from pitchfit.tuning.agents.scenes import Figures
from pitchfit.tuning.agents.study import Study
from pitchfit.tuning.search import Score, Tuned

AT_A_BOUND = 0.03
"""Of the range."""


class ParameterResult(Record):
    start: float
    winner: float
    low: float
    high: float
    at_bound: Literal["low", "high"] | None
    influence: float | None
    """The share of the ranking within generations that it explains."""
    mattered: bool


class Step(Record):
    generation: int
    best: float
    median: float


class StudyResult(Document):
    kind: Literal["study result"] = "study result"
    name: str
    goal: Literal["maximise", "minimise"]
    improved: bool
    """Whether the winner was confirmed, and so is what the tuned file holds."""
    start: Figures
    winner: Figures
    gain: Estimate
    """How much better the winner's score is. All three are on seeds that the search never saw."""
    confirm_seeds: int
    parameters: dict[str, ParameterResult]
    curve: tuple[Step, ...]
    evaluations: int
    failed: int
    """Those that failed again when they were retried."""
    failures: dict[str, int]
    """Attempts, by what went wrong."""
    is_flat: bool
    """Whether no value ever changed the score."""

    @property
    def verdict(self) -> str:
        if self.gain.value is None:
            return f"The start is kept, because {self.gain.reason}."
        before, after = self.start["score"], self.winner["score"]
        way = "higher" if self.goal == "maximise" else "lower"
        is_telling = before > 0 and 0 <= after < 3 * before
        share = f", or {100 * self.gain.value / before:.0f} %" if is_telling else ""
        return (
            f"On {self.confirm_seeds} unseen seeds the start scores {before:.4g} and the winner "
            f"{after:.4g} ({way} is better). The gain is {self.gain.value:.3g}{share} (95 % "
            f"interval {self.gain.low:.3g} to {self.gain.high:.3g}). "
            + (
                "The winner is kept."
                if self.improved
                else "That is not clear, so the start is kept."
            )
        )

    @property
    def tally(self) -> str:
        told = f"{self.evaluations} evaluations in {len(self.curve)} generations"
        if not self.failures:
            return f"{told}, and none failed."
        kinds = ", ".join(f"{kind} {count}" for kind, count in self.failures.items())
        return (
            f"{told}. Failed attempts: {sum(self.failures.values())} ({kinds}). "
            f"Evaluations that failed twice and were ranked last: {self.failed}."
        )

    @property
    def warnings(self) -> list[str]:
        found = []
        if self.is_flat:
            found.append(
                "No value ever changed the score. Check that the agent reads the copy of the file "
                "that pitchfit writes, and that it uses these parameters in this evaluation."
            )
        at_bounds = [f"{k} ({p.at_bound})" for k, p in self.parameters.items() if p.at_bound]
        if at_bounds and self.improved:
            more = f" and {len(at_bounds) - 8} more" if len(at_bounds) > 8 else ""
            found.append(
                f"At a bound, which may be worth widening: {', '.join(at_bounds[:8])}{more}."
            )
        return found


def summarise(study: Study, tuned: Tuned, batches: Sequence[Sequence[Outcome]]) -> StudyResult:
    outcomes = [outcome for batch in batches for outcome in batch]
    shares, parameters = influence(batches, list(study.parameters)), {}
    for key, each in study.parameters.items():
        value = float(each.text((tuned.winner or tuned.values)[key]))
        position = (value - each.low) / (each.high - each.low)
        share, mattered = shares.get(key, (None, False))
        parameters[key] = ParameterResult(
            start=each.own,
            winner=value,
            low=each.low,
            high=each.high,
            at_bound="low"
            if position < AT_A_BOUND
            else "high"
            if position > 1 - AT_A_BOUND
            else None,
            influence=share,
            mattered=mattered,
        )
    scored = {(each.seed, each.figures["score"]) for each in outcomes if each.figures}
    inputs = {
        path.name: files.sha256(path) for path in (study.path, study.file.path) if path.exists()
    }
    return StudyResult(
        provenance=Provenance(inputs=inputs, parameters=study.settings.search.model_dump()),
        name=study.name,
        goal="maximise" if study.sign < 0 else "minimise",
        improved=tuned.improved,
        start=_figures(tuned.start_score),
        winner=_figures(tuned.winner_score),
        gain=tuned.gain or Estimate(),
        confirm_seeds=study.settings.search.confirm_seeds,
        parameters=parameters,
        curve=tuple(
            Step(generation=g.number, best=study.sign * g.best, median=study.sign * g.median)
            for g in tuned.history
        ),
        evaluations=len(outcomes),
        failed=sum(not each.figures for each in outcomes),
        failures=dict(Counter(f.kind for each in outcomes for f in each.failures).most_common()),
        is_flat=bool(tuned.history) and len(scored) == len(dict(scored)),
    )


def _figures(score: Score) -> Figures:
    return {name: value for name, value in score.items() if name != "cost"}
