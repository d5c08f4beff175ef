"""What an agent and the server say to each other. Degrees on the wire, radians inside."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.errors import PitchfitError

_TIME = re.compile(rb"\(time \(now ([^)]+)\)")
_PLAY_MODE = re.compile(rb"\(pm ([^)]+)\)")
_POSITION = re.compile(rb"\(n torso_pos\) ?\(p ([^)]+)\)")
_ORIENTATION = re.compile(rb"\(n torso_quat\) ?\(q ([^)]+)\)")
_GYRO = re.compile(rb"\(n torso_gyro\) ?\(rt ([^)]+)\)")
_JOINT = re.compile(rb"\(HJ \(n (q_\w+)\) ?\(ax ([^)]+)\)")
_TO_WIRE = np.array([180 / math.pi, 180 / math.pi, 1, 1, 1])


@dataclass(frozen=True)
class Perception:
    time: float
    play_mode: str
    position: list[float]
    orientation: list[float]
    gyro: list[float]
    angles: dict[str, float]
    """By the name of the joint's effector."""


def effector_of(sensor: str) -> str:
    """The server's robots pair the sensor `q_llj1` with the effector `lle1`."""
    return sensor.removeprefix("q_").replace("j", "e")


def parse_perception(message: bytes) -> Perception:
    """Raises ValueError for a message that is not an agent's perception."""

    def field(pattern: re.Pattern[bytes], count: int) -> list[bytes]:
        found = pattern.search(message)
        if not found or len(words := found[1].split()) != count:
            raise ValueError("not a perception")
        return words

    return Perception(
        time=float(field(_TIME, 1)[0]),
        play_mode=field(_PLAY_MODE, 1)[0].decode(),
        position=[float(word) for word in field(_POSITION, 3)],
        orientation=[float(word) for word in field(_ORIENTATION, 4)],
        gyro=[math.radians(float(word)) for word in field(_GYRO, 3)],
        angles={
            effector_of(name.decode()): math.radians(float(angle))
            for name, angle in _JOINT.findall(message)
        },
    )


def check_team_name(team: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_.+-]+", team):
        raise PitchfitError(
            f"the team's name is {team!r}; use only ASCII letters, digits and _ . + -"
        )


def join_message(robot: str, team: str, unum: int) -> bytes:
    check_team_name(team)
    return f"(init {robot} {team} {unum})".encode()


def beam_message(x: float, y: float, heading: float) -> bytes:
    return f"(beam {x:.4f} {y:.4f} {math.degrees(heading):.4f})".encode()


class MotorEncoder:
    """Writes a row a joint of angle, speed, stiffness, damping and torque."""

    def __init__(self, effectors: Sequence[str]) -> None:
        self._template = "".join(f"({name} %.3f %.2f %.2f %.3f %.3f)" for name in effectors)

    def __call__(self, motors: np.ndarray) -> bytes:
        return (self._template % tuple((motors * _TO_WIRE).ravel().tolist())).encode()
