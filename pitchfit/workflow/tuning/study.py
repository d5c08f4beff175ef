"""Tuning a team's own agent as a tracked run, which ends in a file, a report and a version."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.report.page import render
from pitchfit.report.study import study_sections
from pitchfit.tuning.agents.results import StudyResult
from pitchfit.tuning.agents.study import Study
from pitchfit.tuning.agents.tuning import StudyRun
from pitchfit.tuning.budget import UNTIL_THE_TIME_IS_UP
from pitchfit.tuning.search import Generation
from pitchfit.workers import Workers
from pitchfit.workflow.tuning.driver import Tuning, tracked_tuning


@dataclass(frozen=True)
class Outputs:
    tuned: Path
    report: Path
    summary: Path
    failures: Path
    scene: Path

    @classmethod
    def beside(cls, tuned: Path) -> "Outputs":
        endings = ("report.html", "result.json", "failures", "scene.log")
        return cls(tuned, *(tuned.with_name(f"{tuned.name}.{ending}") for ending in endings))

    def check(self, study: Study) -> None:
        own = [study.path, study.file.path, study.file.written_as]
        for original in own if study.file_in_folder else own[:2]:
            if self.tuned.exists() and original.exists() and self.tuned.samefile(original):
                raise PitchfitError(
                    f"{self.tuned} is one of the study's own files, which are never overwritten; "
                    "give --out another name"
                )


def tune_study(
    study: Study,
    workers: Workers,
    outputs: Outputs,
    *,
    checkpoints: Path,
    name: str,
    say: Callable[[str], None],
) -> StudyResult:
    """`name` is that of the MLflow experiment, and of the registered model."""
    shown = {"goal", "scene", "score", "minutes", "search"}
    params = study.settings.model_dump(mode="json", include=shown, exclude_none=True)
    params["parameters"] = len(study.parameters)
    # A run registers one version, so a search that is given longer goes on in another.
    identity = json.dumps([name, params])
    with StudyRun(study, workers, checkpoints, outputs.failures) as run:
        if run.journal.folder.exists():
            say(f"resuming from {checkpoints}")
        else:
            say("scoring the starting values")
            start = run.try_start().figures["score"]
            say(f"they score {start:.4g}; tuning {len(study.parameters)} of the file's numbers")
        with tracked_tuning(
            name, "tune-agent", params, checkpoints=run.folder, identity=identity, say=say
        ) as tuning:
            result, tuned = run.search(partial(_report, run, tuning))
            files.write_bytes(outputs.tuned, tuned)
            result.save(outputs.summary)
            sections = study_sections(result, outputs.failures.name)
            files.write_text(outputs.report, render(f"pitchfit: {name}", sections))
            tuning.run.log_metrics(metrics(result), len(result.curve))
            for path in (study.path, outputs.report, outputs.summary):
                tuning.run.log_file(path)
            tuning.run.register(name, outputs.tuned, metrics(result))
    return result


def _report(run: StudyRun, tuning: Tuning, new: Generation) -> None:
    best, median = run.study.sign * new.best, run.study.sign * new.median
    figures = {"best": best, "median": median, "sigma": new.sigma, "mean": new.figures}
    tuning.run.log_metrics(figures, new.number)
    total = run.study.settings.search.generations
    of = "" if total == UNTIL_THE_TIME_IS_UP else f"/{total}"
    failed = f"; failed attempts: {run.failed_attempts}" if run.failed_attempts else ""
    tuning.say(f"generation {new.number}{of}: best {best:z.4g}, median {median:z.4g}{failed}")
    if new.number == total:
        tuning.say("comparing the finalists and the start on unseen seeds")


def metrics(result: StudyResult) -> dict[str, float | None]:
    return {
        "improved": float(result.improved),
        "gain": result.gain.value,
        "gain_low": result.gain.low,
        "gain_high": result.gain.high,
        "evaluations": result.evaluations,
        "failed": result.failed,
        "failed_attempts": sum(result.failures.values()),
        **{f"start_{name}": value for name, value in result.start.items()},
        **{f"winner_{name}": value for name, value in result.winner.items()},
    }
