"""`pitchfit tune-agent`: tune a team's own agent."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.cli.console import stoppable, warn
from pitchfit.cli.tuning import Scheduler, WorkerCount, check_tuning, resumable

if TYPE_CHECKING:
    from pitchfit.tuning.agents.evaluation import Outcome
    from pitchfit.tuning.agents.study import Study


def register(app: typer.Typer) -> None:
    app.command("tune-agent")(tune_agent)


def tune_agent(
    path: Annotated[
        Path, typer.Argument(metavar="STUDY.yaml", help="What to tune, and how to score it.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Your file with the winner's values. By default, tuned_ and its name, here.",
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run", help="List the parameters, score the start once, and estimate the time."
        ),
    ] = False,
    generations: Annotated[
        int | None, typer.Option(min=0, max=1_000_000, help="In place of the study's own.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(help="Begin no generation after this long, in all runs together."),
    ] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Tune the parameter file of your own agent, in any language.

    Run it again after an interruption to resume. docs/tune-agent.md describes the study."""
    from pitchfit.tuning.agents.study import Study
    from pitchfit.tuning.agents.tuning import StudyRun
    from pitchfit.workers import usable_cores
    from pitchfit.workflow.tuning.study import Outputs, tune_study

    study = Study.read(path, generations, minutes)
    outputs = Outputs.beside(out := out or Path(f"tuned_{study.file.written_as.name}"))
    check_tuning(out, workers, scheduler)
    outputs.check(study)
    if dry_run:
        _print_parameters(study)
        with (
            stoppable(),
            resumable(out, None if scheduler else 1, scheduler) as (pool, say, checkpoints),
            StudyRun(study, pool, checkpoints, outputs.failures) as run,
        ):
            say("scoring the starting values")
            outcome = run.try_start(log=outputs.scene.absolute())
        _print_estimate(study, outcome, workers or (1 if scheduler else usable_cores()))
        if scene := study.settings.scene:
            print(f"wrote the monitor's log of the scene to {outputs.scene}")
            if scene.task in ("kick", "kick_at") and outcome.figures.get("speed") == 0:
                warn(
                    "the ball was not touched. The search may still find it; but if the agent did "
                    "not try, change the scene's robot, play_mode or seconds"
                )
        return
    with stoppable(), resumable(out, workers, scheduler) as (pool, say, checkpoints):
        result = tune_study(study, pool, outputs, checkpoints=checkpoints, name=study.name, say=say)
    print(result.verdict)
    for name in [name for name in result.start if name in result.winner and name != "score"]:
        print(f"  {name}: {result.start[name]:.4g} -> {result.winner[name]:.4g}")
    print(result.tally + (f" Their output is in {outputs.failures}" if result.failures else ""))
    print(f"wrote {out} and {outputs.report}; MLflow has it as the model {study.name}")
    for warning in result.warnings:
        warn(warning)


def _print_parameters(study: "Study") -> None:
    width = max(map(len, study.parameters))
    for key, each in study.parameters.items():
        whole = ", whole" if each.whole else ""
        print(f"{key:{width}}  {each.start:>10.6g}  in [{each.low:.6g}, {each.high:.6g}]{whole}")


def _print_estimate(study: "Study", outcome: "Outcome", workers: int) -> None:
    figures = ", ".join(f"{name} {value:.4g}" for name, value in outcome.figures.items())
    print(f"The start gives {figures}, in {_duration(outcome.seconds)}.")
    search, minutes = study.settings.search, study.settings.minutes

    def seconds_for(evaluations: int) -> float:
        return math.ceil(evaluations / workers) * outcome.seconds

    size, generations = search.population * search.seeds, search.generations
    if minutes:
        generations = min(generations, math.ceil(60 * minutes / seconds_for(size)))
    seconds = generations * seconds_for(size) + seconds_for(search.closing_evaluations)
    print(
        f"{generations} generations and the confirmation are "
        f"{generations * size + search.closing_evaluations} evaluations: an estimated "
        f"{_duration(seconds)} on {workers} worker{'s' * (workers > 1)}."
    )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
