"""Scoring one candidate on one seed, on whichever worker it falls to."""

import os
import shlex
import shutil
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pitchfit import files
from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.platforms import PLATFORMS
from pitchfit.servers.process import LOOPBACK, guarded
from pitchfit.tuning.agents.bench import Bench, bench_for
from pitchfit.tuning.agents.playing import play
from pitchfit.tuning.agents.running import Failed, Running
from pitchfit.tuning.agents.scenes import Figures
from pitchfit.tuning.agents.scoring import score_log
from pitchfit.tuning.agents.study import BLANK, Study
from pitchfit.tuning.search import Values

ATTEMPTS = 2
KEPT_BYTES = 1 << 16
_SEEDS = 2**31
"""What every language's random numbers accept."""


class Failure(Record):
    kind: str
    reason: str
    command: str = ""
    output: str = ""


class Outcome(Record):
    values: Values
    seed: int
    figures: Figures = {}
    """Empty if every attempt failed."""
    failures: tuple[Failure, ...] = ()
    seconds: float = 0.0
    """Of the last attempt, without starting the server or copying the folder."""


@dataclass(frozen=True)
class Evaluator:
    study: Study
    run: str
    """Tells this run's benches from those of any other that shares a worker."""
    log: Path | None = None
    """Where to keep the monitor's log of a scene."""

    def __call__(self, values: Values, seed: int, attempts: int = ATTEMPTS) -> Outcome:
        if not self.study.home.is_dir():
            raise PitchfitError(
                f"{socket.gethostname()} has no folder {self.study.home}; every worker needs the "
                "study and the agent at the same path"
            )
        seed, failures, figures = seed % _SEEDS, list[Failure](), Figures()
        with bench_for(self.study, self.run) as bench:
            while not figures and len(failures) < attempts:
                attempt = _Attempt(self, bench, seed)
                try:
                    figures = attempt.score(values)
                except Failed as failed:
                    said = {"command": attempt.command, "output": attempt.output}
                    failures.append(Failure(kind=failed.kind, reason=str(failed), **said))
        return Outcome(
            values=values,
            seed=seed,
            figures=figures,
            failures=tuple(failures),
            seconds=attempt.seconds,
        )


class _Attempt:
    def __init__(self, evaluator: Evaluator, bench: Bench, seed: int) -> None:
        self._evaluator, self._study = evaluator, evaluator.study
        self._bench, self._seed = bench, seed
        self._folder = bench.scratch / "evaluation"
        self._result = self._folder / "result" / "result.txt"
        self._blanks: dict[str, object] = {
            "seed": seed,
            "result": self._result,
            "study": self._study.home,
            "python": sys.executable,
        }
        self.command = self.output = ""
        self._began = self.seconds = 0.0

    def score(self, values: Values) -> Figures:
        study, settings = self._study, self._study.settings
        self._write(values)
        with self._bench.server() as server, ExitStack() as stack:
            self._began = time.monotonic()
            if server:
                ports = {"port": server.agent_port, "monitor_port": server.monitor_port}
                self._blanks |= {"host": server.host, **ports}
            if settings.build:
                self._start(settings.build, stack).finish()
                stack.close()
            if not (server and settings.server and settings.scene):
                if server:
                    server.process.resume()
                running = self._start(settings.command, stack)
                is_written = "result" in settings.blanks
                return running.result_in(self._result) if is_written else running.result_printed()
            door = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            self._blanks["port"] = door.getsockname()[1]
            played = play(
                settings.scene,
                self._seed,
                PLATFORMS[settings.server.name],
                server,
                door,
                self._start(settings.command, stack),
                to_the_end=bool(settings.score),
            )
        if self._evaluator.log:
            files.write_bytes(self._evaluator.log, played.log)
        if function := study.score_function:
            return score_log(*function, self._evaluator.run, played, self._folder)
        return played.figures

    def _write(self, values: Values) -> None:
        study = self._study
        shutil.rmtree(self._folder, ignore_errors=True)
        self._result.parent.mkdir(parents=True, exist_ok=True)
        inside = study.file_in_folder
        path = self._bench.cwd / inside if inside else self._folder / study.file.written_as.name
        # It may be a link to the original, or read-only.
        path.unlink(missing_ok=True)
        path.write_bytes(study.candidate(values))
        self._blanks["params"] = path

    def _start(self, command: Sequence[str], stack: ExitStack) -> Running:
        settings = self._study.settings
        words = [self._filled(word) for word in command]
        words[0] = os.path.expanduser(words[0])  # noqa: PTH111  Path would drop a leading ./
        variables = {name: self._filled(value) for name, value in settings.env.items()}
        process = stack.enter_context(
            guarded(
                words,
                cwd=self._bench.cwd,
                grace=0,
                variables=variables,
                nursery=self._bench.nursery,
            )
        )
        self.command = shlex.join(words)

        @stack.callback
        def keep_output() -> None:
            self.output, self.seconds = process.output(KEPT_BYTES), time.monotonic() - self._began

        return Running(process, settings.timeout, self._began)

    def _filled(self, word: str) -> str:
        return BLANK.sub(lambda blank: str(self._blanks.get(blank[1], blank[0])), word)
