"""The options of every command that reads logs, and telling the user what was read."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pitchfit.cli.console import err, progress, warn
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.logs.log import Log
    from pitchfit.logs.manifest import Entry
    from pitchfit.logs.options import ReadOptions

LogPaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="LOG...", help="Logs, tables of tracks, archives or folders.", readable=False
    ),
]

_FEW = 5
_OPTIONS: dict[str, tuple[type, str, str]] = {
    "fps": (float, "RATE", "Frames a second, where a file has no times."),
    "unit": (str, "m|cm|mm|in|ft", "The unit of a table's positions."),
    "scale": (float, "METRES", "Metres per pixel, or per any other unit."),
    "time_unit": (str, "s|ms|us|ns", "The unit of a table's times."),
    "up": (str, "AXIS", "The axis that points up: x, y or z, or -y for image rows."),
    "columns": (str, "LIST", "A table's columns: t,x,_,z in order, or t=Time,z=Height."),
    "marker": (str, "NAME", "Which marker or track is the ball."),
    "sheet": (str, "NAME", "Which sheet of a workbook to read."),
    "ball_radius": (float, "METRES", "The ball's radius, where the file does not state it."),
    "scheduler": (str, "ADDRESS", "Read on this Dask scheduler, whose workers see the same files."),
}


@dataclass
class Reader:
    options: "ReadOptions"
    scheduler: str | None = None
    failures: list[str] = field(default_factory=list)
    """After `read`, a message for each file that could not be read."""

    def read(self, paths: Iterable[Path]) -> "list[Log]":
        """Read with progress and remarks on standard error. It fails only if nothing is read."""
        from pitchfit.logs.batch import read_logs
        from pitchfit.logs.sources.inputs import nothing_readable

        with progress() as step:
            batch = read_logs(paths, self.options, self.scheduler, step)
        self.failures = batch.failures
        if not batch.logs:
            raise nothing_readable(batch.failures)
        remark(batch.logs, batch.failures, batch.duplicates)
        return batch.logs


def remark(
    logs: "Sequence[Log] | Sequence[Entry]", failures: Iterable[str], duplicates: Iterable[str]
) -> None:
    from pitchfit.logs.sources.inputs import abridged

    assumed: dict[str, list[str]] = {}
    for log in logs:
        for assumption in log.assumptions:
            assumed.setdefault(assumption, []).append(log.name)
    for assumption, names in assumed.items():
        for name in names if len(names) <= _FEW else [f"{names[0]} and {len(names) - 1} more"]:
            err.print(f"assumed: {name}: {assumption}")
    for warning in abridged([f"{log.name}: {each}" for log in logs for each in log.warnings]):
        warn(warning)
    for duplicate in abridged(list(duplicates)):
        err.print(f"duplicate: {duplicate}")
    for failure in abridged(list(failures)):
        warn(f"skipped {failure}")


def with_reader(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` the reading options in place of its parameter `reader: Reader`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        scheduler = given.pop("scheduler")
        command(**arguments, reader=Reader(_checked(given), scheduler))

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in inspect.signature(command, eval_str=True).parameters.items()
        if name != "reader"
    ]
    for name, (kind, metavar, text) in _OPTIONS.items():
        flag = f"--{name.replace('_', '-')}"
        option = typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading")
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[kind | None, option],
            )
        )
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _checked(given: dict[str, Any]) -> "ReadOptions":
    from pitchfit.documents import parse
    from pitchfit.logs.options import ReadOptions

    for name, value in given.items():
        parse(ReadOptions, {name: value}, f"--{name.replace('_', '-')}")
    if given["unit"] and given["scale"]:
        raise PitchfitError("--unit and --scale say the same thing; give one of them")
    return ReadOptions(**given)
