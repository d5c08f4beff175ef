"""The NAO against its targets: `python experiments/simspark/targets.py [SEED]`, after `make run`.

It calibrates whichever of the tuned files in models/simspark-nao/ has been tuned since it was last
calibrated, and writes their runs to measured.json beside them.
"""

import json
import sys
from pathlib import Path

from pitchfit import files
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import Runs, calibrated, validate
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.pipeline.confirm_nao import SimsparkSettings
from pitchfit.platforms.simspark.joints import identify_joints
from pitchfit.workflow.stage import section

MODELS = Path("models/simspark-nao")


def main(seed: int) -> None:
    settings = section("simspark", SimsparkSettings)
    paths = [MODELS / f"{name}.json" for name in ("tuned_walk", "tuned_skills", "ball")]
    walk_file, skills_file = WalkFile.load(paths[0]), SkillsFile.load(paths[1])
    ball = BallReport.load(paths[2]).config()
    robot = identify_joints(Path(settings.agent_log)).applied_to(walk_file.walk.robot)
    walk, skills = calibrated(
        walk_file.walk.model_copy(update={"robot": robot}), skills_file.skills, ball
    )
    walk_file.model_copy(update={"walk": walk}).save(paths[0])
    skills_file.model_copy(update={"skills": skills}).save(paths[1])
    runs = Runs(
        sprints=20,
        command_runs=20,
        kicks=40,
        get_ups=100,
        solos=20,
        drills=20,
        blocks=50,
        seed=seed,
    )
    kit = Kit(ball, walk, PlayConfig(skills=skills, tactics=settings.tactics))
    report = validate(kit, runs, lambda line: print(line, file=sys.stderr))
    provenance = Provenance(
        inputs={path.name: files.sha256(path) for path in paths}, parameters=runs.model_dump()
    )
    report.model_copy(update={"provenance": provenance}).save(MODELS / "measured.json")
    print(json.dumps(report.metrics, indent=2))


if __name__ == "__main__":
    if len(sys.argv) > 2 or not all(map(str.isdecimal, sys.argv[1:])):
        sys.exit(__doc__)
    try:
        main(int(sys.argv[1]) if sys.argv[1:] else 1)
    except PitchfitError as error:
        sys.exit(f"error: {error}")
