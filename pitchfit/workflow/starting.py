"""Starting a project of one's own, from the pipeline and samples that come with pitchfit."""

import shutil
import subprocess
from pathlib import Path

import pitchfit
from pitchfit import files
from pitchfit.errors import PitchfitError

_PACKAGE = Path(pitchfit.__file__).parent
_COPIED = (
    "dvc.yaml",
    "params.yaml",
    ".gitignore",
    ".dvcignore",
    ".dvc/config",
    ".dvc/.gitignore",
    "data/USARBot.ini",
    "data/raw/simspark-nao/*",
    "data/raw/rcsssmj-t1/*",
    "data/joints/*/*",
    "models/*/tuned_*.json",
    "models/*/measured.json",
)
_INSTALLED = {
    "deps: [pitchfit, pipeline, uv.lock]": "always_changed: true",
    "  # The project's own environment goes first, whether or not it is activated.\n": "",
    'PATH="$DVC_ROOT/.venv/bin:$PATH" ': "",
    "docs/pipeline.md": "pitchfit's docs/pipeline.md",
}
"""Where pitchfit is installed, its source lies outside the project."""


def start_project(folder: Path) -> None:
    """Fill `folder`. No file that is there already is replaced."""
    files.check_folder(folder)
    content = _content()
    if taken := [name for name in content if (folder / name).exists() and name != ".gitignore"]:
        raise PitchfitError(f"{folder / taken[0]} exists; start the project in another folder")
    if (folder / ".gitignore").is_file():
        content[".gitignore"] = (
            files.read_bytes(folder / ".gitignore") + b"\n" + content[".gitignore"]
        )
    for name, each in content.items():
        files.write_bytes(folder / name, each)
    _start_git(folder)


def _content() -> dict[str, bytes]:
    # A wheel carries the files; a checkout has them at its top.
    source = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent
    paths = [path for pattern in _COPIED for path in sorted(source.glob(pattern))]
    content = {path.relative_to(source).as_posix(): files.read_bytes(path) for path in paths}
    for name in ("dvc.yaml", "params.yaml"):
        for old, new in _INSTALLED.items():
            content[name] = content[name].replace(old.encode(), new.encode())
    return content


def _start_git(folder: Path) -> None:
    """DVC's experiments and diffs need a repository that the project is at the top of."""
    if shutil.which("git") and not (folder / ".git").exists():
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=False, capture_output=True)
