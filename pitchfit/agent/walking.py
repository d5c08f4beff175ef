"""Walking on a server: at one velocity, or through the episodes of a plan."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from pitchfit.agent.body import Body
from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.controller import ANGLES, GYRO, ORIENTATION
from pitchfit.gait.episodes import FALLEN_HEIGHT, STAND, Episode, Trace
from pitchfit.gait.walker import Walker
from pitchfit.platforms import Platform, platform_of
from pitchfit.servers.framing import Connection

SILENCE_SECONDS = 60
JUMP = 0.2
"""A torso that moves further than this in a cycle has been put there (m)."""
BEAM_CYCLES = 3


@contextmanager
def connect(
    platform: Platform, host: str, port: int, warm_up: Callable[[], object]
) -> Iterator[Connection]:
    """Compile before joining, since a server drops a player that keeps it waiting.

    Where the server allows, connect before that, so that a wrong address is reported at once.
    """
    if platform.is_impatient:
        warm_up()
    with Connection.open(host, port, SILENCE_SECONDS) as connection:
        if not platform.is_impatient:
            warm_up()
        try:
            yield connection
        finally:
            connection.take_leave()


def warm_up(config: WalkConfig) -> Walker:
    """A walker that has taken one step, and so is compiled."""
    walker, upright = Walker(config), np.zeros(ANGLES + len(config.robot.joints))
    upright[ORIENTATION] = 1
    walker.step(upright, STAND)
    return walker


@contextmanager
def join(config: WalkConfig, host: str, port: int, team: str, unum: int) -> Iterator[Body]:
    """The robot of `config` on the server at that address, for the length of the block."""
    platform = platform_of(config)
    with connect(platform, host, port, lambda: warm_up(config)) as connection:
        yield platform.body(connection, config.robot, team, unum)


def walk(
    body: Body, config: WalkConfig, velocity: Velocity, warn: Callable[[str], None]
) -> Iterator[np.ndarray]:
    """Walk for ever, yielding the torso's pose after each cycle.

    Moved by a trainer or the referee, it starts afresh. Fallen, it lies limp until then.
    """
    walker, last, fallen = Walker(config), None, False
    while True:
        senses = body.sense()
        if last is not None and math.dist(senses[:3], last) > JUMP:
            walker.reset()
            fallen = False
        last = senses[:3]
        if not fallen and _has_fallen(senses, config):
            fallen = True
            warn("the robot has fallen; it cannot get up, and waits to be moved")
        body.act(np.zeros_like(walker.motors) if fallen else walker.step(senses, velocity))
        yield senses[:GYRO]


def walk_episode(body: Body, config: WalkConfig, episode: Episode) -> Trace:
    """Beam to the episode's start, and follow its commands to its end or to a fall."""
    walker = Walker(config)
    beam(body, *episode.start)
    poses: list[np.ndarray] = []
    started, in_force = 0.0, np.zeros_like(walker.motors)
    for index, missed in enumerate(episode.missed_cycles(config.cycle)):
        senses = body.sense()
        motors = walker.step(senses, episode.velocity_at(index, config.cycle))
        # A server that hears nothing in time leaves the last action in force.
        body.act(in_force := in_force if missed else motors.copy())
        started = started if poses else body.time
        poses.append(senses[:GYRO])
        if _has_fallen(senses, config):
            return Trace(config.cycle, np.array(poses), True, started)
    return Trace(config.cycle, np.array(poses).reshape(-1, GYRO), False, started)


def beam(body: Body, x: float, y: float, heading: float) -> None:
    """The server allows this only before kick-off and after a goal, into the robot's own half."""
    for _ in range(BEAM_CYCLES):
        body.sense()
        body.beam(x, y, heading)


def _has_fallen(senses: np.ndarray, config: WalkConfig) -> bool:
    return bool(senses[2] <= FALLEN_HEIGHT * config.robot.standing_height)
