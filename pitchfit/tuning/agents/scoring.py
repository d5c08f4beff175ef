"""A team's own score: a Python function of a scene's log."""

import runpy
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.tuning.agents.playing import Played
from pitchfit.tuning.agents.running import Failed, as_figures
from pitchfit.tuning.agents.scenes import Figures


@lru_cache(maxsize=8)
def load_function(path: Path, name: str, run: str) -> Callable[..., Any]:
    """Once for each `run`, as a Dask worker outlives edits to the file."""
    if not path.is_file():
        raise PitchfitError(f"the study's score function is in {path}, which is not a file")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise PitchfitError(_raised(error, path)) from error
    if not callable(names.get(name)):
        raise PitchfitError(f"{path} has no function {name}{suggestion(name, names)}")
    return names[name]


def score_log(path: Path, name: str, run: str, played: Played, folder: Path) -> Figures:
    from pitchfit.logs.formats.recognition import read_log

    (file := folder / "scene.log").write_bytes(played.log)
    log = read_log(file)
    ball, robots = (
        rows[rows.frame >= played.first].reset_index(drop=True) for rows in (log.ball, log.robots)
    )
    try:
        given = load_function(path, name, run)(replace(log, ball=ball, robots=robots))
    except (Exception, SystemExit) as error:
        raise Failed("bad result", _raised(error, path)) from error
    return as_figures(given)


def _raised(error: BaseException, path: Path) -> str:
    own = [at for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
    return f"{path}{f', line {own[-1].lineno}' if own else ''}: {type(error).__name__}: {error}"
