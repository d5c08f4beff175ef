import json
from pathlib import Path

import jsonschema
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.ball.results import BallReport
from pitchfit.evaluation.matches.results import TeamsReport
from pitchfit.export.schemas import schemas
from pitchfit.gait.identification import GaitReport

ROOT = Path(__file__).parents[2]
DOCUMENTS = {"agent": AgentConfig, "ball": BallReport, "gait": GaitReport, "teams": TeamsReport}
STORED = sorted([*ROOT.glob("tests/data/*.json"), *ROOT.glob("models/*/agent.json")])


def published(kind):
    return json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_text())


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_published_schema_is_current(kind):
    """If not: python -m pitchfit.export.schemas schemas"""
    assert published(kind) == json.loads(schemas()[f"{kind}.schema.json"])


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_file_meets_its_schema_and_opens_whole(path):
    content = json.loads(path.read_text())
    kind = content["kind"]
    jsonschema.validate(content, published(kind))
    opened = DOCUMENTS[kind].load(path)
    assert opened.model_dump(mode="json", exclude_unset=True) == content
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(content | {"format": "one"}, published(kind))
