"""SimSpark's monitor port, for one robot alone: the trainer's commands, and the true poses."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.servers.rcsssmj.trainer import Trainer

_NODE = b"(nd"
_TIME = re.compile(rb"\(time ([^)]+)\)")
_TRANSFORM = re.compile(rb"\(SLT ([^)]+)\)")
_FORWARD_FIRST = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
"""From x forward and y left to the server's x right and y forward."""


class Monitor(Trainer):
    """Unread frames fill the socket, and the server then drops some, so keep reading."""

    def move_agent(self, team: str, unum: int, position: Sequence[float], heading: float) -> None:
        """`team` is its side, `Left` or `Right`."""
        super().move_agent(team, unum, position, heading - math.pi / 2)

    def drop_ball(self) -> None:
        self.send(set_play_mode("PlayOn"))


@dataclass(frozen=True)
class Frame:
    """A pose that has moved by under 5 mm is not sent again, and so may be that far off."""

    game_time: float
    ball: np.ndarray
    torso: np.ndarray
    rotation: np.ndarray
    """From the torso's frame, x forward, to the world's."""


class FrameReader:
    """Follows the ball and the first robot through a stream of frames."""

    def __init__(self) -> None:
        self._nodes: list[int] = []
        self._transforms = [np.eye(4), np.eye(4)]

    def read(self, message: bytes) -> Frame | None:
        """None until there is a robot."""
        nodes = message.split(_NODE)
        if b"(RSG" in nodes[0]:
            # The ball's mesh is the child of its transform, and the torso's is a grandchild.
            self._nodes = [
                index - depth
                for mesh, depth in ((b"soccerball", 1), (b"naobody", 2))
                for index in [i for i, node in enumerate(nodes) if mesh in node][:1]
            ]
        for which, index in enumerate(self._nodes):
            if found := _TRANSFORM.search(nodes[index]):
                self._transforms[which] = np.array(found[1].split(), float).reshape(4, 4).T
        time = _TIME.search(nodes[0])
        if len(self._nodes) < 2 or not time:
            return None
        ball, torso = self._transforms
        return Frame(float(time[1]), ball[:3, 3], torso[:3, 3], torso[:3, :3] @ _FORWARD_FIRST)


def count_shirts(frame: bytes) -> int:
    """The robots in a full frame that have been given a number."""
    return len(re.findall(rb"matNum\d", frame))


def move_agent(unum: int, position: Sequence[float], heading: float) -> bytes:
    """Puts a robot of the left team upright and at rest, with its joints as they are."""
    pose = _numbers([*position, math.degrees(heading) - 90])
    return f"(agent (unum {unum})(team Left)(move {pose}))".encode()


def place_ball(position: Sequence[float], velocity: Sequence[float] = (0, 0, 0)) -> bytes:
    return f"(ball (pos {_numbers(position)})(vel {_numbers(velocity)}))".encode()


def set_play_mode(name: str) -> bytes:
    return f"(playMode {name})".encode()


RESET_CLOCK = b"(time 0)"


def _numbers(values: Sequence[float]) -> str:
    return " ".join(f"{value:.6f}" for value in values)
