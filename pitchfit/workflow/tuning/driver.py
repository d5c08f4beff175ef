"""What every tracked tuning does: resume its MLflow run, log each generation, keep the result."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.documents import Document
from pitchfit.tuning.budget import UNTIL_THE_TIME_IS_UP
from pitchfit.tuning.search import Generation, Tuned
from pitchfit.workers import Workers, usable_cores, workers
from pitchfit.workflow.stage import Profile, experiment_name
from pitchfit.workflow.tracking import Run, store_folder, told_apart, tracked


@dataclass
class Tuning:
    run: Run
    say: Callable[[str], None]
    apart: bool
    """Whether each round has curves under its own name, or all rounds make one curve."""
    _round: str = ""
    _steps: int = 0

    def round(self, name: str, generations: int) -> Callable[[Generation], None]:
        """Begin a round, and return what its search calls after each generation."""
        first = 0 if self.apart else self._steps
        self._round, self._steps = name, first + generations % UNTIL_THE_TIME_IS_UP

        def report(new: Generation) -> None:
            figures = {"best_cost": new.best, "median_cost": new.median, "sigma": new.sigma}
            self._log(figures | new.figures, first + new.number)
            of = "" if generations == UNTIL_THE_TIME_IS_UP else f"/{generations}"
            count = f"{name} {new.number}{of}".lstrip()
            self.say(f"{count}: best {new.best:.3f}, median {new.median:.3f}")

        return report

    def confirmed(self, tuned: Tuned) -> None:
        self._log({"confirmed": tuned.score}, self._steps)

    def keep(self, result: Document, out: Path) -> None:
        result.save(out)
        self.run.log_file(out)

    def _log(self, figures: Mapping[str, Any], step: int) -> None:
        self.run.log_metrics({self._round: figures} if self.apart else figures, step)


@contextmanager
def tracked_tuning(
    experiment: str,
    name: str,
    params: Mapping[str, Any],
    *,
    checkpoints: Path,
    identity: str,
    say: Callable[[str], None],
    apart: bool = False,
) -> Iterator[Tuning]:
    """A tuning that was interrupted goes on in its MLflow run, if its `identity` is the same."""
    digest = hashlib.sha256(identity.encode()).hexdigest()
    run_file = checkpoints / f"mlflow-run-{digest[:16]}.txt"
    resumed = files.read_text(run_file).strip() if run_file.exists() else None
    with tracked(experiment, told_apart(name), resumed) as run:
        files.write_text(run_file, run.id)
        run.log_params(params)
        yield Tuning(run, say, apart)


@contextmanager
def stage_workers(profile: Profile, part: str, brief: bool) -> Iterator[tuple[Workers, Path]]:
    """A stage's workers, and its folder of checkpoints, which is removed once it has finished.

    A `brief` tuning runs in this process, as starting others would take longer.
    """
    # Not among the stage's outputs, which DVC deletes; and apart for experiments that run at once.
    owner = experiment_name() or "workspace"
    checkpoints = store_folder() / "checkpoints" / owner / f"{profile.name}-{part}"
    with workers(
        1 if brief else usable_cores(whole=True), os.environ.get("PITCHFIT_SCHEDULER")
    ) as pool:
        yield pool, checkpoints
    shutil.rmtree(checkpoints, ignore_errors=True)
