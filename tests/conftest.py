import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from pitchfit.cli import main

os.environ["DVC_NO_ANALYTICS"] = "1"
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ.pop("MLFLOW_TRACKING_URI", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that the workers end together."""
    items.sort(key=lambda item: item.path.name != "test_project.py")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture(scope="session")
def raw():
    """The sample logs, a folder a profile."""
    return Path(__file__).parents[1] / "data" / "raw"


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def fitted():
    """The path of the ball.json that the first release fitted to a server's sample log."""
    return lambda server: Path(__file__).parent / "data" / f"{server}.ball.json"
