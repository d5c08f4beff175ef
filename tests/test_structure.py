"""The shape of the code: what is public, what is used, and how full a folder gets."""

import inspect
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import pitchfit
from pitchfit.pipeline.code import import_graph, modules_run_by, stage_modules

PACKAGE = Path(pitchfit.__file__).parent
RUN_BY_NAME = [
    "pitchfit.__main__",
    "pitchfit.pipeline.code",
    "pitchfit.export.schemas",
]


def test_every_module_is_reached_from_a_command_a_stage_or_a_public_name():
    graph = import_graph()
    roots = [*RUN_BY_NAME, *stage_modules().values(), *graph.find_children("pitchfit.cli.commands")]
    roots += [getattr(pitchfit, name).__module__ for name in pitchfit.__all__]
    reached = set().union(*(modules_run_by(graph, root) for root in roots))
    modules = {each for each in graph.find_descendants("pitchfit") if not graph.find_children(each)}
    assert modules - reached == set()


def test_no_folder_holds_more_than_20_modules():
    counts = Counter(path.parent for path in PACKAGE.rglob("[a-z]*.py"))
    assert {folder for folder, count in counts.items() if count > 20} == set()


@pytest.mark.parametrize("name", pitchfit.__all__)
def test_a_public_name_has_an_example(name):
    assert "Example:" in inspect.getdoc(getattr(pitchfit, name))


def test_an_agent_imports_nothing_heavy():
    config = PACKAGE.parent / "models/rcsssmj-t1/agent.json"
    script = (
        "import sys, pitchfit; assert 'numpy' not in sys.modules;"
        "pitchfit.BallTracker(pitchfit.AgentConfig.load(sys.argv[1]).ball); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, config], text=True).split()
    assert not {"pandas", "sklearn", "matplotlib", "dvc", "mlflow"} & set(loaded)
