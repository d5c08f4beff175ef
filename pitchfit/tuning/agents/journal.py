"""Every evaluation of a study, kept beside its checkpoint, with the output of those that failed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pitchfit import files
from pitchfit.documents import Document
from pitchfit.tuning.agents.evaluation import Outcome
from pitchfit.tuning.agents.study import Study
from pitchfit.tuning.search import Values

Jobs = Sequence[tuple[Values, int]]


class Batch(Document):
    """The evaluations that were asked for together: a generation, or a comparison of winners."""

    kind: Literal["study evaluations"] = "study evaluations"
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True)
class Journal:
    study: Study
    folder: Path
    failures: Path

    def find(self, jobs: Jobs) -> Sequence[Outcome] | None:
        path = self._path(jobs)
        return Batch.load(path).outcomes if path.exists() else None

    def add(self, jobs: Jobs, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            self.keep_failures(outcome)
        without_output = {"outcomes": {"__all__": {"failures": {"__all__": {"output", "command"}}}}}
        batch = Batch(outcomes=tuple(outcomes))
        files.write_text(self._path(jobs), batch.model_dump_json(exclude=without_output))

    def batches(self) -> list[Sequence[Outcome]]:
        return [Batch.load(path).outcomes for path in sorted(self.folder.glob("[0-9a-f]*.json"))]

    def keep_failures(self, outcome: Outcome) -> Path:
        """Write down all that it takes to repeat them: the file, the seed and the command."""
        folder = self.failures / f"seed-{outcome.seed}-{_digest(outcome.values)[:6]}"
        for number, failure in enumerate(outcome.failures, 1):
            told = f"{failure.kind}: {failure.reason}\ncommand: {failure.command}\n\n"
            files.write_text(folder / f"attempt-{number}.log", told + failure.output)
        if outcome.failures:
            candidate = self.study.candidate(outcome.values)
            files.write_bytes(folder / self.study.file.written_as.name, candidate)
        return folder

    def _path(self, jobs: Jobs) -> Path:
        return self.folder / f"{_digest(jobs)[:20]}.json"


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
