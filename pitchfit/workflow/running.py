"""Running the project in the current folder with DVC, several profiles at a time."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from pitchfit.errors import PitchfitError

_DVC = [sys.executable, "-m", "dvc", "--wait-for-lock"]
_CHATTER = re.compile(
    r"$|> |\s*git add |\s*dvc config core.autostage|(Updating|Generating) lock file"
    r"|To (track|enable) |Use `dvc push`|Data and pipelines are up to date|Waiting"
)
_STARTING = re.compile(r"Running stage '([^'@]*)")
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
        cores = os.cpu_count() or 1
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
        wanted = whole and added and not any(errors.values())
        if wanted and (error := self._reproduce("other stages", added)):
            raise PitchfitError(error)
        return errors

    def _reproduce(self, label: str, stages: Sequence[str], cores: int = 1) -> str | None:
        """In dvc.yaml's order, and each by itself: two runs must not lock the same stage."""
        if self._stopping.is_set():
            return "not started"
        options = ["--force", "--no-run-cache"] if self.force else []
        errors, skipped = [], 0
        with subprocess.Popen(
            [*_DVC, "repro", "--single-item", *options, *stages],
            env={"LOKY_MAX_CPU_COUNT": str(cores)} | _environment(),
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
        if skipped == len(stages) and label != "code":
            self.say(f"{label}: up to date")
        # A stage's own message comes before DVC's, and says more.
        return next(iter(errors), "a stage failed") if process.returncode else None


def _environment() -> dict[str, str]:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    # Threads of small matrices only spin, on cores that the other profiles need.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return threads | os.environ | {"PATH": path, "DVC_NO_ANALYTICS": "1", "PYTHONUNBUFFERED": "1"}


def _dvc(*arguments: str) -> str:
    done = subprocess.run([*_DVC, *arguments], env=_environment(), capture_output=True, text=True)
    if done.returncode:
        raise PitchfitError(f"dvc: {done.stderr.strip().removeprefix('ERROR: ')}")
    return done.stdout


def _allow_for_git() -> None:
    """DVC refuses a project that was copied without git, until it is told so."""
    here = Path.cwd()
    in_git = any((folder / ".git").exists() for folder in (here, *here.parents))
    local = Path(".dvc/config.local")
    told = local.is_file() and b"no_scm" in local.read_bytes()
    if in_git and told:
        _dvc("config", "--local", "--unset", "core.no_scm")
    elif not in_git and not told:
        _dvc("config", "--local", "core.no_scm", "true")
