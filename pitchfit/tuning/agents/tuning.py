"""A study as a search: its evaluations go to the workers, and into the journal."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pitchfit.errors import PitchfitError
from pitchfit.platforms import PLATFORMS
from pitchfit.tuning.agents.bench import put_away
from pitchfit.tuning.agents.evaluation import ATTEMPTS, Evaluator, Outcome
from pitchfit.tuning.agents.journal import Journal
from pitchfit.tuning.agents.results import StudyResult, summarise
from pitchfit.tuning.agents.scoring import load_function
from pitchfit.tuning.agents.study import Study
from pitchfit.tuning.budget import Budget
from pitchfit.tuning.search import Generation, Problem, Score, tune
from pitchfit.workers import Workers

SHOWN_LINES = 20


class StudyRun:
    def __init__(self, study: Study, workers: Workers, checkpoints: Path, failures: Path) -> None:
        self.study, self.identity = study, study.identity()
        self.folder = checkpoints / self.identity[:12]
        """Each version of a study has its own, so going back to an earlier one resumes that."""
        self.journal = Journal(study, self.folder / "evaluations", failures)
        self.failed_attempts = 0
        self._workers, self._evaluator = workers, Evaluator(study, uuid.uuid4().hex)
        self._is_checked = False

    def __enter__(self) -> "StudyRun":
        return self

    def __exit__(self, *exception: object) -> None:
        put_away()

    def try_start(self, said: str = "the starting values fail", log: Path | None = None) -> Outcome:
        """One evaluation of the start, or an error that shows why there can be none."""
        if function := self.study.score_function:
            load_function(*function, self._evaluator.run)
        if server := self.study.settings.server:
            PLATFORMS[server.name].require()
        evaluate = replace(self._evaluator, log=log)
        # The retry has another seed, so that one unlucky seed does not bar a study for ever.
        for seed in range(1, ATTEMPTS + 1):
            (outcome,) = self._workers(evaluate, [(self.study.untuned, seed, 1)])
            if outcome.figures:
                self._is_checked = True
                return outcome
        failure, kept = outcome.failures[-1], self.journal.keep_failures(outcome)
        lines = failure.output.strip().splitlines()[-SHOWN_LINES:]
        output = "".join(f"\n  {line[:300]}" for line in lines) or " nothing"
        raise PitchfitError(
            f"{self.study.path}: {said}: {failure.reason}\nThe command was: {failure.command}\n"
            f"It printed:{output}\nThis is kept in {kept}"
        )

    def search(self, on_generation: Callable[[Generation], None]) -> tuple[StudyResult, bytes]:
        """What was found, and the tuned file."""
        study, settings = self.study, self.study.settings
        problem = Problem(
            self._evaluator,  # type: ignore[arg-type]  # `_scores` turns outcomes into scores.
            {key: each.start for key, each in study.parameters.items()},
            {key: (each.low, each.high) for key, each in study.parameters.items()},
            identity=self.identity,
            incumbent=study.untuned,
            may_be_exact=True,
            whole=tuple(key for key, each in study.parameters.items() if each.whole),
        )
        budget = Budget(60 * (settings.minutes or float("inf")), self.folder / "seconds.txt")
        tuned = tune(
            problem,
            settings.search,
            self._scores,
            self.folder / "search.json",
            on_generation,
            budget.part(1),
            may_go_on=True,
        )
        return summarise(study, tuned, self.journal.batches()), study.candidate(tuned.values)

    def _scores(self, evaluate: Callable[..., Any], jobs: Sequence[Any]) -> list[Score]:
        if (outcomes := self.journal.find(jobs)) is None:
            if not self._is_checked:
                self.try_start()
            outcomes = self._workers(evaluate, jobs)
            if not any(each.figures for each in outcomes):
                # A full disk or a deleted agent must not use up the generations.
                self.try_start("every evaluation failed, and now the starting values do too")
            self.journal.add(jobs, outcomes)
            self.failed_attempts += sum(len(each.failures) for each in outcomes)
        sign = self.study.sign
        return [o.figures and {"cost": sign * o.figures["score"], **o.figures} for o in outcomes]
