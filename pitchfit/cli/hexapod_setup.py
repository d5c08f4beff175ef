"""Reading `--config` and `--set` for the `pitchfit hexapod` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.documents import parse, read_json_object
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.tuning import TunedHexapod
from pitchfit.workflow.stage import read_params


def load_setup(config: Path | None, changes: Sequence[str] | None) -> Setup:
    setup = _from_file(config) if config else Setup()
    for change in changes or ():
        name, equals, value = change.partition("=")
        if not equals:
            raise PitchfitError(f"--set {change}: give NAME=VALUE, such as drive_period=1.5")
        setup = setup.changed({name.strip(): value.strip()}, "--set")
    return setup


def _from_file(path: Path) -> Setup:
    is_json = path.suffix.lower() == ".json"
    if not is_json and not (text := files.read_text(path)).strip():
        raise PitchfitError(f"{path}: the file is empty")
    if not is_json and ":" not in text:
        return Setup().changed(_table(text), str(path))
    content: dict[str, Any] = read_json_object(path) if is_json else read_params(path)
    if content.get("kind") == "agent":
        agent = AgentConfig.load(path)
        if agent.hexapod is None:
            raise PitchfitError(f"{path}: this config, of {agent.profile}, holds no hexapod")
        return Setup(config=agent.hexapod)
    if "kind" in content:
        tuned = TunedHexapod.load(path)
        return Setup(config=tuned.config, geometry=tuned.geometry)
    if "hexapod" in content:
        return parse(HexapodSettings, content["hexapod"] or {}, f"{path}, hexapod").setup
    return Setup().changed(content, str(path))


def _table(text: str) -> dict[str, str]:
    """A name and a value a line, as `pitchfit hexapod unreal` prints them."""
    rows = (line.replace("=", " ").split() for line in text.splitlines())
    return {" ".join(words[:-1]) or words[0]: words[-1] for words in rows if words}
