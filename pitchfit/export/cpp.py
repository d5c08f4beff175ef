"""A kernel as C++11. Every variable is a double, but for arrays and loop counters."""

import ast
from collections.abc import Iterator

_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Or: ("||", 1),
    ast.And: ("&&", 1),
    ast.Eq: ("==", 2),
    ast.NotEq: ("!=", 2),
    ast.Lt: ("<", 2),
    ast.LtE: ("<=", 2),
    ast.Gt: (">", 2),
    ast.GtE: (">=", 2),
    ast.Add: ("+", 3),
    ast.Sub: ("-", 3),
    ast.Mult: ("*", 4),
    ast.Div: ("/", 4),
    ast.USub: ("-", 5),
    ast.Not: ("!", 5),
}
"""With how tightly each binds. && is level with ||, so that a mix of them gets parentheses."""
_BUILT_IN = {"abs": "std::fabs", "min": "std::fmin", "max": "std::fmax", "round": "std::lrint"}


def constant_name(name: str) -> str:
    """Upper-case names could meet an agent's macros."""
    return "k" + name.title().replace("_", "")


def as_cpp(function: ast.FunctionDef) -> str:
    arguments = ", ".join(_argument(each) for each in function.args.args)
    lines = [f"inline {_result(function.returns)} {function.name}({arguments}) {{"]
    body = function.body
    if docstring := ast.get_docstring(function):
        lines.insert(0, f"// {docstring}")
        body = body[1:]
    names = _locals(function)
    lines += [f"  double {', '.join(names[n : n + 8])};" for n in range(0, len(names), 8)]
    return "\n".join([*lines, *_block(body, 1), "}"])


def _argument(argument: ast.arg) -> str:
    if argument.annotation is not None and ast.unparse(argument.annotation) == "Array":
        return f"{'const ' if argument.arg == 'p' else ''}double* {argument.arg}"
    return f"double {argument.arg}"


def _result(annotation: ast.expr | None) -> str:
    match annotation:
        case ast.Subscript(slice=ast.Tuple(elts=parts)):
            return f"std::array<double, {len(parts)}>"
        case ast.Name(id=name):
            return {"float": "double", "bool": "bool"}[name]
    return "void"


def _locals(function: ast.FunctionDef) -> list[str]:
    nodes = list(ast.walk(function))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    counters = {ast.unparse(node.target) for node in nodes if isinstance(node, ast.For)}
    return sorted(stored - counters - {argument.arg for argument in function.args.args})


def _block(statements: list[ast.stmt], depth: int) -> Iterator[str]:
    for statement in statements:
        yield from _statement(statement, depth)


def _statement(node: ast.stmt, depth: int) -> Iterator[str]:
    indent = "  " * depth
    match node:
        case ast.If(test=test, body=body, orelse=orelse):
            yield f"{indent}if ({_expression(test)}) {{"
            yield from _block(body, depth + 1)
            if orelse:
                yield f"{indent}}} else {{"
                yield from _block(orelse, depth + 1)
        case ast.While(test=test, body=body, orelse=[]):
            yield f"{indent}while ({_expression(test)}) {{"
            yield from _block(body, depth + 1)
        case ast.For(ast.Name(id=name), ast.Call(ast.Name(id="range"), [count]), body, []):
            i = f"pass{depth}" if name == "_" else name
            end = ast.unparse(count) if isinstance(count, ast.Constant) else _expression(count)
            yield f"{indent}for (long {i} = 0, end{depth} = {end}; {i} < end{depth}; ++{i}) {{"
            yield from _block(body, depth + 1)
        case _:
            yield indent + _simple(node)
            return
    yield indent + "}"


def _simple(node: ast.stmt) -> str:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value):
            return _unpacking(targets, value)
        case ast.Assign(targets=targets, value=value):
            return " = ".join(_expression(part) for part in (*targets, value)) + ";"
        case ast.AugAssign(target=target, op=op, value=value):
            return f"{_expression(target)} {_OPERATORS[type(op)][0]}= {_expression(value)};"
        case ast.Return(value=value):
            return f"return {_expression(value)};" if value else "return;"
        case ast.Break():
            return "break;"
        case ast.Expr(value=value):
            return f"{_expression(value)};"
    raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)!r}")


def _unpacking(targets: list[ast.expr], value: ast.expr) -> str:
    """The whole right side is worked out first, as in Python."""
    kind = "double* const" if isinstance(value, ast.Name) else f"std::array<double, {len(targets)}>"
    stores = " ".join(f"{_expression(target)} = all[{n}];" for n, target in enumerate(targets))
    return f"{{ const {kind} all = {_expression(value)}; {stores} }}"


def _expression(node: ast.expr, binding: int = 0) -> str:
    """In parentheses, unless it binds more tightly than `binding`."""
    text, own = _bare(node)
    return text if own > binding or not binding else f"({text})"


def _bare(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return f"std::pow({_expression(left)}, {_expression(right)})", 6
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            sign, own = _OPERATORS[type(op)]
            return f"{_expression(left, max(own - 1, 2))} {sign} {_expression(right, own)}", own
        case ast.BoolOp(op=logic, values=values):
            sign, own = _OPERATORS[type(logic)]
            return f" {sign} ".join(_expression(value, own) for value in values), own
        case ast.UnaryOp(op=unary, operand=operand):
            sign, own = _OPERATORS[type(unary)]
            return sign + _expression(operand, own), own
        case ast.IfExp(test=test, body=body, orelse=orelse):
            parts = [_expression(part, 1) for part in (test, body, orelse)]
            return "{} ? {} : {}".format(*parts), 0
    return _atom(node), 6


def _atom(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=int() | float() as value):
            return repr(float(value))
        case ast.Name(id=name):
            return constant_name(name) if name.isupper() else name
        case ast.Subscript(value=ast.Name(id=array), slice=index):
            text = ast.unparse(index)
            return f"{array}[{constant_name(text) if text.isupper() else text}]"
        case ast.Tuple(elts=parts):
            return "{{" + ", ".join(_expression(part) for part in parts) + "}}"
        case ast.Call(func=func, args=arguments, keywords=[]):
            name = ast.unparse(func).replace("math.", "std::")
            return f"{_BUILT_IN.get(name, name)}({', '.join(map(_expression, arguments))})"
    raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)!r}")
