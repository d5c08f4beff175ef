"""The `pitchfit` command. Each module of `commands/` adds its own through `register(app)`.

Commands import the library inside their bodies, so that `--help` and the agent start quickly.
"""

import importlib
import os
import pkgutil
import re
import sys
from contextlib import suppress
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
        try:
            given = sys.argv[1:] if arguments is None else arguments
            _build_app()([*map(_with_model_fetched, given)], prog_name="pitchfit")
        finally:
            sys.stdout.flush()
    except PitchfitError as error:
        _fail(str(error))
    except OSError as error:
        if not error.filename and sys.stdout is sys.__stdout__:
            # It may be standard output that is full, and Python would try it again as it ends.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        _fail(f"{error.filename or 'input or output failed'}: {error.strerror or error}")


def _with_model_fetched(argument: str) -> str:
    """A `models:/` address becomes the path of a copy, so that every command takes one."""
    if not (found := re.fullmatch(r"(--[\w-]+=)?(models:/.*)", argument)):
        return argument
    from pitchfit.workflow.registry import fetch

    return f"{found[1] or ''}{fetch(found[2])}"


def _fail(message: str) -> None:
    with suppress(OSError):
        err.print(f"error: {message}", style="red")
    sys.exit(1)
