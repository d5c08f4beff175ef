"""Starting a project of one's own, from the pipeline and samples that come with pitchfit."""

import shutil
import subprocess
from pathlib import Path

from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.workflow.stage import PARAMS, editing_params, samples

_PIPELINE = (
    *("dvc.yaml", "params.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"),
    *("data/USARBot.ini", "recipe/dvc.yaml", "recipe/params.yaml"),
)
_SAMPLES = (
    *("data/raw/simspark-nao/*", "data/raw/rcsssmj-*/*"),
    *("data/joints/*/*", "models/*/tuned_*.json", "models/*/measured.json"),
)
_INSTALLED = {
    "  # The project's own environment goes first, whether or not it is activated.\n": "",
    'PATH="$DVC_ROOT/.venv/bin:$PATH" python -m pitchfit.pipeline': "pitchfit stage pipeline",
    "docs/pipeline.md": "pitchfit's docs/pipeline.md",
}
"""Where pitchfit is installed, its source lies outside the project."""


def start_project(folder: Path, empty: bool = False) -> None:
    """Fill `folder`, and unless `empty`, with the samples too. No file in it is replaced."""
    files.check_folder(folder)
    content = _content(empty)
    if taken := [name for name in content if (folder / name).exists() and name != ".gitignore"]:
        raise PitchfitError(f"{folder / taken[0]} exists; start the project in another folder")
    if (folder / ".gitignore").is_file():
        content[".gitignore"] = (
            files.read_bytes(folder / ".gitignore") + b"\n" + content[".gitignore"]
        )
    for name, each in content.items():
        files.write_bytes(folder / name, each)
    if empty:
        with editing_params(folder / PARAMS) as params:
            for profiles in (params["profiles"], params["profiles_without_logs"]):
                profiles.clear()
            for names in params["parts"].values():
                names.clear()
        with editing_params(folder / "recipe" / PARAMS) as params:
            params["robots"].clear()
            params["playing"].clear()
    _start_git(folder)


def _content(empty: bool = False) -> dict[str, bytes]:
    source, patterns = samples(), _PIPELINE if empty else _PIPELINE + _SAMPLES
    paths = [path for pattern in patterns for path in sorted(source.glob(pattern))]
    content = {path.relative_to(source).as_posix(): files.read_bytes(path) for path in paths}
    for name in (name for name in content if name.endswith(".yaml")):
        for old, new in _INSTALLED.items():
            content[name] = content[name].replace(old.encode(), new.encode())
    return content


def _start_git(folder: Path) -> None:
    """DVC's experiments and diffs need a repository that the project is at the top of."""
    if shutil.which("git") and not (folder / ".git").exists():
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=False, capture_output=True)
