"""From a full scene to the arrays that tell the scanner which nodes matter."""

import re
from itertools import pairwise

import numpy as np

from pitchfit.logs.formats.scene.poses import IDENTITY
from pitchfit.logs.formats.scene.robots import Robot
from pitchfit.logs.formats.scene.scanner import Scene
from pitchfit.logs.formats.scene.tree import Node


def find_ball(nodes: list[Node]) -> Node | None:
    for node in nodes:
        if b"(ball)" in node.text and node.children:
            return node.children[0]
        if re.search(rb"load \S*ball\w*\.obj", node.text, re.IGNORECASE):
            return node.parent
    # The SPL variant's ball has no mesh: it is the top-level node that is only a sphere.
    for node in nodes[0].children:
        if len(node.children) == 1 and b"StdUnitSphere" in node.children[0].text:
            return node
    return None


def lay_out(nodes: list[Node], robots: list[Robot], y_forward: bool) -> Scene:
    slots = {nodes[0]: 0}

    def slot_of(node: Node | None) -> int:
        if node is None:
            return 0
        if node not in slots:
            slot_of(node.parent)
            slots[node] = len(slots)
        return slots[node]

    ball = slot_of(find_ball(nodes))
    robot_slots = []
    for robot in robots:
        named = [slot_of(node) for node in (robot.torso, robot.left_foot, robot.right_foot)]
        for part in robot.masses:
            slot_of(part)
        robot_slots.append([*named, len(slots)])

    parent = np.array([slot_of(node.parent) for node in slots], np.int64)
    mass_offset = np.zeros((len(slots), 4))
    for robot in robots:
        total = sum(mass[0] for mass in robot.masses.values())
        for part, (kilograms, *centre) in robot.masses.items():
            mass_offset[slots[part]] = kilograms / total, *centre
    rotates = np.count_nonzero(mass_offset[:, 1:], axis=1) > 0
    rotates[[*parent, ball, *(named[0] for named in robot_slots)]] = True

    next_sibling = np.full(len(nodes), -1, np.int64)
    for node in nodes:
        for child, following in pairwise(node.children):
            next_sibling[child.index] = following.index
    return Scene(
        first_child=np.array([n.children[0].index if n.children else -1 for n in nodes], np.int64),
        next_sibling=next_sibling,
        slot=np.array([slots.get(node, 0) for node in nodes], np.int64),
        parent=parent,
        rotates=rotates,
        mass_offset=mass_offset,
        local=np.tile(IDENTITY, (len(slots), 1)),
        world=np.tile(IDENTITY, (len(slots), 1)),
        spans=np.zeros((len(slots), 2), np.int64),
        robots=np.array(robot_slots, np.int64).reshape(-1, 4),
        ball=ball,
        y_forward=y_forward,
    )
