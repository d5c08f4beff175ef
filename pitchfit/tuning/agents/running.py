"""A team's command while it runs, and the score that it writes."""

import json
import math
import re
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.servers.process import Process
from pitchfit.tuning.agents.formats import NUMBER
from pitchfit.tuning.agents.scenes import Figures

SETTLE_SECONDS = 0.5
"""A result without a line end may be half written, until it has stayed the same for this long."""
_LONGEST_RESULT = 1 << 16
_NAME = re.compile(r"[A-Za-z_]\w{0,59}", re.ASCII)


class Failed(PitchfitError):
    """An evaluation gave no score. That is a fact about the candidate, and the search goes on."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


@dataclass(frozen=True)
class Running:
    process: Process
    timeout: float
    began: float

    def check_time(self) -> None:
        if time.monotonic() > self.began + self.timeout:
            raise Failed("hang", f"it gave no score within the timeout of {self.timeout:g} s")

    def ending(self, seconds: float = 0.0) -> Failed | None:
        """Why there is no score, if the command has ended or does within `seconds`."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        if (code := self.process.exit_code) is None:
            return None
        if code == 0:
            return Failed("no result", "it ended without giving a score")
        with suppress(ValueError):
            return Failed("crash", f"it was ended by {signal.Signals(code - 128).name}")
        return Failed("crash", f"it ended with exit code {code}")

    def pause(self) -> None:
        """For a small share of the time so far, so that a quick result is seen quickly."""
        self.check_time()
        self.ending(min(0.002 + (time.monotonic() - self.began) / 100, 0.01))

    def finish(self) -> None:
        while not (ending := self.ending()):
            self.pause()
        if self.process.exit_code:
            raise ending

    def result_in(self, path: Path) -> Figures:
        """As soon as it is there, since some agents never end."""
        seen, since = b"", 0.0
        while True:
            ending, content = self.ending(), _start_of(path)
            if content != seen:
                seen, since = content, time.monotonic()
            if content.strip():
                is_settled = ending or time.monotonic() > since + SETTLE_SECONDS
                try:
                    if is_settled or content.endswith((b"\n", b"}")):
                        return _parse(content)
                except Failed:
                    if is_settled:
                        raise
            if ending:
                raise ending
            self.pause()

    def result_printed(self) -> Figures:
        self.finish()
        if not (lines := self.process.output(_LONGEST_RESULT).strip().splitlines()):
            raise Failed("no result", "it printed nothing, and the command has no {result}")
        return _parse(lines[-1].encode())


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(_LONGEST_RESULT)
    except OSError:
        return b""


def _parse(content: bytes) -> Figures:
    # Working out an encoding takes longer than all the rest of an evaluation's overhead.
    is_plain = content.isascii() and b"\0" not in content
    text = (content.decode() if is_plain else files.decode(content)).strip()
    if re.fullmatch(rf"{NUMBER}|[-+]?(nan|inf|infinity)", text, re.IGNORECASE):
        return as_figures(float(text))
    with suppress(ValueError, RecursionError):
        return as_figures(json.loads(text))
    mend = "; write it with a decimal point" if re.fullmatch(r"-?\d+,\d+", text) else ""
    raise Failed("bad result", f"its result is {text[:60]!r}, which is not one number{mend}")


def as_figures(given: Any) -> Figures:
    """From a number, or a mapping that has a `score`. Its other numbers are reported too."""
    named = given if isinstance(given, dict) else {"score": given}
    figures = {}
    for name, value in named.items():
        with suppress(OverflowError):
            number = value.item() if getattr(value, "shape", None) == () else value
            if isinstance(number, Real) and _NAME.fullmatch(str(name)) and name != "cost":
                # Beyond this, the sums and squares of scores would overflow.
                figures[name] = float(number) if abs(float(number)) < 1e100 else math.nan
    if math.isnan(figures.get("score", math.nan)):
        raise Failed(
            "bad result",
            f"its result is {given!r:.60}; it must be a finite number, or hold one as `score`",
        )
    return {name: value for name, value in figures.items() if not math.isnan(value)}
