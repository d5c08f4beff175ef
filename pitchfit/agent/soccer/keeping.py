"""Stopping a shot, from its predicted path."""

import cmath

import numpy as np

from pitchfit.agent.soccer.world import World
from pitchfit.ball.prediction import Ball
from pitchfit.gait.skills.diving import Dive
from pitchfit.gait.skills.mover import Intent, Mover

REACH = 2.0
"""A shot that passes within so many standing heights is met by side steps."""
_TIMES = np.arange(0, 10, 0.2)


def save(world: World, ball: Ball, mover: Mover) -> Intent | None:
    """What to do about a ball that will pass near it on its way to the goal line, if one will."""
    path, walk = ball.path(_TIMES) @ (1, 1j, 0), mover.walker.config
    if path[-1].real > -world.pitch.length / 2 or path[0].real < world.place.real:
        return None
    starts, steps, size = path[:-1] - world.place, np.diff(path), walk.robot.standing_height
    shares = np.clip(-(starts * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-12), 0, 1)
    index = int(np.argmin(np.abs(starts + shares * steps)))
    way, seconds = (
        complex(starts[index] + shares[index] * steps[index]),
        0.2 * (index + shares[index]),
    )
    if abs(way) > REACH * size:
        return None
    aside, side_speed = (
        (way * cmath.rect(1, -world.heading)).imag,
        mover.walker.state["command"][0, 1],
    )
    style = mover.skills.blocking
    is_beyond = min(abs(aside - seconds * side_speed), abs(aside)) > style.body * size
    crossing = np.interp(world.pitch.length / 2, -path.real, path.imag)
    is_on_target = abs(crossing) < world.pitch.goal_width / 2
    if is_beyond and is_on_target and 0 < style.dive_lead - seconds / size**0.5 < style.dive_window:
        return Dive(left=aside > 0)
    # Turning or walking forward would take from its sideways speed.
    return 0.0, style.gain * float(aside - mover.skills.steering.lag * side_speed), 0.0
