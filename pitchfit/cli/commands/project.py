"""`pitchfit init`, `pitchfit run` and `pitchfit ui`"""

import os
import shlex
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from pitchfit.cli import console
from pitchfit.errors import PitchfitError

LOOPBACK = "127.0.0.1"


def register(app: typer.Typer) -> None:
    for command in (init, run, ui):
        app.command()(command)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", readable=False)]) -> None:
    """Start a project of your own in DIR, with the pipeline, its parameters and sample logs."""
    from pitchfit.workflow.starting import start_project

    start_project(folder)
    console.out.print(
        f"started; now: cd {shlex.quote(str(folder))} && pitchfit run", soft_wrap=True
    )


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

    errors = Runner(console.err.print, force).run(chosen_profiles(profiles or []), not profiles)
    rows = [
        [each.name, str(each.models / "agent.json"), str(each.reports / "report.html")]
        for each in map(Profile, errors)
        if not errors[each.name]
    ]
    if rows:
        print_table(["profile", "config", "report"], rows)
    if failed := [f"{name}: {error}" for name, error in errors.items() if error]:
        raise PitchfitError("\nerror: ".join(failed))


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 5000) -> None:
    """Serve MLflow's view of this project's runs and models, on this machine only."""
    from pitchfit.workflow.tracking import store_folder, tracking_uri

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
    command = [sys.executable, "-m", "mlflow", "ui", "--backend-store-uri", tracking_uri()]
    command += ["--host", LOOPBACK, "--port", str(port), "--workers", "1"]
    console.out.print(f"http://{LOOPBACK}:{port}")
    sys.stdout.flush()
    # Its job runner starts a process for each kind of job, and none is needed here.
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    os.execv(sys.executable, command)
