"""What every stored JSON file shares: a kind, a format version, provenance and strict checking."""

import difflib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from pitchfit import __version__, files
from pitchfit.errors import PitchfitError

_MOST_VALUES, _MOST_DIGITS = 1_000_000, 100


class Record(BaseModel):
    """An immutable value that refuses unknown keys, NaN and infinities."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Estimate(Record):
    """A value with its 95 % interval, or null with the reason why the data cannot tell."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


class Provenance(Record):
    """Where a file came from: no time or absolute path, so equal inputs give equal files."""

    version: str = __version__
    inputs: dict[str, str] = {}
    """SHA-256 by file name."""
    parameters: dict[str, Any] = {}


class Document(Record):
    """A stored file. A subclass gives `kind` its default, and raises `format` with a migration."""

    kind: str
    format: int = 1
    provenance: Provenance = Provenance()

    def save(self, path: Path) -> None:
        files.write_text(path, self.model_dump_json(indent=2) + "\n")

    @classmethod
    def load(cls, path: Path | str) -> Self:
        content = read_json_object(Path(path))
        kind, newest = cls.model_fields["kind"].default, cls.model_fields["format"].default
        if content.get("kind") != kind:
            found = f"a {content['kind']!r} file" if "kind" in content else "not a pitchfit file"
            raise PitchfitError(f"{path}: this is {found}; a {kind!r} file is needed")
        version = content.get("format")
        if type(version) is not int or version < 1:
            raise PitchfitError(f"{path}: format is {version!r}; it must be a whole number from 1")
        if version > newest:
            raise PitchfitError(
                f"{path}: format {version} is newer than format {newest}, the last that "
                f"pitchfit {__version__} reads; upgrade pitchfit"
            )
        return parse(cls, content, str(path))


def read_json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(files.read_text(path))
    except json.JSONDecodeError as error:
        raise PitchfitError(f"{path}, line {error.lineno}: not JSON ({error.msg})") from error
    except RecursionError as error:
        raise PitchfitError(f"{path}: nested too deeply to be a pitchfit file") from error
    except ValueError as error:
        raise PitchfitError(f"{path}: it holds a number with too many digits") from error
    if not isinstance(content, dict):
        raise PitchfitError(f"{path}: not a pitchfit file; it holds no JSON object")
    return content


def read_yaml(path: Path) -> Any:
    """Read YAML 1.2, as DVC does: to PyYAML, `1e-3` is a string."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError

    yaml = YAML(typ="safe", pure=True)
    try:
        if (root := yaml.compose(files.read_text(path))) is None:
            return None
        _check_size(root, path)
        return yaml.constructor.construct_document(root)
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise PitchfitError(f"{path}{line}: not valid YAML ({error.problem})") from error
    except RecursionError as error:
        raise PitchfitError(f"{path}: nested too deeply") from error
    except PitchfitError:
        raise
    except Exception as error:  # A tagged value reaches Python's own conversions unguarded.
        raise PitchfitError(f"{path}: not valid YAML ({str(error)[:80]})") from error


def _check_size(root: Any, path: Path) -> None:
    """Before aliases are expanded, which could take any time and memory."""
    waiting, room = [root], _MOST_VALUES
    while waiting:
        each = waiting.pop()
        if isinstance(each, list | tuple):
            waiting += each
            room -= len(each)
        elif not isinstance(each.value, str):
            waiting.append(each.value)
        elif each.tag.endswith(":int") and len(each.value) > _MOST_DIGITS:
            raise PitchfitError(f"{path}: it holds a number with too many digits")
        if room < 0:
            raise PitchfitError(
                f"{path}: its aliases hold themselves, or over {_MOST_VALUES} values"
            )


RecordType = TypeVar("RecordType", bound=BaseModel)


def parse(model: type[RecordType], content: object, source: str) -> RecordType:
    """Check `content` against `model`; a fault becomes one message that names the key."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise PitchfitError(f"{source}: {_explain(fault, model)}") from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """'; did you mean ...?' if a known word is close to `word`, or nothing."""
    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def _explain(fault: Mapping[str, Any], model: type[BaseModel]) -> str:
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        records = [schema, *schema.get("$defs", {}).values()]
        known = {name for record in records for name in record.get("properties", {})}
        typed = str(fault["loc"][-1])
        return f"unknown key {key}{suggestion(typed, known - {typed})}"
    if fault["type"] == "missing":
        return f"{key} is missing"
    rule = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if isinstance(fault["input"], dict | list):
        return f"{key}: {rule}" if key else rule
    return f"{key or 'the content'} is {fault['input']!r:.80}; {rule}"
