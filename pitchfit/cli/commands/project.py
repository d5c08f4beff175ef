"""The commands of a project: `init`, `add`, `run`, `recipe`, `promote` and `ui`."""

import os
import runpy
import shlex
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli import console
from pitchfit.cli.reading import Reader, with_reader
from pitchfit.errors import PitchfitError

LOOPBACK = "127.0.0.1"


def register(app: typer.Typer) -> None:
    for command in (init, with_reader(add), run, recipe, promote, ui):
        app.command()(command)
    app.command(hidden=True)(stage)


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", readable=False)],
    empty: Annotated[bool, typer.Option("--empty", help="With no sample profiles.")] = False,
) -> None:
    """Start a project of your own in DIR, with the pipeline, its parameters and sample logs."""
    from pitchfit.workflow.starting import start_project

    start_project(folder, empty)
    then = "pitchfit add PROFILE LOG..." if empty else "pitchfit run"
    console.out.print(f"started; now: cd {shlex.quote(str(folder))} && {then}", soft_wrap=True)


def add(
    profile: Annotated[str, typer.Argument(help="A new profile's name, or an existing one's.")],
    reader: Reader,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG]...", help="Logs, archives or folders.", readable=False),
    ] = None,
    held_out: Annotated[
        list[Path] | None,
        typer.Option(metavar="LOG", help="A log that only validation sees.", readable=False),
    ] = None,
    walk: Annotated[
        str | None, typer.Option(metavar="T1|K1|NAO|FILE", help="The walk to start from.")
    ] = None,
    skills: Annotated[
        str | None, typer.Option(metavar="T1|NAO|FILE", help="The kicks and get-ups to start from.")
    ] = None,
) -> None:
    """Give this project a profile with these logs, which DVC then keeps; or add to one."""
    from pitchfit.workflow import adding
    from pitchfit.workflow.checking import open_project

    open_project()
    paths, held_out = paths or [], held_out or []
    logs = reader.read([*paths, *held_out]) if paths or held_out else []
    new = adding.Addition(paths, held_out, logs, reader.options, walk, skills)
    console.out.print(*adding.add(profile, new), sep="\n", soft_wrap=True)


def promote(
    profile: str,
    version: Annotated[
        int | None,
        typer.Option(min=1, help="By default, the newest that a workspace run exported."),
    ] = None,
    alias: Annotated[str, typer.Option(help="The name that it is to go by.")] = "champion",
) -> None:
    """Make a registered version the one that models:/PROFILE@ALIAS gives."""
    from pitchfit.workflow import registry

    number = registry.promote(profile, version, alias)
    console.out.print(f"models:/{profile}@{alias} is now version {number}", soft_wrap=True)


def stage(module: str, profile: Annotated[str | None, typer.Argument()] = None) -> None:
    """What dvc.yaml calls: run a stage, such as pipeline.ingest, in this very interpreter."""
    sys.argv[1:] = [profile] if profile else []
    runpy.run_module(f"pitchfit.{module}", run_name="__main__")


def run(
    profiles: Annotated[
        list[str] | None, typer.Argument(metavar="[PROFILE]...", help="By default, all.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run up-to-date stages too.")] = False,
) -> None:
    """Run the pipeline of the project in this folder, and export each profile that passes."""
    from pitchfit.cli.tables import print_table
    from pitchfit.workflow.checking import chosen_profiles
    from pitchfit.workflow.running import Runner
    from pitchfit.workflow.stage import Profile
    from pitchfit.workflow.tracking import catch_up

    chosen = chosen_profiles(profiles or [])
    catch_up()
    errors = Runner(console.err.print, force).run(chosen, not profiles)
    rows = [
        [each.name, str(each.models / "agent.json"), str(each.reports / "report.html")]
        for each in map(Profile, errors)
        if not errors[each.name]
    ]
    if rows:
        print_table(["profile", "config", "report"], rows)
    if failed := [f"{name}: {error}" for name, error in errors.items() if error]:
        raise PitchfitError("\nerror: ".join(failed))


def recipe(
    profiles: Annotated[
        list[str] | None, typer.Argument(metavar="[PROFILE]...", help="By default, all.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run up-to-date stages too.")] = False,
) -> None:
    """Tune walks, kicks and get-ups from nothing, by recipe/params.yaml, and put them in models/.

    Run it again after an interruption to resume."""
    from pitchfit.documents import suggestion
    from pitchfit.platforms import robots
    from pitchfit.workflow.checking import open_project
    from pitchfit.workflow.running import Runner
    from pitchfit.workflow.tuning.recipe import RECIPE, Recipe

    project, own = open_project(), Recipe.read()
    if not (chosen := profiles or list(own.robots)):
        raise PitchfitError(f"{RECIPE}: it has no robots; give one, as in `robots: {{mine: T1}}`")
    for name in [*chosen]:
        if name not in own.robots:
            raise PitchfitError(f"{RECIPE}: robots has no {name}{suggestion(name, own.robots)}")
        if name in own.playing and name not in project.profiles:
            raise PitchfitError(
                f"the kicks of {name} need a ball; give it logs with `pitchfit add {name} LOG...`"
            )
        if platform := robots().get(own.robots[name]):
            try:
                platform.require()
            except PitchfitError as error:
                if profiles or len(chosen) == 1:
                    raise
                console.err.print(f"{name} is left out: {error}", soft_wrap=True)
                chosen.remove(name)
    Runner(console.err.print, force).follow_recipe(chosen)
    for name in chosen:
        if name not in project.all:
            console.out.print(
                f"now: pitchfit add {name} --walk models/{name}/tuned_walk.json", soft_wrap=True
            )
    console.out.print(f"now: pitchfit run {' '.join(chosen)}", soft_wrap=True)


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 5000) -> None:
    """Serve MLflow's view of this project's runs and models, on this machine only."""
    from pitchfit.workflow.store import connect, store_errors
    from pitchfit.workflow.tracking import catch_up, store_folder, tracking_uri

    catch_up()
    own = os.environ.get("MLFLOW_TRACKING_URI", "")
    if own.startswith(("http://", "https://")):
        console.out.print(f"MLFLOW_TRACKING_URI is a server with its own view: {own}")
        return
    if not own and not store_folder().is_dir():
        raise PitchfitError("no run has been tracked in this folder; run `pitchfit run` first")
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError as error:
            raise PitchfitError(f"port {port}: {error.strerror}; give another --port") from error
    with store_errors():
        experiments = [each.experiment_id for each in connect().search_experiments()]
    command = [sys.executable, "-m", "mlflow", "ui", "--backend-store-uri", tracking_uri()]
    command += ["--host", LOOPBACK, "--port", str(port), "--workers", "1"]
    page = f"/#/experiments/{experiments[0]}/runs" if experiments else ""
    console.out.print(f"http://{LOOPBACK}:{port}{page}", soft_wrap=True)
    sys.stdout.flush()
    # Its job runner starts a process for each kind of job, and none is needed here.
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    os.execv(sys.executable, command)
