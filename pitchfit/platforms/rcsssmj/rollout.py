"""Walking in this process, on the physics that the walk is for."""

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.controller import GYRO
from pitchfit.gait.episodes import FALLEN_HEIGHT, STAND, Episode, Trace
from pitchfit.gait.walker import Walker
from pitchfit.platforms.rcsssmj.physics import Physics, physics

Simulator = Physics


def simulator(robot: str | WalkConfig) -> Physics:
    """The world without a ball, in which `roll_out` walks."""
    return physics(robot, ball=False)


def roll_out(config: WalkConfig, episode: Episode, poses: list[np.ndarray] | None = None) -> Trace:
    """Walk `episode` to its end or to a fall, on the config's twin or else the stock robot.

    `poses` collects each cycle's `qpos`.

    >>> roll_out(walk, Episode(seconds=8, commands=[(0, (1.5, 0, 0))])).speed_between(5, 8)
    """
    world = physics(config, ball=False, seed=episode.seed)
    walker = Walker(config)
    world.reset(episode.start)
    cycles = round(episode.seconds / config.cycle)
    commands = {round(time / config.cycle): velocity for time, velocity in episode.commands}
    pushes = {round(time / config.cycle): change for time, *change in episode.pushes}
    history = np.zeros((cycles, GYRO))
    lowest, velocity = FALLEN_HEIGHT * config.robot.standing_height, STAND
    for index, missed in enumerate(episode.missed_cycles(config.cycle)):
        senses = world.sense()
        history[index] = senses[:GYRO]
        if senses[2] <= lowest:
            return Trace(config.cycle, history[: index + 1], fell=True)
        velocity = commands.get(index, velocity)
        motors = walker.step(senses, velocity)
        if index in pushes:
            world.data.qvel[:2] += pushes[index]
        world.act(None if missed else motors)
        if poses is not None:
            poses.append(world.data.qpos.copy())
    return Trace(config.cycle, history, fell=False)
