"""What the stages share: their parameters, where their files go, and how they end."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.documents import RecordType, parse, read_yaml
from pitchfit.errors import PitchfitError

PARAMS = Path("params.yaml")


def read_params(path: Path = PARAMS) -> dict[str, Any]:
    params = read_yaml(path)
    if not isinstance(params, dict):
        raise PitchfitError(f"{path}: it must hold sections such as `profiles:` and `ball:`")
    return params


@contextmanager
def editing_params(path: Path = PARAMS) -> Iterator[Any]:
    """The parameters, to be changed in place. Comments and order stay."""
    from ruamel.yaml import YAML

    read_params(path)
    yaml, text = YAML(pure=True), io.StringIO()
    yaml.width, yaml.preserve_quotes = 100, True
    yield (params := yaml.load(files.read_text(path)))
    yaml.dump(params, text)
    files.write_text(path, text.getvalue())


def section(key: str, model: type[RecordType], path: Path = PARAMS) -> RecordType:
    """The checked section at a dotted `key`; one that is absent takes its defaults."""
    content: Any = read_params(path)
    for part in key.split("."):
        content = content.get(part) if isinstance(content, dict) else content
    return parse(model, {} if content is None else content, f"{path}, {key}")


def overridden(shared: RecordType, own: RecordType) -> RecordType:
    """A section's settings, but for the keys that a profile gives itself."""
    return shared.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})


@dataclass(frozen=True)
class Profile:
    """A profile's folders, relative to the project."""

    name: str

    @property
    def raw(self) -> Path:
        return Path("data/raw", self.name)

    @property
    def tables(self) -> Path:
        return Path("data/tables", self.name)

    @property
    def models(self) -> Path:
        return Path("models", self.name)

    @property
    def reports(self) -> Path:
        return Path("reports", self.name)


def samples() -> Path:
    """The project that comes with pitchfit: inside a wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "project" if (package / "project").is_dir() else package.parent


def experiment_name() -> str | None:
    """The DVC experiment that is running, if any."""
    return os.environ.get("DVC_EXP_NAME") or None


def is_temporary() -> bool:
    """Whether this is the copy of the project that a queued or temporary experiment runs in."""
    return bool(experiment_name()) and not Path(os.environ.get("DVC_ROOT", ".")).samefile(".")


def say(message: str) -> None:
    print(message, file=sys.stderr)


def run(stage: Callable[[Profile], None]) -> None:
    """Run `stage` for the profile named on the command line."""
    if len(sys.argv) != 2:
        sys.exit("error: a stage takes one argument, the name of a profile")
    try:
        stage(Profile(sys.argv[1]))
    except PitchfitError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
