"""`pitchfit tune-skills`: tune kicks and get-ups with CMA-ES."""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.tuning import Scheduler, WorkerCount, check_tuning, print_rounds, resumable
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command("tune-skills")(tune_skills)


def tune_skills(
    profile: Annotated[
        str, typer.Argument(help="Its walk, ball and tuned skills are read from models/PROFILE/.")
    ] = "rcsssmj-t1",
    settings: Annotated[
        Path, typer.Option(help="A YAML file with a `tune_skills` section.")
    ] = Path("params.yaml"),
    out: Annotated[Path, typer.Option(help="The tuned skills' file.")] = Path("tuned_skills.json"),
    walk: Annotated[Path | None, typer.Option(help="Another walk's file.")] = None,
    ball: Annotated[Path | None, typer.Option(help="Another ball.json.")] = None,
    start: Annotated[Path | None, typer.Option(help="Other skills to start from.")] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Start from rough sketches.")] = False,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Tune kicks and get-ups for a walk. Run it again after an interruption to resume."""
    from pitchfit.tuning.play.rounds import SkillSettings
    from pitchfit.workflow.stage import Profile, section
    from pitchfit.workflow.tuning import skills as tracked_skills

    check_tuning(out, workers, scheduler)
    if start and afresh:
        raise PitchfitError("give --start or --afresh, not both")
    chosen, models = section("tune_skills", SkillSettings, settings), Profile(profile).models
    if not chosen.rounds:
        raise PitchfitError(
            f"{settings}: it has no `tune_skills.rounds`, so there is nothing to do"
        )
    sources = tracked_skills.Sources(
        walk=walk or models / "tuned_walk.json",
        ball=ball or models / "ball.json",
        skills=None if afresh else start or models / "tuned_skills.json",
    )
    with resumable(out, workers, scheduler) as (run, say, checkpoints):
        result = tracked_skills.tune_skills(
            sources, chosen, run, out=out, checkpoints=checkpoints, experiment=profile, say=say
        )
    print_rounds(result.rounds[-len(chosen.rounds) :])
    print(f"wrote {out}")
