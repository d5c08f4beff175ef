"""A kernel as C++11 or as Java. A variable has the type of the first value that it is given."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from pitchfit.export.kernels import Kernels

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
_ANNOTATED = {"float": "double", "int": "int", "bool": "bool", "Array": "array", "None": "void"}
_READ_ONLY = ("p", "setup", "launches")


@dataclass(frozen=True)
class Language:
    """Templates of the little in which the two differ."""

    function: str
    types: Mapping[str, str]
    read_only: str
    zeros: str
    several: str
    """The type of a function's several results."""
    packed: str
    maths: str
    built_in: Mapping[str, str]
    constant: Callable[[str], str]
    unused: str = ""


def constant_name(name: str) -> str:
    """Upper-case names could meet an agent's macros."""
    return "k" + name.title().replace("_", "")


CPP = Language(
    function="inline",
    types={"array": "double*"},
    read_only="const ",
    zeros="double {name}[{size}] = {{}};",
    several="std::array<double, {count}>",
    packed="std::array<double, {count}>{{{{{parts}}}}}",
    maths="std::",
    built_in={"abs": "std::fabs", "min": "std::fmin", "max": "std::fmax", "round": "std::rint"},
    constant=constant_name,
    unused="(void){name};",
)
JAVA = Language(
    function="private static",
    types={"array": "double[]", "bool": "boolean"},
    read_only="",
    zeros="final double[] {name} = new double[{size}];",
    several="double[]",
    packed="new double[] {{{parts}}}",
    maths="Math.",
    built_in={"abs": "Math.abs", "min": "Math.min", "max": "Math.max", "round": "Math.rint"},
    constant=str,
)


def translate(function: ast.FunctionDef, kernels: Kernels, language: Language) -> str:
    return "\n".join(_Translation(function, kernels, language).lines())


class _Translation:
    def __init__(self, function: ast.FunctionDef, kernels: Kernels, language: Language) -> None:
        self.function, self.kernels, self.language = function, kernels, language
        nodes = list(ast.walk(function))
        self.read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        self.arguments = {a.arg: self._annotated(a.annotation) for a in function.args.args}
        self.types = {
            n: "int" if type(x) is int else "double" for n, x in kernels.constants.items()
        }
        self.types |= self.arguments
        self.locals: dict[str, str] = {}

    def lines(self) -> Iterator[str]:
        body, language = self.function.body, self.language
        if docstring := ast.get_docstring(self.function):
            yield from (f"// {line}".rstrip() for line in docstring.splitlines())
        statements = [line for line in self._block(body[bool(docstring) :], 1) if line.strip()]
        arguments = ", ".join(
            f"{language.read_only * (name in _READ_ONLY)}{self._spelt(kind)} {name}"
            for name, kind in self.arguments.items()
        )
        result = self._spelt(self._annotated(self.function.returns))
        yield f"{language.function} {result} {self.function.name}({arguments}) {{"
        for name in self.arguments if language.unused else ():
            if name not in self.read:
                yield "  " + language.unused.format(name=name)
        for kind, nothing in (("double", "0"), ("int", "0"), ("bool", "false")):
            names = [f"{name} = {nothing}" for name, own in self.locals.items() if own == kind]
            yield from (
                f"  {self._spelt(kind)} {', '.join(names[n : n + 6])};"
                for n in range(0, len(names), 6)
            )
        yield from (*statements, "}")

    def _spelt(self, kind: str) -> str:
        return self.language.types.get(kind, kind)

    def _annotated(self, annotation: ast.expr | None) -> str:
        match annotation:
            case ast.Subscript(slice=ast.Tuple(elts=parts)):
                return self.language.several.format(count=len(parts))
        return _ANNOTATED[ast.unparse(annotation) if annotation else "None"]

    def _type(self, node: ast.expr) -> str:
        match node:
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return "bool"
            case ast.Constant(value=int()) | ast.Call(func=ast.Name(id="int")):
                return "int"
            case ast.Name(id=name):
                return self.types[name]
            case ast.UnaryOp(operand=operand):
                return self._type(operand)
            case ast.BinOp(a, ast.Add() | ast.Sub() | ast.Mult(), b) | ast.IfExp(_, a, b):
                return "int" if self._type(a) == self._type(b) == "int" else "double"
            case ast.Call(func=ast.Name(id="min" | "max"), args=[a, b]):
                return "int" if self._type(a) == self._type(b) == "int" else "double"
            case ast.Call(func=ast.Name(id=name)) if name in self.kernels.functions:
                return self._annotated(self.kernels.functions[name].returns)
        return "double"

    def _block(self, statements: list[ast.stmt], depth: int) -> Iterator[str]:
        for statement in statements:
            yield from self._statement(statement, depth)

    def _statement(self, node: ast.stmt, depth: int) -> Iterator[str]:
        indent, text = "  " * depth, self._expression
        match node:
            case ast.If(test=test, body=body, orelse=orelse):
                yield f"{indent}if ({text(test)}) {{"
                yield from self._block(body, depth + 1)
                if orelse:
                    yield f"{indent}}} else {{"
                    yield from self._block(orelse, depth + 1)
            case ast.While(test=test, body=body, orelse=[]):
                yield f"{indent}while ({text(test)}) {{"
                yield from self._block(body, depth + 1)
            case ast.For(ast.Name(id=name), ast.Call(ast.Name(id="range"), ends), body, []):
                i, end = f"pass{depth}" if name == "_" else name, f"end{depth}"
                first, last = (self._whole(each) for each in [ast.Constant(0), *ends][-2:])
                self.types[i] = "int"
                yield f"{indent}for (int {i} = {first}, {end} = {last}; {i} < {end}; ++{i}) {{"
                yield from self._block(body, depth + 1)
            case _:
                yield indent + self._simple(node)
                return
        yield indent + "}"

    def _simple(self, node: ast.stmt) -> str:
        text = self._expression
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                return self._at_once(targets, values)
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value):
                is_array = isinstance(value, ast.Name)
                kind = (
                    self.language.read_only + self._spelt("array")
                    if is_array
                    else self._type(value)
                )
                stores = (
                    self._store(each, "double", f"all[{n}]") for n, each in enumerate(targets)
                )
                return f"{{ {kind} all = {text(value)}; {' '.join(filter(None, stores))} }}"
            case ast.Assign(targets=[first, *others], value=value):
                stores = (self._assign(each, first) for each in others)
                return " ".join([self._assign(first, value), *stores])
            case ast.AugAssign(target=target, op=op, value=value):
                return f"{text(target)} {_OPERATORS[type(op)][0]}= {text(value)};"
            case ast.Return(value=value):
                return f"return {text(value)};" if value else "return;"
            case ast.Break():
                return "break;"
            case ast.Expr(value=value):
                return f"{text(value)};"
        raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)!r}")

    def _at_once(self, targets: list[ast.expr], values: list[ast.expr]) -> str:
        """As in Python, the whole right side is worked out first, where that matters."""
        pairs = list(zip(targets, values, strict=True))
        stored = [ast.unparse(getattr(each, "value", each)) for each in targets]
        used = [{getattr(part, "id", "") for part in ast.walk(value)} for value in values]
        if not any(names.intersection(stored[:n]) for n, names in enumerate(used)):
            return " ".join(self._assign(*pair) for pair in pairs)
        kinds = [self._type(value) for value in values]
        firsts = [
            f"{self._spelt(k)} new{n} = {self._expression(values[n])};" for n, k in enumerate(kinds)
        ]
        thens = [self._store(targets[n], kind, f"new{n}") for n, kind in enumerate(kinds)]
        return f"{{ {' '.join(firsts + thens)} }}"

    def _assign(self, target: ast.expr, value: ast.expr) -> str:
        match target, value:
            case ast.Name(id=name), ast.Call(func=ast.Attribute(attr="zeros"), args=[size]):
                self.types[name] = "array"
                return self.language.zeros.format(name=name, size=self._expression(size))
        return self._store(target, self._type(value), self._expression(value))

    def _store(self, target: ast.expr, kind: str, text: str) -> str:
        if isinstance(target, ast.Name):
            if target.id not in self.read:
                return ""
            if target.id not in self.types:
                self.types[target.id] = self.locals[target.id] = kind
            if self.types[target.id] == "int" != kind:
                raise NotImplementedError(f"{target.id} is first a whole number, and then not")
        return f"{self._expression(target)} = {text};"

    def _whole(self, node: ast.expr) -> str:
        return (
            self._expression(node)
            if self._type(node) == "int"
            else f"(int) {self._expression(node, 5)}"
        )

    def _expression(self, node: ast.expr, binding: int = 0) -> str:
        """In parentheses, unless it binds more tightly than `binding`."""
        text, own = self._bare(node)
        return text if own > binding or not binding else f"({text})"

    def _bare(self, node: ast.expr) -> tuple[str, int]:
        text = self._expression
        match node:
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return f"{self.language.maths}pow({text(left)}, {text(right)})", 6
            case ast.BinOp(a, ast.Div(), b) if self._type(a) == self._type(b) == "int":
                return f"(double) {text(a, 5)} / {text(b, 4)}", 4
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                sign, own = _OPERATORS[type(op)]
                return f"{text(left, max(own - 1, 2))} {sign} {text(right, own)}", own
            case ast.BoolOp(op=logic, values=values):
                sign, own = _OPERATORS[type(logic)]
                return f" {sign} ".join(text(value, own) for value in values), own
            case ast.UnaryOp(op=unary, operand=operand):
                sign, own = _OPERATORS[type(unary)]
                return sign + text(operand, own), own
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return "{} ? {} : {}".format(*(text(part, 1) for part in (test, body, orelse))), 0
            case ast.Call(func=ast.Name(id="int"), args=[value]):
                return self._whole(value), 5
            case ast.Call(ast.Name("min" | "max" as name), [a, b]) if self._type(node) == "int":
                # C++'s fmin gives a double, and Java's min an int.
                test = ast.Compare(a, [ast.Lt() if name == "min" else ast.Gt()], [b])
                return self._bare(ast.IfExp(test, a, b))
        return self._atom(node), 6

    def _atom(self, node: ast.expr) -> str:
        language = self.language
        match node:
            case ast.Constant(value=int() | float() as value):
                return repr(value)
            case ast.Name(id=name):
                return language.constant(name) if name.isupper() else name
            case ast.Subscript(value=ast.Name(id=array), slice=index):
                return f"{array}[{self._expression(index)}]"
            case ast.Tuple(elts=parts):
                return language.packed.format(
                    count=len(parts), parts=", ".join(map(self._expression, parts))
                )
            case ast.Call(func=func, args=arguments, keywords=[]):
                name = ast.unparse(func).replace("math.", language.maths)
                given = ", ".join(map(self._expression, arguments))
                return f"{language.built_in.get(name, name)}({given})"
        raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)!r}")
