"""The ball's kernels as syntax trees, so that exported code is the code that was fitted."""

import ast
import inspect
from dataclasses import dataclass, field
from typing import Any

from pitchfit.ball import filtering, kick_aim, motion, spin
from pitchfit.ball.models.base import Model

_FOR_AN_AGENT = (
    *(spin.expect_spin, motion.move, motion.position_of, motion.search_path, motion.meeting),
    *(motion.radius_of, kick_aim.aim_kick, filtering.sight),
)


@dataclass
class Kernels:
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    """Each after those that it calls."""
    constants: dict[str, float] = field(default_factory=dict)


def kernels_of(model: Model) -> Kernels:
    found = Kernels(constants={"PATH_SIZE": motion.PATH_SIZE, "MEMORY_SIZE": filtering.MEMORY_SIZE})
    for kernel in (model.advance, *_FOR_AN_AGENT):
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
            if found.constants.setdefault(name, value) != value:
                raise NotImplementedError(f"two kernels' constants are called {name}")
        elif inspect.isfunction(getattr(value, "py_func", value)):
            _collect(value, found)
    # A file has only one model, so `advance` need not be passed along.
    for node in ast.walk(tree):
        if isinstance(node, ast.Call | ast.arguments):
            arguments: list[Any] = node.args
            arguments[:] = [each for each in arguments if not _is_advance(each)]
    found.functions[tree.name] = tree


def _is_advance(node: ast.AST) -> bool:
    return "advance" in (getattr(node, "id", None), getattr(node, "arg", None))


def as_python(function: ast.FunctionDef) -> str:
    """Without annotations and numpy, which the file does not have."""
    plain = _WithLists().visit(ast.parse(ast.unparse(function)).body[0])
    plain.returns = None
    for argument in plain.args.args:
        argument.annotation = None
    return ast.unparse(plain)


class _WithLists(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) != "np.zeros":
            return self.generic_visit(node)
        return ast.BinOp(ast.List([ast.Constant(0.0)]), ast.Mult(), node.args[0])
