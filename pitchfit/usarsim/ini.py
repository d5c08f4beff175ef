"""The `[USARBot.SoccerBall]` section of `USARBot.ini`, edited without touching another byte.

No INI library does that for Unreal's files, with their repeated keys and mixed encodings.
"""

import math
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from pitchfit import files, gamebots
from pitchfit.documents import Record, parse, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.gamebots import BALL_CLASS, Vector, spell
from pitchfit.recording.reposition import RepositionRule

UNITS_PER_METRE = 250.0

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADER = re.compile(r"[\s\ufeff]*\[([^\]]*)\]")
_ENTRY = re.compile(r"\s*(\w+)[ \t]*=[ \t]*(.*?)\s*(?:(?:;|//|#).*)?$", re.DOTALL)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class BallSection(Record):
    """The seven parameters under the manual's names, in seconds and Unreal units (z up)."""

    enableReposition: bool = True
    outRepositionTime: float = Field(1, ge=0)
    inRepositionTime: float = Field(10, gt=0)
    movementTolerance: float = Field(5, ge=0)
    frontierX: float = Field(700, gt=0)
    frontierY: float = Field(500, gt=0)
    targetPos: Vector = (0, 0, 10)

    def rule(self, units_per_metre: float = UNITS_PER_METRE) -> RepositionRule:
        if not 0 < units_per_metre < math.inf:
            raise PitchfitError(f"the scale is {units_per_metre:g} uu a metre; it must be above 0")
        x, y, z = (units / units_per_metre for units in self.targetPos)
        return RepositionRule(
            self.enableReposition,
            self.outRepositionTime,
            self.inRepositionTime,
            self.movementTolerance / units_per_metre,
            self.frontierX / units_per_metre,
            self.frontierY / units_per_metre,
            (x, y, z),
        )

    def text(self) -> str:
        lines = [f"[{BALL_CLASS}]", *(f"{key}={_spell(value)}" for key, value in self)]
        return "\n".join(lines) + "\n"


_KEYS = {key.lower(): key for key in BallSection.model_fields}


def read_section(path: Path) -> BallSection:
    """The file's settings; a key that it lacks, or the whole section, takes the defaults."""
    values: dict[str, Any] = {}
    first_lines: dict[str, int] = {}
    for index, key, entry in _IniFile.read(path).entries():
        value = parse_value(key, entry[2], f"{path}, line {index + 1}")
        if values.setdefault(key, value) != value:
            raise PitchfitError(
                f"{path}, line {index + 1}: {key} has another value on line {first_lines[key]}; "
                "remove one of them"
            )
        first_lines.setdefault(key, index + 1)
    return BallSection(**values)


def absent_keys(path: Path) -> list[str]:
    """Those that the file leaves to their defaults."""
    present = {key for _, key, _ in _IniFile.read(path).entries()}
    return [key for key in BallSection.model_fields if key not in present]


def write_section(path: Path, changes: Mapping[str, Any], base: Path | None = None) -> None:
    """Write `base` (or else `path` itself, if it exists) to `path`, with `changes` made.

    A value is replaced where it stands, unless it is already equal. A missing key goes to the
    section's end, and a missing section to the file's.
    """
    checked = parse(BallSection, dict(changes), str(path))
    source = base or path
    ini = _IniFile.read(source) if base or path.exists() else _IniFile("utf_8", [])
    for key in changes:
        ini.set(key, getattr(checked, key))
    # Through a link, the file that it points to is the one to change.
    with files.atomic_path(path.resolve() if path.is_symlink() else path) as temporary:
        temporary.write_bytes(ini.content())
        if path.exists():
            shutil.copymode(path, temporary)


def parse_assignment(text: str) -> tuple[str, Any]:
    """The key and checked value of `key=value`, as the file would spell it."""
    typed, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise PitchfitError(f"{text!r} must be KEY=VALUE, such as inRepositionTime=2")
    if typed.lower() not in _KEYS:
        hint = suggestion(typed, _KEYS.values()) or f"; the keys are {', '.join(_KEYS.values())}"
        raise PitchfitError(f"unknown key {typed}{hint}")
    key = _KEYS[typed.lower()]
    return key, parse_value(key, value, text)


def parse_value(key: str, text: str, where: str) -> Any:
    bare = text.strip('"').strip()
    value: bool | float | Vector | None
    if key == "enableReposition":
        value, form = _TRUTHS.get(bare.lower()), "True or False"
    elif key == "targetPos":
        value, form = _position(bare), "like (X=0,Y=0,Z=10)"
    else:
        value, form = gamebots.number(bare), "a number, such as 2 or 0.5"
    if value is None:
        raise PitchfitError(f"{where}: {key} is {text!r}; it must be {form}")
    return getattr(parse(BallSection, {key: value}, where), key)


def _position(text: str) -> Vector | None:
    parts = re.sub(r"\s", "", text).removeprefix("(").removesuffix(")").upper().split(",")
    if all("=" not in part for part in parts):
        return gamebots.vector(",".join(parts))
    named = {axis: value for axis, _, value in (part.partition("=") for part in parts)}
    if len(parts) != 3 or set(named) != set("XYZ"):
        return None
    return gamebots.vector(",".join(named[axis] for axis in "XYZ"))


def _spell(value: bool | float | Vector) -> str:
    if isinstance(value, tuple):
        return "(X={},Y={},Z={})".format(*map(spell, value))
    return str(value) if isinstance(value, bool) else spell(value)


@dataclass
class _IniFile:
    encoding: str
    lines: list[str]

    @classmethod
    def read(cls, path: Path) -> "_IniFile":
        content = files.read_bytes(path)
        text = content.decode(encoding := files.encoding(content))
        if "\0" in text.rstrip("\0"):
            raise PitchfitError(f"{path}: not an ini file; save it as ANSI, UTF-8 or UTF-16")
        return cls(encoding, _LINE.findall(text))

    def content(self) -> bytes:
        return "".join(self.lines).encode(self.encoding)

    def entries(self) -> Iterator[tuple[int, str, re.Match[str]]]:
        for index in self._section_lines():
            if (entry := _ENTRY.match(self.lines[index])) and entry[1].lower() in _KEYS:
                yield index, _KEYS[entry[1].lower()], entry

    def set(self, key: str, value: Any) -> None:
        found = [(index, entry) for index, name, entry in self.entries() if name == key]
        for index, entry in found:
            if not _already(key, entry[2], value):
                line = self.lines[index]
                self.lines[index] = line[: entry.start(2)] + _spell(value) + line[entry.end(2) :]
        if found:
            return
        if not self._section_lines():
            self._insert(len(self.lines), f"[{BALL_CLASS}]")
        # Comments after the last entry usually introduce the next section.
        last = max(
            index
            for index in self._section_lines()
            if _ENTRY.match(self.lines[index]) or _HEADER.match(self.lines[index])
        )
        self._insert(last + 1, f"{key}={_spell(value)}")

    def _section_lines(self) -> list[int]:
        inside, indices = False, []
        for index, line in enumerate(self.lines):
            if header := _HEADER.match(line):
                inside = header[1].strip().lower() == BALL_CLASS.lower()
            if inside:
                indices.append(index)
        return indices

    def _insert(self, index: int, text: str) -> None:
        ends = (line[len(line.rstrip("\r\n")) :] for line in reversed(self.lines[:index]))
        end = next(filter(None, ends), "\r\n")
        if index and not self.lines[index - 1].endswith(("\r", "\n")):
            self.lines[index - 1] += end
        self.lines.insert(index, text + end)


def _already(key: str, text: str, value: Any) -> bool:
    try:
        return bool(parse_value(key, text, "") == value)
    except PitchfitError:
        return False
