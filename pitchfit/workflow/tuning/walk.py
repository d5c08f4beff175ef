"""Tuning a walk with checkpoints and MLflow, for the stage and for `pitchfit tune`."""

from collections.abc import Callable
from pathlib import Path

from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkFile
from pitchfit.tuning.search import reseeded
from pitchfit.tuning.walk.envelope import with_safe_envelope
from pitchfit.tuning.walk.rounds import TuneSettings, sized, summarise, tune_round
from pitchfit.workers import Workers
from pitchfit.workflow.tuning.driver import tracked_tuning

MOST_FALLS = 0.35
"""Of the last round's runs, which may push the robot hard."""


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
            seeded = each.model_copy(update={"search": reseeded(each.search, settings.seed)})
            config, tuned = tune_round(
                config, seeded, settings.bounds, run, checkpoint, report, refining
            )
            tuning.confirmed(tuned)
            rounds.append(summarise(name, tuned))
        if settings.finds_limits:
            config = with_safe_envelope(config, run, say)
        provenance = Provenance(inputs=inputs, parameters=parameters)
        result = WalkFile(walk=config, rounds=tuple(rounds), provenance=provenance)
        tuning.keep(result, out)
    return result


def check_stays_up(walk: WalkFile) -> None:
    last = walk.rounds[-1]
    if (falls := (last.winner_score if last.improved else last.start_score)["falls"]) > MOST_FALLS:
        raise PitchfitError(
            f"this walk falls in {falls:.0%} of the last round's runs; tune it for longer, or "
            "within lower limits"
        )
