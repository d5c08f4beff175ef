"""A fitted ball as one source file. Only numbers and this library's own text go into it."""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from pitchfit import __version__
from pitchfit.agent.soccer.aiming import launch_table
from pitchfit.ball.config import BallConfig
from pitchfit.errors import PitchfitError
from pitchfit.export.kernels import as_python, kernels_of
from pitchfit.export.roll_outs import roll_outs
from pitchfit.export.translation import CPP, JAVA, Language, translate
from pitchfit.export.values import word
from pitchfit.gait.skills.config import Kick

Kicks = Mapping[str, Kick] | None
PLAIN_KICK = (2, 0.1, 0.1, 0, 0, 0, 0, 20.0, 20.0, 0, 0, 0, 0)
"""Along the ground with no spin. Its power is its speed."""


def python_file(config: BallConfig, kicks: Kicks = None) -> str:
    kernels = kernels_of(config.physics)
    functions = [as_python(function) for function in kernels.functions.values()]
    further = {"roll_outs": roll_outs(config) if config.physics.spins else None}
    return _render(
        "code.py.jinja", config, kicks, constants=kernels.constants, functions=functions, **further
    )


def cpp_header(config: BallConfig, kicks: Kicks = None) -> str:
    return _render("code.hpp.jinja", config, kicks, **_translated(config, CPP))


def java_class(config: BallConfig, kicks: Kicks = None, package: str | None = None) -> str:
    if package is not None and not re.fullmatch(
        r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", package, re.ASCII
    ):
        raise PitchfitError(f"{package!r} is no name for a Java package; give one such as my.team")
    return _render("code.java.jinja", config, kicks, package=package, **_translated(config, JAVA))


def _translated(config: BallConfig, language: Language) -> dict[str, Any]:
    kernels = kernels_of(config.physics)
    return {
        "constants": {language.constant(name): x for name, x in kernels.constants.items()},
        "functions": [translate(each, kernels, language) for each in kernels.functions.values()],
    }


def _render(template: str, config: BallConfig, kicks: Kicks, **content: Any) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["numbers"] = lambda numbers: ", ".join(repr(float(x)) for x in numbers)
    source, model = (
        files(__package__).joinpath(template).read_text(encoding="utf-8"),
        config.physics,
    )
    tables = {
        word(name).upper(): launch_table(kick)
        for name, kick in (kicks or {}).items()
        if kick.launches
    }
    return environment.from_string(source).render(
        version=__version__,
        model=model,
        values=[
            (name + ": assumed, not fitted" * (name in config.assumed), config.values[name])
            for name in model.names
        ],
        setup=config.setup,
        floor=config.floor,
        kicks={"PLAIN": PLAIN_KICK} | tables,
        **content,
    )
