"""The time that a tuning has, and the time that it took, remembered through interruptions."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from pitchfit import files

UNTIL_THE_TIME_IS_UP = 100_000
"""Generations, for a search that a budget ends."""


class Budget:
    def __init__(self, seconds: float, kept_in: Path | None = None) -> None:
        self.seconds, self._kept_in = seconds, kept_in
        self._began = time.monotonic() - _seconds_in(kept_in)

    @property
    def spent(self) -> float:
        return time.monotonic() - self._began

    def part(self, share: float) -> Callable[[], bool]:
        """A test of whether that share of the time that is now left has gone."""
        deadline = self.spent + share * (self.seconds - self.spent)

        def is_out_of_time() -> bool:
            if self._kept_in:
                files.write_text(self._kept_in, f"{self.spent:.1f}\n")
            return self.spent >= deadline

        return is_out_of_time


class CpuClock:
    """Of this process and its local workers."""

    def __init__(self, kept_in: Path) -> None:
        self._kept_in, self._before = kept_in, _seconds_in(kept_in)

    def read(self) -> float:
        own, seconds = psutil.Process(), self._before
        for process in (own, *own.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                # Its own, and those of its children that have ended.
                seconds += sum(process.cpu_times()[:4])
        files.write_text(self._kept_in, f"{seconds:.1f}\n")
        return seconds


def _seconds_in(path: Path | None) -> float:
    return float(files.read_text(path)) if path and path.exists() else 0.0
