"""Where each number of a parameter file lies in its text, so that it alone can be replaced.

A number's key is its path, joined by dots. An item of a list goes by its position, from 0.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(NUMBER, re.ASCII)
_NUMBERS = re.compile(rf"[\s\[(\"']*{NUMBER}(?:[\s,\[\]()\"']+{NUMBER})*[\s,\])\"']*", re.ASCII)
_MOST_KEYS = 1_000_000
_UNREAD = re.compile(r"[\x7f-\x9f\ud800-\udfff]")
"""What a comment in another code page leaves in the text, and strict parsers refuse."""


@dataclass(frozen=True)
class Place:
    key: str
    start: int
    end: int
    number: str | None
    """As it is written. None where the key holds something else, or a template gives no value."""


class Malformed(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def line_of(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def _value(key: str, text: str, start: int, end: int) -> Iterator[Place]:
    """A value that is one number, or a row of them such as `0.1 0.2` or `[1, 2]`."""
    if not _NUMBERS.fullmatch(text, start, end):
        yield Place(key, start, end, None)
        return
    numbers = list(_NUMBER.finditer(text, start, end))
    for index, number in enumerate(numbers):
        yield Place(f"{key}.{index}" if len(numbers) > 1 else key, *number.span(), number[0])


def _joined(path: str, part: object) -> str:
    return f"{path}.{part}" if path else str(part)


_BLOCK_COMMENT = re.compile(r"(?:^|(?<=\s))/\*.*?(?:\*/|\Z)", re.DOTALL)
_LINE = re.compile(r"[^\r\n]+")
_COMMENT = re.compile(r"[#;]|//")
_REMARK = re.compile(r"(?<=[\d.]) *\t\s*[^\W\d]")
"""A further column of words, such as a unit."""
_SECTION = re.compile(r"\s*\[+([^\[\]]+)\]+\s*")
_ENTRIES = [
    re.compile(r"\s*([^\t]+?)[ \t]*=\s*(\S.*?)\s*"),
    re.compile(r"\s*([^\t]+?):? *\t\s*(\S.*?)\s*"),
    re.compile(rf"\s*(.+?)\s*:\s*(?=[\[(\"']*{NUMBER})(.*?)\s*"),
    re.compile(r"\s*(\S+?):?\s+(\S.*?)\s*"),
]
"""A name and its value, by the separator that is the surest sign first."""


def in_lines(text: str) -> Iterator[Place]:
    """`name<TAB>value`, `name value` or `name = value`, under INI's sections if there are any."""
    section, hidden_until = "", 0
    for line in _LINE.finditer(text):
        start = max(line.start(), hidden_until)
        comment = _COMMENT.search(text, start, line.end())
        end = comment.start() if comment else line.end()
        if _BLOCK_COMMENT.search(text, start, end):
            block = _BLOCK_COMMENT.search(text, start)
            assert block
            end, hidden_until = block.start(), block.end()
        if heading := _SECTION.fullmatch(text, start, end):
            section = heading[1].strip()
        elif entry := next(filter(None, (e.fullmatch(text, start, end) for e in _ENTRIES)), None):
            remark = _REMARK.search(text, *entry.span(2))
            end = remark.start() if remark else entry.end(2)
            yield from _value(_joined(section, entry[1].strip("\"'")), text, entry.start(2), end)


def in_yaml(text: str) -> Iterator[Place]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.nodes import MappingNode, SequenceNode
    from ruamel.yaml.reader import ReaderError

    def children(node: Any) -> dict[Any, Any]:
        if isinstance(node, SequenceNode):
            return dict(enumerate(node.value))
        found: dict[Any, Any] = {}
        for name, value in node.value:
            if name.value == "<<":
                for merged in value.value if isinstance(value, SequenceNode) else [value]:
                    found = (children(merged) if isinstance(merged, MappingNode) else {}) | found
            elif isinstance(name.value, str):
                found[name.value] = value
        return found

    def walk(path: str, node: Any) -> Iterator[Place]:
        if isinstance(node, MappingNode | SequenceNode):
            for name, child in children(node).items():
                yield from walk(_joined(path, name), child)
        else:
            # Counted from the end, since a tag or an anchor may come first.
            end = node.end_mark.index - (node.style in ("'", '"'))
            start = end - len(node.value)
            is_verbatim = text[start:end] == node.value
            yield from _value(path, text, start if is_verbatim else end, end)

    try:
        documents = list(YAML(typ="safe", pure=True).compose_all(_UNREAD.sub("?", text)))
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Malformed(line, f"not valid YAML ({error.problem})") from error
    except ReaderError as error:
        raise Malformed(line_of(text, error.position), "not valid YAML") from error
    for index, document in enumerate(documents):
        for count, place in enumerate(walk(str(index) if len(documents) > 1 else "", document)):
            if count > _MOST_KEYS:
                raise Malformed(1, f"its aliases hold over {_MOST_KEYS} values")
            yield place


_JSON_TOKEN = re.compile(
    r'//[^\r\n]*|/\*.*?\*/|(?P<token>"(?:\\.|[^"\\])*"|[][{}:,]|[^][{}:,\s"/]+|\S)', re.DOTALL
)


def in_json(text: str) -> Iterator[Place]:
    """Comments and trailing commas are allowed, as many teams' loaders allow them."""
    tokens = [each for each in _JSON_TOKEN.finditer(text) if each["token"]][::-1]

    def take(*expected: str) -> re.Match[str]:
        if not tokens:
            raise Malformed(line_of(text, len(text.rstrip())), "not valid JSON (it ends too soon)")
        token = tokens.pop()
        if token[0] not in expected if expected else token[0] in '}]:,"':
            raise Malformed(line_of(text, token.start()), f"not valid JSON (at {token[0][:20]})")
        return token

    def walk(path: str) -> Iterator[Place]:
        token = take()
        if not (closing := {"{": "}", "[": "]"}.get(token[0])):
            yield from _value(path, text, *token.span())
            return
        index = 0
        while not tokens or tokens[-1][0] != closing:
            name = take()[0].strip('"') if closing == "}" else index
            if closing == "}":
                take(":")
            yield from walk(_joined(path, name))
            if take(",", closing)[0] == closing:
                return
            index += 1
        take(closing)

    yield from walk("")
    if tokens:
        take("")


@dataclass
class _Element:
    label: str
    values: list[tuple[str, int, int]] = field(default_factory=list)
    children: list["_Element"] = field(default_factory=list)


_XML_TOKEN = re.compile(
    r"<!--.*?-->|<!\[CDATA\[(?P<data>.*?)]]>|<[?!][^>]*>|(?P<close></[^>]*>)|(?P<text>[^<]+)"
    r"""|<(?P<tag>[^\s/>]+)(?:[^>"']|"[^"]*"|'[^']*')*?(?P<empty>/?)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_NAMING = ("name", "key", "id")


def in_xml(text: str) -> Iterator[Place]:
    """An element goes by its `name`, `key` or `id`, or else its tag; `value` is as its text."""
    try:
        expat.ParserCreate("utf-8").Parse(_UNREAD.sub("?", text).lstrip().encode(), True)
    except expat.ExpatError as error:
        raise Malformed(error.lineno, f"not valid XML ({expat.ErrorString(error.code)})") from error
    opened = [top := _Element("")]
    for token in _XML_TOKEN.finditer(text):
        if token["tag"]:
            found = {a[1]: a for a in _ATTRIBUTE.finditer(text, token.end("tag"), token.end())}
            label = next((found.pop(name)[3] for name in _NAMING if name in found), token["tag"])
            element = _Element(label, [(name, *each.span(3)) for name, each in found.items()])
            opened[-1].children.append(element)
            opened += [] if token["empty"] else [element]
        elif token["close"]:
            opened.pop()
        elif token.lastgroup and token[token.lastgroup].strip():
            opened[-1].values.append(("value", *token.span(token.lastgroup)))

    def walk(path: str, element: _Element) -> Iterator[Place]:
        for name, start, end in element.values:
            yield from _value(path if name == "value" else _joined(path, name), text, start, end)
        counts, seen = Counter(child.label for child in element.children), Counter[str]()
        for child in element.children:
            position = f".{seen[child.label]}" if counts[child.label] > 1 else ""
            seen[child.label] += 1
            yield from walk(_joined(path, child.label) + position, child)

    yield from walk("", top)


_BLANK = re.compile(rf"\{{\{{ *([A-Za-z_][\w.]*) *(?:= *({NUMBER}) *)?\}}\}}")


def in_template(text: str) -> Iterator[Place]:
    """Any text, with `{{name = 0.5}}` or `{{name}}` where a number goes."""
    for blank in _BLANK.finditer(text):
        yield Place(blank[1], *blank.span(), blank[2])


READERS: dict[str, Callable[[str], Iterator[Place]]] = {
    "lines": in_lines,
    "ini": in_lines,
    "yaml": in_yaml,
    "json": in_json,
    "xml": in_xml,
    "template": in_template,
}
