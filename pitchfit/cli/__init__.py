"""The `pitchfit` command. Each module of `commands/` adds its own through `register(app)`.

Commands import the library inside their bodies, so that `--help` and the agent start quickly.
"""

import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from pitchfit import __version__
from pitchfit.cli import commands
from pitchfit.cli.console import err
from pitchfit.errors import PitchfitError


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pitchfit {__version__}")
        raise typer.Exit


def _build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def root(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, help="Print the version.")
        ] = False,
    ) -> None:
        """From robot-soccer simulator logs to a validated agent config."""

    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("DVC_NO_ANALYTICS", "1")
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    try:
        _build_app()(arguments, prog_name="pitchfit")
    except PitchfitError as error:
        err.print(f"error: {error}", style="red")
        sys.exit(1)
