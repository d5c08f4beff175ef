"""Reading logs.

The names load on first use, so that the agent can import a part of it without pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pitchfit.logs.batch import Batch, read_logs
    from pitchfit.logs.formats.recognition import read_log
    from pitchfit.logs.formats.tracks.episodes import read_tracks
    from pitchfit.logs.log import Log
    from pitchfit.logs.options import ReadOptions
    from pitchfit.logs.store import load_tables, save_tables

__all__ = [
    "Batch",
    "Log",
    "ReadOptions",
    "load_tables",
    "read_log",
    "read_logs",
    "read_tracks",
    "save_tables",
]
_MODULES = {
    "Batch": "batch",
    "Log": "log",
    "ReadOptions": "options",
    "load_tables": "store",
    "read_log": "formats.recognition",
    "read_logs": "batch",
    "read_tracks": "formats.tracks.episodes",
    "save_tables": "store",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
