"""`pitchfit tune-skills`: tune kicks and get-ups with CMA-ES."""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.console import err, progress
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
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Local processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", envvar="PITCHFIT_SCHEDULER", help="A Dask scheduler."),
    ] = None,
) -> None:
    """Tune kicks and get-ups for a walk. Run it again after an interruption to resume."""
    from pitchfit.tuning.play.rounds import SkillSettings
    from pitchfit.workers import workers as start_workers
    from pitchfit.workflow.stage import Profile, section
    from pitchfit.workflow.tuning import skills as tracked_skills

    if workers and scheduler:
        raise PitchfitError("give --workers or --scheduler (PITCHFIT_SCHEDULER), not both")
    if start and afresh:
        raise PitchfitError("give --start or --afresh, not both")
    if out.is_dir():
        raise PitchfitError(f"--out {out} is a folder; name a file, such as {out / 'skills.json'}")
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
    checkpoints = out.with_name(f"{out.name}.checkpoints")
    try:
        with start_workers(workers, scheduler) as run, progress() as say:
            result = tracked_skills.tune_skills(
                sources, chosen, run, out=out, checkpoints=checkpoints, experiment=profile, say=say
            )
    except KeyboardInterrupt:
        err.print(f"stopped; the same command resumes from {checkpoints}")
        raise typer.Exit(130) from None
    for each in result.rounds[-len(chosen.rounds) :]:
        before, after = each.start_score, each.winner_score
        print(
            f"{each.name}: on unseen seeds, cost {before['cost']:.3f} -> {after['cost']:.3f}, "
            f"falls {before['falls']:.0%} -> {after['falls']:.0%}: "
            f"the {'winner' if each.improved else 'start'} is kept"
        )
    print(f"wrote {out}")
