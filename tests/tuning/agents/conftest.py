import json

import pytest

from pitchfit.tuning.agents.bench import put_away
from pitchfit.tuning.agents.study import Study

BOWL = """file=$1
bowl() { awk '/^x/ {x = $2} /^n/ {n = $2} END {print 10 - (x - 3) ^ 2 - (n - 4) ^ 2}' $file; }
"""
"""Its top is 10, at x = 3 and n = 4. It is in awk, which starts much sooner than Python."""


@pytest.fixture
def write_study(tmp_path):
    """A study of a shell script, to which $1 is the candidate, $2 the result and $3 the seed."""

    def write(script="bowl > $2", **keys):
        (tmp_path / "params.txt").write_text("# ours\nx\t0.5\nidle\t1\nn\t1\n")
        (tmp_path / "evaluate.sh").write_text(f"{BOWL}{script}\n")
        study = {
            "file": "params.txt",
            "parameters": {"x": [-5, 5], "idle": [0, 2], "n": {"bounds": [0, 9], "whole": True}},
            "command": ["sh", "evaluate.sh", "{params}", "{result}", "{seed}"],
            "goal": "maximise",
            "search": {"generations": 2, "population": 4, "seeds": 1, "confirm_seeds": 2},
        }
        path = tmp_path / "bowl.yaml"
        path.write_text(json.dumps({k: v for k, v in (study | keys).items() if v is not None}))
        return path

    yield write
    put_away()


@pytest.fixture
def study(write_study):
    return lambda *script, **keys: Study.read(write_study(*script, **keys))
