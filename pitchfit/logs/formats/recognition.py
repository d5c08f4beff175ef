"""Recognising a format by its content, and reading one log."""

import importlib
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.logs.log import Log, Reading
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.archives import printable, sources
from pitchfit.logs.sources.source import Source

# Each names a module with `read(source, options)`, imported when needed. The first match wins.
_SIGNS = {
    "rcsssmj": rb"\(\(RSMP \d",
    "simspark": rb"\)\s?\(R(?:SG|DS) \d|\A\s*\(\(FieldLength ",
    "sphere": rb"\A\s*\((?:Init|Info) ?\(",
    "replay": rb"\A\s*RPL ",
    "rcg": rb'\A\s*(?:ULG[\d\x00-\x09]|[\[{][\s\S]{0,999}"server_param")',
    "agent_socket": rb"\(time \(now ",
    "gamebots": rb"\b(?:NFO|SEN|STA) ?\{\w+ ",
}
_TABLES = "tracks.reader"
READERS = (*_SIGNS, _TABLES)


def read_source(source: Source, options: ReadOptions) -> Reading:
    if not source.head.strip():
        raise source.error("the file is empty")
    signs = (name for name, sign in _SIGNS.items() if re.search(sign, source.head))
    module = next(signs, _TABLES)
    result = importlib.import_module(f"pitchfit.logs.formats.{module}").read(source, options)
    reading = Reading.of(result) if isinstance(result, Log) else result
    radius = reading.log.ball_radius or options.ball_radius
    return replace(reading, log=replace(reading.log, ball_radius=radius))


def read_log(path: Path | str, options: ReadOptions | None = None) -> Log:
    """Read a file that holds one log, into tables in metres, seconds and radians, with z up.

    Args:
        path: Plain or packed. `read_logs` reads folders, and archives of several logs.
        options: The unit, up axis and the like, for a table of tracks that does not show them.

    Example:
        >>> read_log("match.log.xz").ball[["t", "x", "y", "z"]]
    """
    path = Path(path)
    logs: list[Log] = []
    with closing(sources(path, printable(path.name))) as found:
        for source in found:
            if logs:
                raise PitchfitError(f"{path}: it holds several files; give one of them")
            if isinstance(source, PitchfitError):
                raise source
            logs.append(read_source(source, options or ReadOptions()).whole())
    return logs[0]
