"""Opening the ball or the twin of whichever stored file holds one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.ball.config import BallConfig
    from pitchfit.robot.twin import Twin

ConfigPath = Annotated[
    Path,
    typer.Argument(
        metavar="CONFIG",
        help="An agent.json, ball.json or robot.json, or models:/PROFILE@ALIAS.",
        readable=False,
    ),
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help="Instead of the selected model: another fitted one, or odens, fc_portugal or magma.",
    ),
]


def load_ball(path: Path, model: str | None = None) -> "BallConfig":
    from pitchfit.agent.config import AgentConfig
    from pitchfit.ball.evaluate.baselines import baselines
    from pitchfit.ball.results import BallReport
    from pitchfit.documents import read_json_object

    if read_json_object(path).get("kind") != "agent":
        return BallReport.load(path).config(model)
    if (ball := AgentConfig.load(path).ball) is None:
        raise PitchfitError(f"{path}: this config has no ball")
    known = {ball.model: ball} | baselines(ball)
    if (name := model or ball.model) not in known:
        raise PitchfitError(f"no model is called {name!r}; {path} gives {', '.join(known)}")
    return known[name]


def load_twin(path: Path) -> "Twin | None":
    """The physics that a config's walk is for, or a robot.json's, where pitchfit has its model."""
    from pitchfit.agent.config import AgentConfig
    from pitchfit.documents import read_json_object
    from pitchfit.gait.config import WalkFile
    from pitchfit.platforms import platform_of
    from pitchfit.robot.identification.results import RobotFile

    kind = read_json_object(path).get("kind")
    if kind == "robot":
        return RobotFile.load(path).twin
    holder = {"agent": AgentConfig, "walk": WalkFile}.get(str(kind))
    walk = holder.load(path).walk if holder else None  # type: ignore[attr-defined]
    return walk.physics if walk and platform_of(walk).has_model else None
