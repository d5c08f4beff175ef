"""A fitted ball as one source file. Only numbers and this library's own text go into it."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from pitchfit import __version__
from pitchfit.ball.config import SAME_HEIGHT, BallConfig
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import GRID_TOLERANCE
from pitchfit.ball.state import FOREVER, SIZE
from pitchfit.export import cpp
from pitchfit.export.kernels import as_python, kernels_of


def python_file(config: BallConfig) -> str:
    kernels = kernels_of(MODELS[config.model])
    functions = [as_python(function) for function in kernels.functions.values()]
    return _render("code.py.jinja", config, _constants(config) | kernels.constants, functions)


def cpp_header(config: BallConfig) -> str:
    kernels = kernels_of(MODELS[config.model])
    constants = _constants(config) | kernels.constants
    renamed = {cpp.constant_name(name): value for name, value in constants.items()}
    functions = [cpp.as_cpp(function) for function in kernels.functions.values()]
    return _render("code.hpp.jinja", config, renamed, functions)


def _constants(config: BallConfig) -> dict[str, float]:
    model = MODELS[config.model]
    constants = {"STATE_SIZE": SIZE, "FOREVER": FOREVER, "FLOOR": config.floor}
    if model.stepped:
        constants["GRID_TOLERANCE"] = GRID_TOLERANCE
    if model.spins:
        constants |= {
            "RADIUS": config.radius,
            "REST_HEIGHT": config.rest_height,
            "GRAVITY": config.gravity,
            "SPIN_DECAY": config.spin.decay,
            "SAME_HEIGHT": SAME_HEIGHT,
        }
    return constants


def _render(
    template: str, config: BallConfig, constants: dict[str, Any], functions: list[str]
) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    source = files(__package__).joinpath(template).read_text(encoding="utf-8")
    model = MODELS[config.model]
    return environment.from_string(source).render(
        version=__version__,
        model=model,
        values=[(name, config.values[name]) for name in model.names],
        cells=[row[:4] for row in config.spin.table()],
        constants=constants,
        functions=functions,
    )
