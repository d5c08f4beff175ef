"""What a worker keeps between evaluations: its copy of the agent's folder, and its server."""

import atexit
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.platforms import PLATFORMS
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.address import Server
from pitchfit.servers.process import guard_nursery, guarded
from pitchfit.tuning.agents.study import Study

IDLE_SECONDS = 15.0
"""A Dask worker outlives the run, so a bench that nobody uses is put away."""
RESET_SECONDS = 10.0
_NOT_COPIED = shutil.ignore_patterns(".git", ".dvc", ".mlflow", "*.checkpoints", "*.failures")


class Bench:
    def __init__(self, study: Study) -> None:
        self._settings = study.settings.server
        self._kept, self._serving = ExitStack(), ExitStack()
        self._server: Server | None = None
        self._worked = 0.0
        self.scratch = self._kept.enter_context(guarded([])).folder
        self.nursery = self._kept.enter_context(guard_nursery())
        self._kept.enter_context(self._serving)
        self.cwd = study.home
        if study.folder:
            self.cwd = self.scratch / "copy" / study.folder.name
            try:
                _copy(study.folder, self.cwd, self.scratch)
            except OSError as error:
                self.close()
                raise PitchfitError(f"cannot copy {study.folder}: {error}") from error

    @contextmanager
    def server(self) -> Iterator[Server | None]:
        """The study's server, paused, in the state of a new one. After an error it is replaced."""
        if not (settings := self._settings):
            yield None
            return
        stagehand = PLATFORMS[settings.name].stagehand()
        if not self._server:
            self._server, self._worked = self._serving.enter_context(stagehand.serve(settings)), 0
            # With no agent, a server runs as fast as it can.
            self._server.process.pause()
        server, self._server, began = self._server, None, time.monotonic()
        try:
            yield server
            self._worked += time.monotonic() - began
            if (
                settings.reuse
                and self._worked < stagehand.lifetime
                and _reset(server, settings.name)
            ):
                server.process.pause()
                self._server = server
        finally:
            if not self._server:
                self._serving.close()

    def close(self) -> None:
        self._kept.close()


def _reset(server: Server, name: str) -> bool:
    """Whether the robots have gone, and the game is back before kick-off."""
    stagehand, watcher = PLATFORMS[name].stagehand(), BallWatcher(name)
    deadline = time.monotonic() + RESET_SECONDS
    try:
        with PLATFORMS[name].trainer(server) as trainer:

            def wait_until(is_so: Callable[[], bool]) -> float:
                while not ((seen := watcher.read(trainer.receive())) and is_so()):
                    if time.monotonic() > deadline:
                        raise PitchfitError("the server does not obey its trainer")
                return seen.time

            wait_until(lambda: not watcher.has_robots)
            trainer.send(stagehand.reset)
            return wait_until(lambda: watcher.play_mode == "BeforeKickOff") < stagehand.latest_start
    except PitchfitError:
        return False


def _copy(folder: Path, copy: Path, scratch: Path, top: Path | None = None) -> None:
    """Python's environments are linked, as they are large and do not survive a move."""
    top = top or folder
    copy.mkdir(parents=True)
    names = [each.name for each in folder.iterdir()]
    for name in set(names) - _NOT_COPIED(folder, names):
        source, target = folder / name, copy / name
        if source.is_symlink():
            real = Path(os.path.realpath(source))
            target.symlink_to(os.path.relpath(real, folder) if real.is_relative_to(top) else real)
        elif (source / "pyvenv.cfg").exists() or (source / "conda-meta").exists():
            target.symlink_to(source)
        elif source.is_dir() and source != scratch:
            _copy(source, target, scratch, top)
        elif source.is_file():
            shutil.copy2(source, target)


_idle: list[tuple[str, Bench, threading.Timer]] = []
_lock = threading.Lock()


@contextmanager
def bench_for(study: Study, run: str) -> Iterator[Bench]:
    """A bench of this `run` that no other thread is using."""
    with _lock:
        if found := next((each for each in _idle if each[0] == run), None):
            _idle.remove(found)
            found[2].cancel()
    bench = found[1] if found else Bench(study)
    try:
        yield bench
    except BaseException:
        bench.close()
        raise
    timer = threading.Timer(IDLE_SECONDS, put_away, [bench])
    timer.daemon = True
    with _lock:
        _idle.append((run, bench, timer))
        timer.start()


@atexit.register
def put_away(only: Bench | None = None) -> None:
    """Close this process's idle benches."""
    with _lock:
        closing = [each for each in _idle if only in (None, each[1])]
        _idle[:] = [each for each in _idle if each not in closing]
    for _, bench, timer in closing:
        timer.cancel()
        bench.close()
