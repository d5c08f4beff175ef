"""Reading logs.

The names load on first use, so that the agent can import `localisation` without pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pitchfit.logs.formats import read_log
    from pitchfit.logs.log import Log
    from pitchfit.logs.options import ReadOptions

__all__ = ["Log", "ReadOptions", "read_log"]
_MODULES = {"Log": "log", "ReadOptions": "options", "read_log": "formats"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
