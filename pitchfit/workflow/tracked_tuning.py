"""Tuning a walk with checkpoints and MLflow, for the stage and for `pitchfit tune`."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.gait.config import WalkFile
from pitchfit.tuning.search import Generation
from pitchfit.tuning.walk.rounds import TuneSettings, summarise, tune_round
from pitchfit.workers import Workers
from pitchfit.workflow.tracking import tracked


def tune_walk(
    start: WalkFile,
    inputs: dict[str, str],
    settings: TuneSettings,
    run: Workers,
    *,
    out: Path,
    checkpoints: Path,
    experiment: str,
    say: Callable[[str], None],
    refining: bool = False,
) -> WalkFile:
    """Run each round, and write `out`. An interrupted tuning goes on in the same MLflow run."""
    parameters = settings.model_dump(mode="json", exclude_none=True)
    digest = hashlib.sha256((start.model_dump_json() + settings.model_dump_json()).encode())
    run_file = checkpoints / f"mlflow-run-{digest.hexdigest()[:16]}.txt"
    resumed = files.read_text(run_file).strip() if run_file.exists() else None
    config, rounds = start.walk, list(start.rounds)
    with tracked(experiment, "tune walk", resumed) as tracking:
        files.write_text(run_file, tracking.id)
        tracking.log_params({"robot": config.robot.name, "tune": parameters})
        steps_before = 0
        for name, each in settings.rounds.items():
            total = each.search.generations

            def report(
                new: Generation, name: str = name, total: int = total, first: int = steps_before
            ) -> None:
                figures = {"best_cost": new.best, "median_cost": new.median, "sigma": new.sigma}
                tracking.log_metrics(figures | new.figures, first + new.number)
                say(f"{name} {new.number}/{total}: best {new.best:.3f}, median {new.median:.3f}")

            checkpoint = checkpoints / f"{name}.json"
            config, tuned = tune_round(
                config, each, settings.bounds, run, checkpoint, report, refining
            )
            steps_before += total
            tracking.log_metrics({"confirmed": tuned.score}, steps_before)
            rounds.append(summarise(name, tuned))
        provenance = Provenance(inputs=inputs, parameters=parameters)
        result = WalkFile(walk=config, rounds=tuple(rounds), provenance=provenance)
        result.save(out)
        tracking.log_file(out)
    return result
