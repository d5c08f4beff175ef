"""Stage: list the modules that each stage runs, with their hashes.

DVC does not follow imports. So a stage depends on its list, and reruns just when one of its own
modules changes.
"""

import json
import sys
from importlib import metadata
from pathlib import Path

import grimp

import pitchfit
from pitchfit import files
from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.recognition import READERS
from pitchfit.servers.rcsssmj.model import model_digest

FOLDER = Path(".code")
_PACKAGE = Path(pitchfit.__file__).parent
_SIMULATORS = ("mujoco", "rcsssmj")
_STARTED = {
    "pitchfit.servers.process": ["pitchfit.servers.guard"],
    "pitchfit.platforms.rcsssmj.on_server": ["pitchfit.cli.commands.agent"],
    "pitchfit.logs.formats.recognition": [f"pitchfit.logs.formats.{name}" for name in READERS],
}
"""What these modules run as other processes, or import by name."""


def stage_modules() -> dict[str, str]:
    """Each stage's module, by the stage's name."""
    sources = sorted((_PACKAGE / "pipeline").rglob("[a-z]*.py"))
    paths = (source.relative_to(_PACKAGE.parent).with_suffix("") for source in sources)
    return {path.name: ".".join(path.parts) for path in paths if path.name != "code"}


def import_graph() -> grimp.ImportGraph:
    graph = grimp.build_graph("pitchfit", include_external_packages=True, cache_dir=None)
    # The public names are lazy, so asking the root for its version runs none of them.
    for module in graph.find_modules_directly_imported_by("pitchfit") - {"pitchfit.moved"}:
        graph.remove_import(importer="pitchfit", imported=module)
    return graph


def stamps() -> dict[str, dict[str, str]]:
    graph = import_graph()
    return {name: _stamp(modules_run_by(graph, module)) for name, module in stage_modules().items()}


def modules_run_by(graph: grimp.ImportGraph, root: str) -> set[str]:
    modules, waiting = set(), [root]
    while waiting:
        if (module := waiting.pop()) not in modules:
            modules.add(module)
            waiting += [*graph.find_modules_directly_imported_by(module), *_STARTED.get(module, ())]
    return modules


def _stamp(modules: set[str]) -> dict[str, str]:
    sources: set[Path] = set()
    for top, *names in (module.split(".") for module in modules):
        if top == "pitchfit":
            path = _PACKAGE.joinpath(*names)
            # A module's templates share its name.
            sources.update(path.parent.glob(f"{path.name}.*") if names else ())
            packages = (_PACKAGE.joinpath(*names[:depth]) for depth in range(len(names) + 1))
            sources.update(package / "__init__.py" for package in packages if package.is_dir())
    own = (path for path in sorted(sources) if path.suffix in (".py", ".jinja"))
    hashes = {path.relative_to(_PACKAGE).as_posix(): files.sha256(path) for path in own}
    if "rcsssmj" in modules:
        hashes["the server's models"] = model_digest()
    return hashes | {name: metadata.version(name) for name in _SIMULATORS if name in modules}


def write_stamps() -> None:
    for name, stamp in stamps().items():
        files.write_text(FOLDER / f"{name}.json", json.dumps(stamp, indent=0) + "\n")


if __name__ == "__main__":
    try:
        write_stamps()
    except PitchfitError as error:
        sys.exit(f"error: {error}")
