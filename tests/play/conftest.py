from pathlib import Path

import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.results import BallReport

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def sources():
    """The committed T1's files."""
    models = ROOT / "models" / "rcsssmj-t1"
    return {
        "ball": ROOT / "tests" / "data" / "rcsssmj.ball.json",
        "walk": models / "tuned_walk.json",
        "skills": models / "tuned_skills.json",
    }


@pytest.fixture(scope="session")
def kit(sources):
    """With the walk and the skills as they were calibrated and exported."""
    exported = AgentConfig.load(sources["walk"].with_name("agent.json"))
    return Kit(BallReport.load(sources["ball"]).config(), exported.walk, exported.play)


@pytest.fixture(scope="session")
def config(kit, tmp_path_factory):
    path = tmp_path_factory.mktemp("play") / "agent.json"
    AgentConfig(profile="rcsssmj-t1", ball=kit.ball, walk=kit.walk, play=kit.play).save(path)
    return path
