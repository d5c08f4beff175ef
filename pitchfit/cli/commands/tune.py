"""`pitchfit tune`: tune a walk."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.cli.tuning import Scheduler, WorkerCount, check_tuning, print_rounds, resumable
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.gait.config import WalkFile
    from pitchfit.tuning.walk.rounds import TuneSettings


def register(app: typer.Typer) -> None:
    app.command()(tune)


def tune(
    start: Annotated[
        str,
        typer.Argument(
            help="A profile, for its tuned walk; T1, K1 or nao0 to nao4, for an untuned one; "
            "or a biped's model file, a walk's file, an agent.json, or the gait.json of a log."
        ),
    ] = "rcsssmj-t1",
    out: Annotated[Path, typer.Option(help="The tuned walk's file.")] = Path("tuned_walk.json"),
    settings: Annotated[
        Path | None,
        typer.Option(
            help="A YAML file with a `tune` section. By default, params.yaml if it is here."
        ),
    ] = None,
    generations: Annotated[
        int | None, typer.Option(min=0, help="For each round, in place of the settings' own.")
    ] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Tune a walk on the server's own model, or on SimSpark.

    Run it again after an interruption to resume."""
    from pitchfit.workflow.tuning.walk import check_stays_up, tune_walk

    check_tuning(out, workers, scheduler)
    walk, inputs = _start(start)
    chosen = _settings(settings, generations, walk.walk.server)
    experiment = f"{walk.walk.server}-{walk.walk.robot.name.lower()}"
    with resumable(out, workers, scheduler) as (run, say, kept):
        result = tune_walk(
            walk, inputs, chosen, run, out=out, checkpoints=kept, experiment=experiment, say=say
        )
    print_rounds(result.rounds[len(walk.rounds) :])
    print(f"wrote {out}")
    check_stays_up(result)


def _start(text: str) -> tuple["WalkFile", dict[str, str]]:
    from pitchfit import files
    from pitchfit.gait.config import WalkFile
    from pitchfit.platforms import robots as known_robots
    from pitchfit.tuning.walk.starts import load_start, untuned
    from pitchfit.workflow.stage import Profile

    committed = Profile(text).models / "tuned_walk.json"
    for path in (Path(text), committed):
        if path.is_file():
            return load_start(path), {path.name: files.sha256(path)}
    robots = {name.lower(): name for name in known_robots()}
    if text.lower() in robots:
        return WalkFile(walk=untuned(robots[text.lower()])), {}
    missing = f"{text} is not a file" + ("" if Path(text).suffix else f", nor is {committed}")
    raise PitchfitError(
        f"{missing}; give a profile, a robot ({', '.join(robots.values())}) or a walk's file"
    )


def _settings(path: Path | None, generations: int | None, server: str) -> "TuneSettings":
    from pitchfit.platforms import PLATFORMS
    from pitchfit.tuning.walk.rounds import TuneSettings
    from pitchfit.workflow.stage import PARAMS, read_params, section

    if path and "tune" not in read_params(path):
        raise PitchfitError(f"{path}: it has no `tune` section")
    PLATFORMS[server].require()
    # A project's own `tune` section does not suit a robot that needs bounds of its own.
    has_file = path or (PARAMS.exists() and not PLATFORMS[server].bounds())
    settings = section("tune", TuneSettings, path or PARAMS) if has_file else TuneSettings()
    if generations is None:
        return settings
    rounds = {
        name: each.model_copy(
            update={"search": each.search.model_copy(update={"generations": generations})}
        )
        for name, each in settings.rounds.items()
    }
    return settings.model_copy(update={"rounds": rounds})
