"""A full scene as a tree of nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# A transform is one token, as it is to the scanner.
_TOKEN = re.compile(rb"\(SLT [^()]*\)|\(nd|[()]")


@dataclass(eq=False)
class Node:
    index: int
    parent: "Node | None" = None
    text: bytes = b""
    """Its own part of the line, without its transform and children."""
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def search(self, pattern: bytes) -> re.Match[bytes] | None:
        """The first match in this node or below it."""
        search = re.compile(pattern).search
        return next(filter(None, (search(node.text) for node in self.walk())), None)


def parse_tree(line: bytes) -> list[Node]:
    """Every node of a balanced line in order, after a root that holds the top-level ones."""
    nodes = [Node(0)]
    owners = [nodes[0]]
    end = 0
    for token in _TOKEN.finditer(line):
        owner, text = owners[-1], token[0]
        if owner.index and not owner.children and len(owner.text) < 4096:
            owner.text += line[end : token.end() if len(text) == 1 else token.start()]
        end = token.end()
        if text == b"(nd":
            nodes.append(Node(len(nodes), owner))
            owner.children.append(nodes[-1])
            owners.append(nodes[-1])
        elif text == b"(":
            owners.append(owner)
        elif text == b")" and len(owners) > 1:
            owners.pop()
    return nodes
