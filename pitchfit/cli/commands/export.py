"""`pitchfit export`"""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit import files
from pitchfit.cli import console
from pitchfit.cli.stored import ConfigPath, ModelName, load_ball, load_twin


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    config: ConfigPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    model: ModelName = None,
    java_package: Annotated[
        str | None, typer.Option(metavar="NAME", help="For BallModel.java; by default, none.")
    ] = None,
) -> None:
    """Write a config for other agents: the ball in C++, Java and Python, values, and any twin."""
    from pitchfit.agent.config import AgentConfig
    from pitchfit.ball.results import UNITS, BallReport
    from pitchfit.documents import Estimate, read_json_object
    from pitchfit.export.code import cpp_header, java_class, python_file
    from pitchfit.export.values import value_lines
    from pitchfit.export.vectors import vector_lines

    files.check_folder(out)
    kind, texts = read_json_object(config).get("kind"), {}
    if kind != "robot":
        agent = AgentConfig.load(config) if kind == "agent" else None
        ball = None if agent and not agent.ball and not model else load_ball(config, model)
        if agent:
            measured = {
                name: Estimate(value=agent.validation.get(f"ball_{name}")) for name in UNITS
            }
        else:
            measured = BallReport.load(config).measured
        if ball:
            kicks = agent.play.skills.all_kicks if agent and agent.play else None
            texts["ball_model.hpp"] = cpp_header(ball, kicks)
            texts["BallModel.java"] = java_class(ball, kicks, java_package)
            texts["ball_model.py"] = python_file(ball, kicks)
            texts["test_vectors.tsv"] = vector_lines(ball)
            if ball.assumed:
                console.warn(f"these values are assumed, not fitted: {', '.join(ball.assumed)}")
        texts["values.tsv"] = value_lines(ball, measured, agent)
    content = {name: text.encode() for name, text in texts.items()}
    if (twin := load_twin(config)) and (kind == "robot" or not twin.is_stock):
        from pitchfit.export.mjcf import twin_files

        content |= twin_files(twin)
    for name, each in content.items():
        files.write_bytes(out / name, each)
    written = dict.fromkeys(name.partition("/")[0] for name in content)
    console.out.print(f"wrote {', '.join(written)} in {out}", soft_wrap=True)
