"""Which numbers of a team's file are tuned, and between which bounds."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Self

from pydantic import field_validator, model_validator

from pitchfit.documents import Record, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.tuning.agents.formats import NUMBER
from pitchfit.tuning.agents.parameter_file import ParameterFile

_DIGITS = 7
"""Of a parameter's range, in the numbers that are written."""
_FORMS = "[LOW, HIGH], {within: 10}, {within: 20%}, {times: [0.5, 2]} or `fixed`"


class Range(Record):
    """Where several of `bounds`, `within` and `times` are given, a value must meet them all."""

    bounds: tuple[float, float] | None = None
    within: float | str | None = None
    times: tuple[float, float] | None = None
    whole: bool = False
    start: float | None = None
    fixed: bool = False
    """It takes keys out of an earlier pattern."""

    @field_validator("within", mode="before")
    @classmethod
    def _is_a_reach(cls, given: Any) -> Any:
        if not re.fullmatch(rf"(?!-){NUMBER} ?%?", str(given)):
            raise ValueError("it must be a positive number, or a share such as 20%")
        return given if str(given).endswith("%") else float(given)

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, given: Any) -> Any:
        if given == "fixed":
            return {"fixed": True}
        if isinstance(given, list) and len(given) == 2:
            return {"bounds": given}
        if not isinstance(given, dict):
            raise ValueError(f"write {_FORMS}")
        return given

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if not (self.bounds or self.within or self.times or self.fixed):
            raise ValueError(f"it has no range; write {_FORMS}")
        for low, high in filter(None, (self.bounds, self.times)):
            if low >= high:
                raise ValueError(f"its bounds are {low:g} and {high:g}; they must rise")
        return self

    def around(self, start: float) -> tuple[float, float]:
        ranges = [self.bounds] if self.bounds else []
        if isinstance(reach := self.within, str):
            reach = abs(start) * float(reach.rstrip("% ")) / 100
        if reach is not None:
            ranges.append((start - reach, start + reach))
        if self.times:
            low, high = sorted(start * factor for factor in self.times)
            ranges.append((low, high))
        return max(low for low, _ in ranges), min(high for _, high in ranges)


@dataclass(frozen=True)
class Parameter:
    own: float
    """The file's value, which the winner must beat."""
    start: float
    """Where the search begins."""
    low: float
    high: float
    whole: bool

    def text(self, value: float) -> str:
        """Never with an exponent, which several loaders take for a word."""
        if self.whole:
            return str(round(value))
        decimals = max(_DIGITS - math.ceil(math.log10(self.high - self.low)), 1)
        text = f"{value:z.{decimals}f}".rstrip("0")
        return f"{text}0" if text.endswith(".") else text


def select(file: ParameterFile, ranges: Mapping[str, Range], source: str) -> dict[str, Parameter]:
    """By key, in the file's order. A later entry of `ranges` overrides an earlier one."""
    chosen: dict[int, tuple[str, Range]] = {}
    for pattern, given in ranges.items():
        for key in _matching(file, pattern, source):
            # The aliases of a YAML anchor are one number.
            chosen[file.places[key][-1].start] = key, given
    parameters = {
        key: _parameter(file, key, given, source)
        for _, (key, given) in sorted(chosen.items())
        if not given.fixed
    }
    if not parameters:
        raise PitchfitError(f"{source}: there is nothing to tune; give a range under `parameters`")
    for key in file.places if file.is_template else ():
        if key not in parameters and not file.number(key):
            raise PitchfitError(
                f"{file.where(key)}: {key} is not tuned and has no value; write {{{{{key} = 0}}}}"
            )
    return parameters


def _matching(file: ParameterFile, pattern: str, source: str) -> list[str]:
    """The keys that `pattern` gives in full, or else those that end with it."""
    dotted = re.sub(r"\[(\d+|\*)\]|[./]?@|/", lambda part: f".{part[1] or ''}", pattern).strip(".")
    is_pattern = bool(re.search(r"[*?\[]", dotted))
    attempts = [[pattern] if pattern in file.places else []]
    attempts += (
        [key for key in file.places if fnmatchcase(key, glob)]
        for glob in (pattern, dotted, f"*.{dotted}")
    )
    keys = next(filter(None, attempts), [])
    numbers = [key for key in keys if file.is_template or file.number(key)]
    if len(numbers) > 1 and not is_pattern and not attempts[1]:
        raise PitchfitError(
            f"{source}: {pattern} could be {numbers[0]} or {numbers[1]} of {file.path}; give its "
            f'whole path, or "*.{dotted}" for all of them'
        )
    if numbers:
        return numbers
    if keys:
        place = file.places[keys[0]][-1]
        found = file.text[place.start : place.end].strip()[:40]
        raise PitchfitError(f"{file.where(keys[0])}: {keys[0]} is {found!r}, which is not a number")
    raise PitchfitError(f"{source}: {file.path} has no number at {pattern}{_mend(file, dotted)}")


def _mend(file: ParameterFile, name: str) -> str:
    known = [key for key in file.places if file.is_template or file.number(key)]
    if within := [key for key in known if f".{name}." in f".{key}"]:
        numbers = (file.number(key) for key in within[:3])
        shown = ", ".join(f"{k} = {n}" for k, n in zip(within, numbers, strict=False))
        return f'; it holds {shown}. Name one of those, or "{name}.*" for all'
    if not known:
        return (
            "; it has none that pitchfit can find. Give its `format`, or make it a template, with "
            "{{name = 0.5}} where a number goes"
        )
    names = {*known, *(key.rpartition(".")[2] for key in known)}
    return suggestion(name, names) or f"; its keys are {', '.join(known[:5])}" + (
        "..." if len(known) > 5 else ""
    )


def _parameter(file: ParameterFile, key: str, given: Range, source: str) -> Parameter:
    if given.start is not None:
        start = given.start
    elif number := file.number(key):
        start = float(number)
    else:
        raise PitchfitError(
            f"{file.where(key)}: {key} has no starting value; write {{{{{key} = 0.5}}}}, or give "
            f"it a `start` in {source}"
        )
    low, high = given.around(start)
    said = f"{source}: {key} starts at {start:g}"
    if not low <= start <= high:
        low, high = given.bounds if given.bounds and low > high else (low, high)
        raise PitchfitError(
            f"{said}, outside its bounds of {low:g} and {high:g}; widen them, or give it a `start`"
        )
    if not 0 < high - low < math.inf:
        raise PitchfitError(
            f"{said}, which leaves it no range; give it [LOW, HIGH] or {{within: N}}"
        )
    if given.whole:
        if not start.is_integer():
            raise PitchfitError(f"{said}, which is not a whole number; give it a whole `start`")
        low, high = math.ceil(low), math.floor(high)
        if low == high:
            raise PitchfitError(f"{said}, and its bounds hold no other whole number; widen them")
    return Parameter(float(file.number(key) or start), start, low, high, given.whole)
