"""A team's own file, and its copies with other numbers. Every other byte stays as it was."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.tuning.agents.formats import READERS, Malformed, Place, line_of

_TEMPLATE_SUFFIXES = (".in", ".template", ".tmpl", ".tpl")
_FORMATS = {
    **{".yaml": "yaml", ".yml": "yaml", ".json": "json", ".jsonc": "json", ".xml": "xml"},
    **dict.fromkeys(_TEMPLATE_SUFFIXES, "template"),
}
_MARK = "\ufeff"
_LARGEST = 16 * 2**20


@dataclass(frozen=True)
class ParameterFile:
    path: Path
    is_template: bool
    codec: str
    mark: str
    text: str
    places: Mapping[str, tuple[Place, ...]]
    """By key. One that is given twice changes in both places, and starts at the last."""

    @classmethod
    def read(cls, path: Path, format: str | None = None) -> Self:
        content = files.read_bytes(path)
        if len(content) > _LARGEST:
            raise PitchfitError(f"{path}: it is over 16 MB; put what is tuned in a file of its own")
        codec = files.encoding(content)
        # What the codec cannot read, as in a comment of another code page, still comes back.
        whole = content.decode(codec, errors="surrogateescape")
        text = whole.removeprefix(_MARK)
        format = format or _FORMATS.get(path.suffix.lower(), "lines")
        places: dict[str, tuple[Place, ...]] = {}
        try:
            for place in READERS[format](text):
                places[place.key] = (*places.get(place.key, ()), place)
        except Malformed as error:
            raise PitchfitError(f"{path}, {error}") from error
        except RecursionError as error:
            raise PitchfitError(f"{path}: nested too deeply") from error
        mark = whole[: len(whole) - len(text)]
        return cls(path, format == "template", codec, mark, text, places)

    @property
    def written_as(self) -> Path:
        """The file that the agent reads: `kick.h` for the template `kick.h.in`."""
        has_own_suffix = self.is_template and self.path.suffix.lower() in _TEMPLATE_SUFFIXES
        return self.path.with_suffix("") if has_own_suffix else self.path

    def number(self, key: str) -> str | None:
        """As it is written."""
        numbers = (place.number for place in reversed(self.places[key]))
        found = next(filter(None, numbers), None) if self.is_template else next(numbers)
        return found if found and math.isfinite(float(found)) else None

    def where(self, key: str) -> str:
        return f"{self.path}, line {line_of(self.text, self.places[key][-1].start)}"

    def with_numbers(self, numbers: Mapping[str, str]) -> bytes:
        if self.is_template:
            numbers = {key: self.number(key) or "" for key in self.places} | dict(numbers)
        edits = {
            (place.start, place.end): number
            for key, number in numbers.items()
            for place in self.places[key]
            if place.number or self.is_template
        }
        pieces, done = [self.mark], 0
        for (start, end), number in sorted(edits.items()):
            pieces += [self.text[done:start], number]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.codec, errors="surrogateescape")
