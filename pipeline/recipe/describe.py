"""Stage: store a robot, given by name or as a model file, with the default gait."""

from pathlib import Path

from pitchfit.gait.config import WalkFile
from pitchfit.tuning.walk.starts import load_start, untuned
from pitchfit.workflow.stage import Profile, run
from pitchfit.workflow.tuning.recipe import Recipe, made


def stage(profile: Profile) -> None:
    robot = Recipe.read().robots[profile.name]
    start = load_start(Path(robot)) if Path(robot).suffix else WalkFile(walk=untuned(robot))
    start.save(made(profile) / "untuned_walk.json")


if __name__ == "__main__":
    run(stage)
