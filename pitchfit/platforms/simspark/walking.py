"""Walking an episode on the real SimSpark."""

import cmath
import math

import numpy as np
from scipy.spatial.transform import Rotation

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import GYRO
from pitchfit.gait.episodes import FALLEN_HEIGHT, STAND, Episode, Trace
from pitchfit.gait.walker import Walker
from pitchfit.platforms.simspark.arena import EVERY_CYCLE, Arena, on_arena

DIAGONAL = math.atan2(20, 30)


def roll_out(config: WalkConfig, episode: Episode) -> Trace:
    """For tuning: the poses are the agent's own, which cost the server nothing.

    The trainer cannot push, so `pushes` are left out. No two runs are quite the same.
    """
    return on_arena(config.robot, lambda arena: _walk(arena, config, episode, told=True))


def measure(config: WalkConfig, episode: Episode) -> Trace:
    """For judging: the agent must localise itself, and the poses are the server's."""

    def run(arena: Arena) -> Trace:
        own = _walk(arena, config, episode, told=False)
        frames = arena.frames()
        rotations = Rotation.from_matrix([frame.rotation for frame in frames])
        poses = np.hstack([[frame.torso for frame in frames], rotations.as_quat(scalar_first=True)])
        fell = own.fell or poses[:, 2].min() <= FALLEN_HEIGHT * config.robot.standing_height
        return Trace(config.cycle, poses[-len(own.poses) :], bool(fell))

    return on_arena(config.robot, run, EVERY_CYCLE)


def _walk(arena: Arena, config: WalkConfig, episode: Episode, told: bool) -> Trace:
    walker = Walker(config)
    commands = {round(time / config.cycle): velocity for time, velocity in episode.commands}
    poses = np.zeros((round(episode.seconds / config.cycle), GYRO))
    lowest, velocity = FALLEN_HEIGHT * config.robot.standing_height, STAND
    arena.put(start_for(episode), told=told)
    for index in range(len(poses)):
        senses = arena.sense()
        velocity = commands.get(index, velocity)
        arena.act(walker.step(senses, velocity))
        poses[index] = senses[:GYRO]
        if senses[2] <= lowest:
            return Trace(config.cycle, poses[: index + 1], fell=True)
    return Trace(config.cycle, poses, fell=False)


def start_for(episode: Episode) -> tuple[float, float, float]:
    """Lay the commanded path along the field's diagonal: a sprint is longer than the field."""
    place, heading = 0j, 0.0
    ends = [time for time, _ in episode.commands[1:]] + [episode.seconds]
    for (time, (forward, side, turn)), end in zip(episode.commands, ends, strict=False):
        for _ in range(10):
            heading += turn * (end - time) / 10
            place += complex(forward, side) * cmath.exp(1j * heading) * (end - time) / 10
    # The episode's own heading still tells one seed's start from another's.
    direction = DIAGONAL + 0.03 * math.sin(episode.start[2])
    start = -abs(place) / 2 * cmath.exp(1j * direction)
    return start.real, start.imag, direction - cmath.phase(place)
