"""STUDY.yaml: which file, which of its numbers, and how a candidate is scored."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pitchfit import files
from pitchfit.documents import Record, parse, read_yaml, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.platforms import PLATFORMS
from pitchfit.platforms.stagehand import ServerSettings
from pitchfit.tuning.agents.parameter_file import ParameterFile
from pitchfit.tuning.agents.parameters import Parameter, Range, select
from pitchfit.tuning.agents.scenes import Scene
from pitchfit.tuning.budget import UNTIL_THE_TIME_IS_UP
from pitchfit.tuning.search import FREE_TO_CHANGE, Search, Values

BLANK = re.compile(r"(?<!\$)\{(\w+)\}")
_OF_THE_SERVER = {"host", "port", "monitor_port"}
_BLANKS = {"params", "result", "seed", "study", "python", *_OF_THE_SERVER}
_SHELL_WORDS = {"|", "||", "&&", "&", ";", ">", ">>", "<", "2>", "2>&1"}
_SCRIPTS = (".py", ".sh", ".jar", ".js", ".rb", ".pl", ".lua", ".jl")


def _as_word(given: Any) -> Any:
    """YAML reads `7` as a number, and `{seed}` without quotes as a mapping."""
    if isinstance(given, dict) and list(given.values()) == [None]:
        return f"{{{next(iter(given))}}}"
    return json.dumps(given) if isinstance(given, int | float) else given


def _as_words(given: Any) -> Any:
    words = shlex.split(given) if isinstance(given, str) else given
    if isinstance(words, list) and (found := _SHELL_WORDS.intersection(map(str, words))):
        raise ValueError(f"it runs without a shell, so {min(found)} means nothing; use a script")
    return words


def _like(pattern: str, mend: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(mend)
        return text

    return AfterValidator(check)


Word = Annotated[str, _like(r"[^\0]*", "it holds a null character"), BeforeValidator(_as_word)]
Name = Annotated[Word, _like(r"\w[\w.-]*", "use only letters, digits and _ . -")]
Place = Annotated[Word, AfterValidator(os.path.expanduser)]
Function = Annotated[Place, _like(r".+\.py(:\w+)?", "write FILE.py or FILE.py:FUNCTION")]
Command = Annotated[tuple[Word, ...], Field(min_length=1), BeforeValidator(_as_words)]


class Settings(Record):
    """The keys of STUDY.yaml, which docs/tune-agent.md describes."""

    name: Name | None = None
    file: Place
    format: Literal["lines", "ini", "yaml", "json", "xml", "template"] | None = None
    parameters: dict[Word, Range]
    folder: Place | None = None
    build: Command | None = None
    command: Command
    env: dict[Name, Word] = {}
    server: ServerSettings | None = None
    scene: Scene | None = None
    score: Function | None = None
    goal: Literal["maximise", "minimise"] | None = None
    timeout: float = Field(300, gt=0, le=1e6)
    minutes: float | None = Field(None, gt=0)
    search: Search = Search()

    @field_validator("goal", mode="before")
    @classmethod
    def _either_spelling(cls, goal: Any) -> Any:
        return re.sub(r"^(m..)(imize)?$", r"\1imise", goal) if isinstance(goal, str) else goal

    @field_validator("server", mode="before")
    @classmethod
    def _by_name(cls, server: Any) -> Any:
        return {"name": server} if isinstance(server, str) else server

    @field_validator("server")
    @classmethod
    def _is_known(cls, server: ServerSettings | None) -> ServerSettings | None:
        if server and server.name not in PLATFORMS:
            raise ValueError(f"the server must be {' or '.join(PLATFORMS)}")
        own = {"name", "reuse", *PLATFORMS[server.name].stagehand().settings} if server else set()
        if server and (others := server.model_fields_set - own):
            raise ValueError(f"{server.name} has no setting {min(others)}")
        return server

    @property
    def words(self) -> list[str]:
        return [*self.command, *(self.build or ()), *self.env.values()]

    @property
    def blanks(self) -> set[str]:
        return set(BLANK.findall(" ".join(self.words)))

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        blanks, task = self.blanks, self.scene and self.scene.task
        # A word with spaces is likely a script, whose braces are its own.
        for name in BLANK.findall(" ".join(word for word in self.words if " " not in word)):
            if name not in _BLANKS and (mend := suggestion(name, _BLANKS)):
                raise ValueError(f"the command has {{{name}}}, which pitchfit does not fill{mend}")
        if "params" not in blanks and not self.folder:
            raise ValueError(
                'the command would never see a candidate; pass it "{params}", or if the agent '
                "reads a fixed path, give its `folder`, which each worker copies"
            )
        if not self.server and (self.scene or blanks & _OF_THE_SERVER):
            raise ValueError(f"it needs a server; add `server: {'` or `server: '.join(PLATFORMS)}`")
        if self.server and not blanks & {"port", "monitor_port"}:
            raise ValueError('the server has a free port of its own; pass the agent "{port}"')
        if self.scene and "result" in blanks:
            raise ValueError("pitchfit scores a scene itself; drop {result} or `scene`")
        if self.score and not self.scene:
            raise ValueError("`score` reads the log of a scene; add one, as `scene: {seconds: 10}`")
        if self.scene and not (task or self.score):
            raise ValueError("the scene needs a `task`, or the study a `score` function")
        if self.scene and not self.score:
            if self.goal not in (None, self.scene.goal):
                raise ValueError(f"the score of {task} is one to {self.scene.goal}; drop `goal`")
        elif not self.goal:
            raise ValueError("goal is missing; give `goal: maximise` or `goal: minimise`")
        return self


@dataclass(frozen=True)
class Study:
    """It holds the text of the team's file, so a worker never reads the original."""

    path: Path
    settings: Settings
    file: ParameterFile
    parameters: Mapping[str, Parameter]
    home: Path
    """The study's folder. This and those below are absolute."""
    folder: Path | None
    file_in_folder: Path | None
    """Where each copy of `folder` has the candidate, if the original lies in it."""

    @classmethod
    def read(cls, path: Path, generations: int | None = None, minutes: float | None = None) -> Self:
        """`generations` and `minutes` take the place of the file's own."""
        try:
            content = read_yaml(path)
        except PitchfitError as error:
            mend = "; quote a pattern that begins with *" if "alias" in str(error) else ""
            raise PitchfitError(f"{error}{mend}") from error
        if not isinstance(content, dict):
            raise PitchfitError(f"{path}: it must hold keys such as `file:` and `parameters:`")
        content |= {} if minutes is None else {"minutes": minutes}
        if isinstance(search := content.get("search") or {}, dict):
            limit = {"generations": UNTIL_THE_TIME_IS_UP} if content.get("minutes") else {}
            own = {} if generations is None else {"generations": generations}
            content["search"] = limit | search | own
        settings, home = parse(Settings, content, str(path)), path.parent.resolve()
        file = ParameterFile.read(path.parent / settings.file, settings.format)
        folder = (home / settings.folder).resolve() if settings.folder else None
        inside = None
        if folder:
            if not folder.is_dir():
                raise PitchfitError(f"{path}: folder is {settings.folder}, which is not a folder")
            written = file.written_as.parent.resolve() / file.written_as.name
            if written.is_relative_to(folder):
                inside = written.relative_to(folder)
            elif "params" not in settings.blanks:
                raise PitchfitError(
                    f"{path}: {settings.file} is not in the folder {settings.folder}, so the agent "
                    'would never see a candidate; name the file there, or pass it "{params}"'
                )
        parameters = select(file, settings.parameters, str(path))
        return cls(path, settings, file, parameters, home, folder, inside)

    @property
    def name(self) -> str:
        own = self.home.name if self.path.stem.lower() == "study" else self.path.stem
        return self.settings.name or re.sub(r"[^\w.-]+", "-", own).strip(".-") or "study"

    @property
    def sign(self) -> int:
        """A score times this is a cost."""
        goal = self.settings.goal or (self.settings.scene and self.settings.scene.goal)
        return -1 if goal == "maximise" else 1

    @property
    def untuned(self) -> Values:
        return {key: each.own for key, each in self.parameters.items()}

    @property
    def score_function(self) -> tuple[Path, str] | None:
        if not (given := self.settings.score):
            return None
        file, _, name = given.rpartition(".py")
        return self.home / f"{file}.py", name.removeprefix(":") or "score"

    def candidate(self, values: Values) -> bytes:
        """The team's file with these values. One that has not changed keeps its spelling."""
        changed = {
            key: self.parameters[key].text(value)
            for key, value in values.items()
            if float(self.file.number(key) or "nan") != value
        }
        return self.file.with_numbers(changed)

    def identity(self) -> str:
        """A digest of what decides the scores, with the programs that the command names."""
        free: Any = {"name": True, "timeout": True, "minutes": True, "search": FREE_TO_CHANGE}
        settings = self.settings.model_dump_json(exclude=free, exclude_defaults=True)
        digest = hashlib.sha256(settings.encode() + self.candidate(self.untuned))
        words = (word.replace("{study}", str(self.home)) for word in self.settings.words)
        named = [(self.folder or self.home) / word for word in words]
        # What a build makes differs with each candidate.
        is_built = bool(self.settings.build)
        programs = [
            p for p in named if p.suffix in _SCRIPTS or (os.access(p, os.X_OK) and not is_built)
        ]
        for program in programs + list((self.score_function or ())[:1]):
            if os.path.isfile(program):  # noqa: PTH113  A word may be too long for a path.
                digest.update(files.read_bytes(program))
        return digest.hexdigest()
