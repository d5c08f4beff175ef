"""`pitchfit export`"""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit import files
from pitchfit.cli import console
from pitchfit.cli.stored import ConfigPath, ModelName, load_ball


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    config: ConfigPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    model: ModelName = None,
) -> None:
    """Write a config for other agents: ball_model.hpp, ball_model.py and name<TAB>value lines."""
    from pitchfit.agent.config import AgentConfig
    from pitchfit.ball.results import UNITS, BallReport
    from pitchfit.documents import Estimate, read_json_object
    from pitchfit.export.code import cpp_header, python_file
    from pitchfit.export.values import value_lines

    files.check_folder(out)
    agent = AgentConfig.load(config) if read_json_object(config).get("kind") == "agent" else None
    ball = None if agent and not agent.ball and not model else load_ball(config, model)
    if agent:
        measured = {name: Estimate(value=agent.validation.get(f"ball_{name}")) for name in UNITS}
    else:
        measured = BallReport.load(config).measured
    texts = {"ball_model.hpp": cpp_header(ball), "ball_model.py": python_file(ball)} if ball else {}
    texts["values.tsv"] = value_lines(ball, measured, agent)
    for name, text in texts.items():
        files.write_text(out / name, text)
    console.out.print(f"wrote {', '.join(texts)} in {out}", soft_wrap=True)
