"""Opening the ball of either stored file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.ball.config import BallConfig

ConfigPath = Annotated[
    Path, typer.Argument(metavar="CONFIG", help="A ball.json or an agent.json.", readable=False)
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
