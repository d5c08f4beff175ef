"""Wall-clock time, shared out among searches, and remembered through interruptions."""

import time
from collections.abc import Callable
from pathlib import Path

from pitchfit import files

UNTIL_THE_TIME_IS_UP = 100_000
"""Generations, for a search that a budget ends."""


class Budget:
    def __init__(self, seconds: float, kept_in: Path | None = None) -> None:
        spent = float(files.read_text(kept_in)) if kept_in and kept_in.exists() else 0.0
        self.seconds, self._kept_in, self._began = seconds, kept_in, time.monotonic() - spent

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
