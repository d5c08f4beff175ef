"""Importing modules and names from where an earlier release had them, through `moved.tsv`."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PACKAGE = Path(__file__).parent
_ROWS = (_PACKAGE / "moved.tsv").read_text().splitlines()
MOVED = {
    f"pitchfit.{old}": f"pitchfit.{new}"
    for old, new in (row.split("\t") for row in _ROWS if not row.startswith("#"))
}
_SOURCES = {old.partition(":")[0] for old in MOVED}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _SOURCES:
            return None
        place = _PACKAGE.parent.joinpath(*name.split("."))
        is_there = place.with_suffix(".py").exists() or (place / "__init__.py").exists()
        if name in _SOURCES and not is_there:
            alias: Any = _Alias(name)
            return ModuleSpec(name, alias)
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _Forwarding(name, spec.origin)
        return spec


class _Forwarding(SourceFileLoader):
    """Loads a module of today, which then answers for the names that have left it too."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).setdefault("__getattr__", partial(_follow, module.__name__))


class _Alias:
    """Loads the very module that an old name stands for, so that there is only one."""

    def __init__(self, name: str) -> None:
        self._today = MOVED.get(name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._today and not any(old.startswith(f"{module.__name__}:") for old in MOVED):
            sys.modules[module.__name__] = importlib.import_module(self._today)
        else:
            vars(module)["__getattr__"] = partial(_follow, module.__name__)

    def get_code(self, name: str) -> CodeType:
        """For `python -m`."""
        source = f"import runpy; runpy.run_module({self._today!r}, run_name='__main__')"
        return compile(source, name, "exec")


def _follow(module: str, name: str) -> Any:
    if not name.startswith("__"):
        if today := MOVED.get(f"{module}:{name}"):
            home, _, new_name = today.partition(":")
            return getattr(importlib.import_module(home), new_name or name)
        if module in MOVED:
            return getattr(importlib.import_module(MOVED[module]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
