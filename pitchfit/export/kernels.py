"""A model's kernels as syntax trees, so that exported code is the code that was fitted."""

import ast
import inspect
from dataclasses import dataclass, field
from typing import Any

from pitchfit.ball.models.base import Model


@dataclass
class Kernels:
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    """Each after those that it calls."""
    constants: dict[str, float] = field(default_factory=dict)


def kernels_of(model: Model) -> Kernels:
    found = Kernels()
    for kernel in filter(None, (model.advance, model.clearance)):
        _collect(kernel, found)
    return found


def _collect(kernel: Any, found: Kernels) -> None:
    function = getattr(kernel, "py_func", kernel)
    if function.__name__ in found.functions:
        return
    tree = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(tree, ast.FunctionDef)
    tree.decorator_list = []
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, int | float):
            found.constants[name] = value
        elif inspect.isfunction(getattr(value, "py_func", value)):
            _collect(value, found)
    found.functions[tree.name] = tree


def as_python(function: ast.FunctionDef) -> str:
    """Without annotations, which name types of this library."""
    plain = ast.parse(ast.unparse(function)).body[0]
    assert isinstance(plain, ast.FunctionDef)
    plain.returns = None
    for argument in plain.args.args:
        argument.annotation = None
    return ast.unparse(plain)
