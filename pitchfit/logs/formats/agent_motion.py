"""What an rcsssmj agent sensed of its own body and what it told its motors, cycle by cycle."""

import math
import re
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.agent_socket import CYCLE, robot_model
from pitchfit.logs.sources.archives import sources
from pitchfit.logs.sources.inputs import find_inputs
from pitchfit.logs.sources.source import Source

POSE_UNIT = 0.001
ANGLE_UNIT = math.radians(0.01)
"""The server cuts the torso's position and quaternion, and angles and their rates, off at these."""
_LONGEST_GAP = 10
"""Cycles. Up to this many missing perceptions are bridged, and more end a stretch."""
_ABSURD = 1e6
_NOW = re.compile(rb"\(time \(now ([^)]+)\)")
_TORSO = [
    re.compile(rb"\(n torso_%b\) ?\(\w+ ([^)]+)\)" % name) for name in (b"pos", b"quat", b"gyro")
]
_JOINT = re.compile(rb"\(n q_(\w+)\) ?\(ax ([^)]+)\) ?\(vx ([^)]+)\)")
_MOTOR = re.compile(rb"\( *(\w+)" + 5 * rb" +([^\s()]+)" + rb" *\)")
_BEAM = re.compile(rb"\( *beam ")
_MAY_BEAM = re.compile(rb"\(pm (?:BeforeKickOff|Goal_)")


@dataclass(frozen=True)
class Motion:
    """A row a cycle, in SI units. A row of senses is NaN where its perception is missing."""

    name: str
    digest: str
    robot: str
    effectors: tuple[str, ...]
    time: np.ndarray
    position: np.ndarray
    orientation: np.ndarray
    """A unit quaternion, w first."""
    gyro: np.ndarray
    angles: np.ndarray
    speeds: np.ndarray
    commands: np.ndarray
    """By cycle and joint: angle, speed, stiffness, damping and torque, as they stand once the
    cycle's perception is answered. NaN until the joint is first commanded."""
    broken: np.ndarray
    """Whether the agent asked for a beam in this cycle, or the log jumps in time before it."""


def read_motions(paths: Iterable[Path | str]) -> list[Motion]:
    """The logs at or under `paths` that hold an rcsssmj agent's senses and commands.

    Every other file is passed over, after a look at its beginning.
    """
    motions: dict[str, Motion] = {}
    for file in find_inputs(paths)[0]:
        with closing(sources(file.path, file.name)) as found:
            for source in found:
                if isinstance(source, Source) and b"(n torso_quat)" in source.head:
                    with suppress(PitchfitError):
                        if motion := _read(source):
                            motions.setdefault(motion.digest, motion)
    return list(motions.values())


def _read(source: Source) -> Motion | None:
    joints: list[bytes] = []
    columns: dict[bytes, int] = {}
    times: list[float] = []
    senses: list[list[float] | None] = []
    commands: list[np.ndarray] = []
    broken: list[bool] = []
    may_beam = False
    for _, line in source.lines():
        if not (stamp := _NOW.search(line)):
            if commands:
                _command(line, columns, commands[-1])
                broken[-1] |= may_beam and bool(_BEAM.search(line))
            continue
        hinges = _JOINT.findall(line)
        if not joints:
            joints = [name for name, _, _ in hinges]
            columns = {name.replace(b"j", b"e"): index for index, name in enumerate(joints)}
        now, row = _numbers([stamp[1]]), _senses(line, hinges, joints)
        if not (now and joints):
            continue
        # Stamps are cut off at 0.01 s, so successive ones lie 0.01 to 0.03 s apart.
        cycles = math.floor((now[0] - times[-1]) / CYCLE + 0.75) if times else 0
        cycles -= cycles == 2 and now[0] - times[-1] < 1.75 * CYCLE
        follows = 1 <= cycles <= _LONGEST_GAP
        for missing in reversed(range(cycles if follows else 1)):
            times.append(now[0] - missing * CYCLE)
            senses.append(None if missing else row)
            commands.append(commands[-1].copy() if commands else np.full((len(joints), 5), np.nan))
            broken.append(not follows)
        may_beam = bool(_MAY_BEAM.search(line))
    if not commands or np.isnan(commands[-1]).all():
        return None
    table = np.array([row or [np.nan] * (10 + 2 * len(joints)) for row in senses])
    table[:, 7:] = np.radians(table[:, 7:])
    # Values are cut toward zero, so the middle of what each may have been lies further out.
    table += np.copysign(np.where(np.arange(table.shape[1]) < 7, POSE_UNIT, ANGLE_UNIT) / 2, table)
    position, orientation, gyro, hinge_states = np.split(table, [3, 7, 10], axis=1)
    return Motion(
        name=source.name,
        digest=source.description("rcsssmj-agent", server="rcsssmj").sha256,
        robot=robot_model(source.head),
        effectors=tuple(name.decode() for name in columns),
        time=np.array(times),
        position=position,
        orientation=orientation / np.linalg.norm(orientation, axis=1, keepdims=True),
        gyro=gyro,
        angles=hinge_states[:, 0::2],
        speeds=hinge_states[:, 1::2],
        commands=np.array(commands) * [math.pi / 180, math.pi / 180, 1, 1, 1],
        broken=np.array(broken),
    )


def _senses(
    line: bytes, hinges: list[tuple[bytes, ...]], joints: list[bytes]
) -> list[float] | None:
    torso = [word for part in _TORSO if (found := part.search(line)) for word in found[1].split()]
    if len(torso) != 10 or [hinge[0] for hinge in hinges] != joints:
        return None
    return _numbers(torso + [word for hinge in hinges for word in hinge[1:]])


def _command(line: bytes, columns: dict[bytes, int], standing: np.ndarray) -> None:
    """As in the server, a joint keeps its last command until it is given another."""
    for name, *words in _MOTOR.findall(line):
        if name in columns and (numbers := _numbers(words)):
            standing[columns[name]] = numbers


def _numbers(words: list[bytes]) -> list[float] | None:
    try:
        numbers = list(map(float, words))
    except ValueError:
        return None
    return numbers if sum(map(abs, numbers)) < _ABSURD else None
