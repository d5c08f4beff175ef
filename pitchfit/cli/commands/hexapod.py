"""`pitchfit hexapod`: simulate, identify, tune and sweep the GoverPod."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli.console import err, progress, warn
from pitchfit.errors import PitchfitError

Config = Annotated[
    Path | None,
    typer.Option(
        help="An agent.json, a tuned hexapod, a params.yaml, or a file of names and values. "
        "Without it, the GoverPod's defaults."
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Such as drive_period=1.5. Can be repeated."),
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="The GoverPod hexapod, in MuJoCo.")
    for command in (simulate, identify, tune, sweep, unreal):
        group.command()(command)
    app.add_typer(group, name="hexapod")


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise typer.BadParameter("it must be a finite number")
    return value


def simulate(
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    seconds: float = 20.0,
    config: Config = None,
    changes: Changes = None,
    rate: Annotated[
        float, typer.Option(min=1, max=500, callback=_finite, help="Rows a second.")
    ] = 500,
    noise_metres: Annotated[
        float, typer.Option(min=0, callback=_finite, help="Standard deviation, on positions.")
    ] = 0,
    noise_radians: Annotated[
        float, typer.Option(min=0, callback=_finite, help="Standard deviation, on angles.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Of the noise.")] = 0,
) -> None:
    """Walk from standing, and log the motion of body, legs and feet."""
    from pitchfit.cli.hexapod_setup import load_setup
    from pitchfit.hexapod import simulation
    from pitchfit.hexapod.table import write_run

    _keep(config, out)
    run = simulation.simulate(load_setup(config, changes), seconds)
    write_run(run.logged(rate, noise_metres, noise_radians, seed), out)
    print(f"wrote {out}: {run.speed:z.3f} m/s, {run.drift:.1f} degrees of drift, {run.power:.0f} W")


def identify(
    run: Annotated[Path, typer.Argument(help="A table such as `simulate` writes.")],
    held_out: Annotated[
        Path | None, typer.Option(help="Another run with the same drives, to check them on.")
    ] = None,
    config: Config = None,
    changes: Changes = None,
    out: Annotated[Path | None, typer.Option(help="Also write the whole result here.")] = None,
) -> None:
    """Recover period, threshold, swing and lift from a run. The config gives masses and sizes."""
    from pitchfit.cli.hexapod_setup import load_setup
    from pitchfit.hexapod.identification.identify import identify as identify_drives
    from pitchfit.hexapod.table import read_run

    for source in (run, held_out, config):
        _keep(source, out)
    setup = load_setup(config, changes)
    logged, other = read_run(run), read_run(held_out) if held_out else None
    with progress() as say:
        found = identify_drives(logged, setup, other, say)
    reasons = dict.fromkeys(each.reason for each in found.drives.values() if each.reason)
    for message in (
        *logged.warnings,
        *(other.warnings if other else ()),
        *found.warnings,
        *reasons,
    ):
        warn(message)
    if check := found.held_out:
        err.print(
            f"held out: misfit {check.misfit:.2f}; {check.predicted_speed:z.3f} m/s predicted, "
            f"{check.speed:z.3f} m/s logged"
        )
    if out:
        found.save(out)
    drives = {
        name: each.model_dump(exclude=set() if each.reason else {"reason"})
        for name, each in found.drives.items()
    }
    print(json.dumps(drives, indent=2))


def tune(
    out: Annotated[Path, typer.Option(help="The tuned hexapod's file.")] = Path("hexapod.json"),
    config: Config = None,
    changes: Changes = None,
    settings: Annotated[
        Path | None, typer.Option(help="A YAML file with `hexapod.task` and `hexapod.search`.")
    ] = None,
    generations: Annotated[int | None, typer.Option(min=0)] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Local processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", envvar="PITCHFIT_SCHEDULER", help="A Dask scheduler."),
    ] = None,
) -> None:
    """Tune the drives for straight speed. Run it again after an interruption to resume.

    It starts from the config's drives, or from the middle of the bounds if they are the defaults.
    """
    from pitchfit.cli.hexapod_setup import load_setup
    from pitchfit.hexapod.settings import HexapodSettings
    from pitchfit.hexapod.setup import Setup
    from pitchfit.hexapod.tuning import drive_values
    from pitchfit.workers import workers as start_workers
    from pitchfit.workflow.stage import read_params, section
    from pitchfit.workflow.tuning.hexapod import tune_hexapod

    if workers and scheduler:
        raise PitchfitError("give --workers or --scheduler (PITCHFIT_SCHEDULER), not both")
    if out.is_dir():
        raise PitchfitError(f"--out {out} is a folder; name a file, such as {out / 'hexapod.json'}")
    if settings and "hexapod" not in read_params(settings):
        raise PitchfitError(f"{settings}: it has no `hexapod` section")
    _keep(settings, out)
    setup = load_setup(config or settings, changes)
    chosen = section("hexapod", HexapodSettings, settings) if settings else HexapodSettings()
    search = chosen.search
    if generations is not None:
        search = search.model_copy(update={"generations": generations})
    start, checkpoint = drive_values(setup.config), out.with_name(f"{out.name}.checkpoint")
    try:
        with start_workers(workers, scheduler) as pool, progress() as say:
            tuned = tune_hexapod(
                chosen.model_copy(update=dict(setup) | {"search": search}),
                start if start != drive_values(Setup().config) else None,
                pool,
                out=out,
                checkpoint=checkpoint,
                experiment="hexapod",
                say=say,
            )
    except KeyboardInterrupt:
        err.print(f"stopped; the same command resumes from {checkpoint}")
        raise typer.Exit(130) from None
    if result := tuned.search:
        figures = ", ".join(f"{name} {value:.3g}" for name, value in result.score.items())
        print(f"on unseen floors: {figures}" + ("" if result.improved else "; the start is kept"))
    print(f"wrote {out}")


def sweep(
    parameter: Annotated[str, typer.Argument(help="Such as drive_threshold.")],
    low: float,
    high: float,
    points: int = 10,
    seconds: float = 20.0,
    config: Config = None,
    changes: Changes = None,
    name: Annotated[str | None, typer.Option(help="The MLflow run's name.")] = None,
    out: Annotated[Path, typer.Option(help="A folder for sweep.csv and report.html.")] = Path(
        "sweep"
    ),
) -> None:
    """Vary one parameter from LOW to HIGH, and report speed, drift and power."""
    from pitchfit.cli.hexapod_setup import load_setup
    from pitchfit.documents import parse
    from pitchfit.hexapod.sweep import Sweep, sweep_csv
    from pitchfit.workflow.tuning.hexapod import sweep_hexapod

    plan = {"parameter": parameter, "low": low, "high": high, "points": points, "seconds": seconds}
    setup, chosen = load_setup(config, changes), parse(Sweep, plan, "the sweep")
    print(sweep_csv(sweep_hexapod(setup, chosen, out, name or f"sweep of {parameter}")), end="")
    err.print(f"wrote {out / 'report.html'}")


def unreal(config: Config = None, changes: Changes = None) -> None:
    """Print the 17 values under the names and in the units of Unreal's editor."""
    from pitchfit.cli.hexapod_setup import load_setup
    from pitchfit.hexapod.unreal import unreal_text

    print(unreal_text(load_setup(config, changes).config), end="")


def _keep(source: Path | None, out: Path | None) -> None:
    if source and out and source.resolve() == out.resolve():
        raise PitchfitError(f"--out would overwrite the input {source}; name another file")
