"""Running the project in the current folder with DVC, several profiles at a time."""

import atexit
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.workers import CORES_SHARE, usable_cores

_DVC = [sys.executable, "-m", "dvc", "--wait-for-lock"]
_CHATTER = re.compile(
    r"$|> |\s*git add |\s*dvc config core.autostage|(Updating|Generating) lock file"
    r"|To (track|enable) |Use `dvc push`|Data and pipelines are up to date|Waiting"
)
_STARTING = re.compile(r"Running stage '(?:[^']*:)?([^'@]*)")
_SKIPPED = re.compile(r"Stage '[^']*' (didn't change|is cached)")


@dataclass
class Runner:
    say: Callable[[str], None]
    force: bool = False
    _stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, profiles: Sequence[str], whole: bool) -> dict[str, str | None]:
        """Each profile's error, or None. `whole` also runs any stages that a user has added."""
        _allow_for_git()
        stages = _dvc("stage", "list", "--name-only").split()
        if error := self._reproduce("code", ["code"]):
            raise PitchfitError(error)
        own = {name: [s for s in stages if s.endswith(f"@{name}")] for name in profiles}
        cores = usable_cores()
        share = max(cores // len(profiles), 1)
        with ThreadPoolExecutor(cores) as lanes:
            running = {name: lanes.submit(self._reproduce, name, own[name], share) for name in own}
            try:
                errors = {name: running[name].result() for name in profiles}
            finally:
                # Ctrl-C reaches DVC too, which is left to drop its locks.
                self._stopping.set()
        self._stopping.clear()
        added = [s for s in stages if s != "code" and not any(s in each for each in own.values())]
        added = [stage for stage in added if not stage.endswith(".dvc")]
        wanted = whole and added and not any(errors.values())
        if wanted and (error := self._reproduce("other stages", added)):
            raise PitchfitError(error)
        return errors

    def follow_recipe(self, profiles: Sequence[str]) -> None:
        """One after another, each with the stages that it depends on."""
        _allow_for_git()
        for name in profiles:
            last = [f"recipe/dvc.yaml:install@{name}"]
            if error := self._reproduce(name, last, usable_cores(), alone=False):
                raise PitchfitError(f"{name}: {error}")

    def _reproduce(
        self, label: str, stages: Sequence[str], cores: int = 1, alone: bool = True
    ) -> str | None:
        """In dvc.yaml's order, and each `alone`: two runs must not lock the same stage."""
        if self._stopping.is_set():
            return "not started"
        options = ["--force", "--no-run-cache"] if self.force else []
        errors, skipped = [], 0
        with subprocess.Popen(
            [*_DVC, "repro", *["--single-item"] * alone, *options, *stages],
            env={CORES_SHARE: str(cores)} | _environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            for line in map(str.rstrip, process.stdout or ()):
                if line.lower().startswith("error: "):
                    errors.append(line[len("error: ") :])
                elif started := _STARTING.match(line):
                    self.say(f"{label}: {started[1]}")
                elif _SKIPPED.match(line):
                    skipped += 1
                elif not _CHATTER.match(line):
                    self.say(f"{label}:   {line}")
        if skipped == len(stages) and alone and label != "code":
            self.say(f"{label}: up to date")
        # A stage's own message comes before DVC's, and says more.
        return next(iter(errors), "a stage failed") if process.returncode else None


@cache
def _shims() -> Path:
    """`python` and `pitchfit` for the stages: this interpreter, whatever the machine calls it."""
    folder = Path(tempfile.mkdtemp(prefix="pitchfit-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, arguments in (("python", ""), ("pitchfit", " -m pitchfit")):
        (folder / name).write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)}{arguments} "$@"\n'
        )
        (folder / name).chmod(0o755)
    return folder


def _environment() -> dict[str, str]:
    own = [str(_shims()), str(Path(sys.executable).parent)]
    path = os.pathsep.join([*own, os.environ.get("PATH", os.defpath)])
    # Threads of small matrices only spin, on cores that the other profiles need.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return threads | os.environ | {"PATH": path, "DVC_NO_ANALYTICS": "1", "PYTHONUNBUFFERED": "1"}


def keep_in_dvc(paths: Sequence[Path]) -> list[Path]:
    """Have DVC keep those of these files that git does not keep already, and return them."""
    in_git = _allow_for_git()
    command = ["git", "--literal-pathspecs", "ls-files", "-z", "--", *map(str, paths)]
    listed = subprocess.run(command, capture_output=True).stdout if in_git and paths else b""
    new = [path for path in paths if bytes(path) not in listed.split(b"\0")]
    if new:
        _dvc("add", "--", *map(str, new))
    return new


def _dvc(*arguments: str) -> str:
    done = subprocess.run([*_DVC, *arguments], env=_environment(), capture_output=True, text=True)
    if done.returncode:
        raise PitchfitError(f"dvc: {done.stderr.strip().removeprefix('ERROR: ')}")
    return done.stdout


def _allow_for_git() -> bool:
    """Whether the project is in git. DVC refuses one that is not, until it is told so."""
    here = Path.cwd()
    in_git = any((folder / ".git").exists() for folder in (here, *here.parents))
    local = Path(".dvc/config.local")
    told = local.is_file() and b"no_scm" in local.read_bytes()
    if in_git and told:
        _dvc("config", "--local", "--unset", "core.no_scm")
    elif not in_git and not told:
        _dvc("config", "--local", "core.no_scm", "true")
    return in_git
