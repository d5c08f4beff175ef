"""What an agent and SimSpark say to each other.

The server's robot has x right and y forward, and it reports degrees. What is returned here has
x forward and y left, in radians.
"""

import base64
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.servers.rcsssmj.protocol import check_team_name

PASS = b"(pass)"
SYNC = b"(syn)"
"""Ends every answer: in sync mode the server waits for it."""
GYRO, ACCELERATION, LEFT_CONTACT, RIGHT_CONTACT, READINGS = 0, 3, 6, 10, 14
"""Where each starts in `Perception.readings`. A contact is its point in the foot, and its force."""

_WORD = rb" ([^\s()]+)"
_POLAR = rb" ?\(pol" + 3 * _WORD + rb"\)"
_STATE = re.compile(
    rb"\(time \(now ([^)]+)\)\) ?\(GS (.*?)\(t ([^)]+)\) ?\(pm ([^)]+)\)\).*?"
    rb"\(GYR \(n torso\) ?\(rt" + 3 * _WORD + rb"\)\) ?\(ACC \(n torso\) ?\(a" + 3 * _WORD,
    re.DOTALL,
)
_ANGLE = re.compile(rb"\(ax ([^)]+)")
_JOINT = re.compile(rb"\(HJ \(n (\w+)\)")
_CONTACT = re.compile(rb"\(FRP \(n ([lr])f\) ?\(c" + 3 * _WORD + rb"\) ?\(f" + 3 * _WORD)
_SIDE = re.compile(rb"\(team (left|right)\)")
_BALL = re.compile(rb"\(B" + _POLAR)
_FLAG = re.compile(rb"\(([FG][12][LR])" + _POLAR)
_LINE = re.compile(rb"\(L" + 2 * _POLAR)
_PLAYER = re.compile(rb"\(P \(team" + _WORD + rb"\) ?\(id (\d+)\) ?\(\w+" + _POLAR)
_SCORE = re.compile(rb"\(sl (\d+)\) ?\(sr (\d+)\)")
_HEARD = re.compile(rb"\(hear (\S+) \S+ [-\d.]+ ((?:[A-Za-z0-9+/]{4})+)\)")
_SPEED = re.compile(rb"\((he\d|[lr][al]e\d)" + _WORD + rb"\)")
_DEGREE = math.pi / 180
_POLAR_TO_SI = np.array([1, _DEGREE, _DEGREE])


@dataclass(frozen=True, slots=True)
class Perception:
    time: float
    game_time: float
    play_mode: str
    side: str | None
    """`left` or `right`, in the one message that tells it."""
    readings: list[float]
    angles: np.ndarray
    """In the order of `effectors`."""
    has_vision: bool


def parse_perception(message: bytes) -> Perception:
    """Raises ValueError for a message that is not a NAO's perception."""
    state = _STATE.match(message)
    if not state:
        raise ValueError("not a perception")
    now, game, game_time, mode, *inertial = state.groups()
    gx, gy, gz, ax, ay, az = map(float, inertial)
    readings = [gy * _DEGREE, -gx * _DEGREE, gz * _DEGREE, ay, -ax, az, *8 * [0.0]]
    for foot, *numbers in _CONTACT.findall(message):
        x, y, z, *force = map(float, numbers)
        first = LEFT_CONTACT if foot == b"l" else RIGHT_CONTACT
        readings[first : first + 4] = y, -x, z, math.hypot(*force)
    side = _SIDE.search(game)
    return Perception(
        time=float(now),
        game_time=float(game_time),
        play_mode=mode.decode(),
        side=side[1].decode() if side else None,
        readings=readings,
        angles=np.array([float(angle) * _DEGREE for angle in _ANGLE.findall(message)]),
        has_vision=b"(See" in message,
    )


def effectors(message: bytes) -> list[str]:
    """The effector of each joint that a perception reports. The order never changes."""
    return [name.decode().replace("j", "e") for name in _JOINT.findall(message)]


def _polar(words: Sequence[Sequence[bytes]]) -> np.ndarray:
    numbers = [float(word) for group in words for word in group]
    return np.reshape(numbers, (-1, 3)) * _POLAR_TO_SI


def seen_ball(message: bytes) -> np.ndarray | None:
    """Distance, azimuth and elevation, as for every sighting."""
    found = _BALL.search(message)
    return _polar([found.groups()])[0] if found else None


def seen_players(message: bytes) -> list[tuple[str, int, np.ndarray]]:
    """The team, number and first part in view of each robot, the agent's own included."""
    return [
        (team.decode(errors="replace"), int(unum), _polar([place])[0])
        for team, unum, *place in _PLAYER.findall(message)
    ]


def seen_landmarks(message: bytes) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The flags by name, and both ends of each line."""
    flags = _FLAG.findall(message)
    places = _polar([flag[1:] for flag in flags])
    lines = _polar(_LINE.findall(message)).reshape(-1, 2, 3)
    named = {flag[0].decode(): place for flag, place in zip(flags, places, strict=True)}
    return named, lines[np.isfinite(lines).all(axis=(1, 2))]


def score(message: bytes) -> tuple[int, int]:
    """The left team's goals and the right's."""
    found = _SCORE.search(message)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def heard_from(team: str, message: bytes) -> list[bytes]:
    """What that team's other players said with `say_message`."""
    return [base64.b64decode(text) for who, text in _HEARD.findall(message) if who == team.encode()]


def say_message(call: bytes) -> bytes:
    """For 3, 6, 9, 12 or 15 bytes: the server passes on 20 printable characters."""
    return b"(say %s)" % base64.b64encode(call)


def parse_speeds(message: bytes) -> dict[str, float]:
    """The joint speeds in an agent's answer, in rad/s."""
    return {name.decode(): float(speed) for name, speed in _SPEED.findall(message)}


def scene_message(body_type: int) -> bytes:
    return f"(scene rsg/agent/nao/nao_hetero.rsg {body_type})".encode() + SYNC


def init_message(team: str, unum: int) -> bytes:
    check_team_name(team)
    return f"(init (unum {unum})(teamname {team}))".encode() + SYNC


def beam_message(x: float, y: float, heading: float) -> bytes:
    return f"(beam {x:.4f} {y:.4f} {math.degrees(heading):.4f})".encode()


class SpeedEncoder:
    """Writes a speed for each joint, in rad/s."""

    def __init__(self, names: Sequence[str]) -> None:
        self._template = "".join(f"({name} %.3f)" for name in names).encode() + SYNC

    def __call__(self, speeds: np.ndarray) -> bytes:
        return self._template % tuple(speeds.tolist())
