"""The JSON Schemas of the public files: `python -m pitchfit.export.schemas schemas`."""

import json
import sys
from pathlib import Path

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.ball.results import BallReport
from pitchfit.documents import Document
from pitchfit.evaluation.matches.results import TeamsReport
from pitchfit.gait.identification import GaitReport
from pitchfit.robot.identification.results import RobotFile

_KINDS: dict[str, type[Document]] = {
    "agent": AgentConfig,
    "ball": BallReport,
    "gait": GaitReport,
    "robot": RobotFile,
    "teams": TeamsReport,
}
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schemas() -> dict[str, str]:
    """By file name."""
    return {
        f"{kind}.schema.json": json.dumps(_DIALECT | document.model_json_schema(), indent=2) + "\n"
        for kind, document in _KINDS.items()
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, text in schemas().items():
        files.write_text(Path(sys.argv[1], name), text)
