"""Finding the robots in a scene: who each is, its feet, and the masses of its parts."""

import importlib.util
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from pitchfit import files
from pitchfit.logs.formats.header import NAME
from pitchfit.logs.formats.scene.tree import Node

Mass = tuple[float, float, float, float]
"""Kilograms, then the centre of that mass in the part's frame."""


@dataclass(frozen=True)
class Robot:
    side: str | None
    unum: int
    model: str
    torso: Node
    left_foot: Node | None
    right_foot: Node | None
    masses: dict[Node, Mass] = field(default_factory=dict)
    """Empty where they are unknown."""
    team: str | None = None


def find_robots(root: Node) -> list[Robot]:
    robots = []
    for node in root.children:
        if mesh := node.search(rb"load \S*naobody(\w*)\.obj"):
            robots.append(_nao(node, mesh[1].decode()))
        for child in node.children:
            agent = re.search(rb"\(agent " + NAME + rb" (\d{1,6})\)", child.text)
            if agent and child.children:
                robots.append(_mujoco_robot(child.children[0], agent))
    return [robot for robot in robots if robot]


def _side(node: Node) -> str | None:
    found = node.search(rb"mat(Left|Right)")
    return found[1].decode().lower() if found else None


# SimSpark's NAO, in the order of the scene. A part's mass is at its origin.
_NAO_TRUNK = [1.2171, 0.05, 0.35, *2 * [0.07, 0.15, 0.035, 0.2]]
_NAO_LEG = [0.09, 0.125, 0.275, 0.225, 0.125]
_NAO_FOOT, _TOE_SHARE = 0.2, 0.0355 / 0.16


def _nao(node: Node, kind: str) -> Robot | None:
    parts = node.children

    def part_with(mesh: bytes) -> Node | None:
        return next((part for part in parts if part.search(rb"load \S*" + mesh)), None)

    torso, left, right = part_with(b"naobody"), part_with(b"lfoot"), part_with(b"rfoot")
    if torso is None:
        return None
    masses: dict[Node, Mass] = {}
    for foot in ([_NAO_FOOT], [_NAO_FOOT * (1 - _TOE_SHARE), _NAO_FOOT * _TOE_SHARE]):
        kilograms = [*_NAO_TRUNK, *2 * [*_NAO_LEG, *foot]]
        # The SPL's NAO is another body under the same meshes, which it nests one level deeper.
        if (
            len(parts) == len(kilograms)
            and (torso, left) == (parts[0], parts[-len(foot)])
            and not any(child.children for child in parts[-1].children)
        ):
            masses = {part: (mass, 0, 0, 0) for part, mass in zip(parts, kilograms, strict=True)}
    shirt = torso.search(rb"matNum(\d{1,6})")
    unum = int(shirt[1]) if shirt else 0
    return Robot(_side(node), unum, f"nao{kind}", torso, left, right, masses)


def _mujoco_robot(torso: Node, agent: re.Match[bytes]) -> Robot:
    mesh = torso.search(rb"load models/([\w-]{1,40})/")
    model = mesh[1].decode() if mesh else ""
    bodies: dict[Node, ElementTree.Element] = {}
    description = mujoco_description(model)
    if description is None or not _match(torso, description, bodies):
        bodies = {}
    feet = [
        next((node for node, body in bodies.items() if name in body.get("name", "").lower()), None)
        for name in ("left_foot", "right_foot")
    ]
    masses: dict[Node, Mass] = {}
    for node, body in bodies.items():
        if (inertial := body.find("inertial")) is None:
            masses = {}
            break
        x, y, z = map(float, inertial.get("pos", "0 0 0").split())
        masses[node] = (float(inertial.get("mass", 0)), x, y, z)
    team = files.decode(agent[1])
    return Robot(_side(torso), int(agent[2]), model, torso, feet[0], feet[1], masses, team)


@cache
def mujoco_description(model: str) -> ElementTree.Element | None:
    """The torso of a robot that rcsssmj ships, read without importing the simulator."""
    package = importlib.util.find_spec("rcsssmj")
    if package is None or package.origin is None:
        return None
    path = Path(package.origin).parent / "resources" / "robots" / model / "robot.xml"
    return ElementTree.parse(path).find("worldbody/body") if path.is_file() else None


def _match(node: Node, body: ElementTree.Element, found: dict[Node, ElementTree.Element]) -> bool:
    """Pair nodes with bodies: a node lists its shapes first, and its child bodies last."""
    found[node] = body
    children = body.findall("body")
    shapes = len(node.children) - len(children)
    return shapes >= 0 and all(
        _match(child, description, found)
        for child, description in zip(node.children[shapes:], children, strict=True)
    )
