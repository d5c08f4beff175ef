"""Tuning a walk with checkpoints and MLflow, for the stage and for `pitchfit tune`."""

from collections.abc import Callable
from pathlib import Path

from pitchfit.documents import Provenance
from pitchfit.gait.config import WalkFile
from pitchfit.tuning.walk.rounds import TuneSettings, sized, summarise, tune_round
from pitchfit.workers import Workers
from pitchfit.workflow.tuning.driver import tracked_tuning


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
    (config, settings), rounds = sized(start.walk, settings), list(start.rounds)
    params = {"robot": config.robot.name, "tune": parameters}
    identity = start.model_dump_json() + settings.model_dump_json()
    with tracked_tuning(
        experiment, "tune walk", params, checkpoints=checkpoints, identity=identity, say=say
    ) as tuning:
        for name, each in settings.rounds.items():
            report = tuning.round(name, each.search.generations)
            checkpoint = checkpoints / f"{name}.json"
            config, tuned = tune_round(
                config, each, settings.bounds, run, checkpoint, report, refining
            )
            tuning.confirmed(tuned)
            rounds.append(summarise(name, tuned))
        provenance = Provenance(inputs=inputs, parameters=parameters)
        result = WalkFile(walk=config, rounds=tuple(rounds), provenance=provenance)
        tuning.keep(result, out)
    return result
