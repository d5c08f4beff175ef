"""Raising each of a gait's limits for as long as the robot stays up at it, and reaches it."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.tuning.policy import Experience
from pitchfit.tuning.walk.envelope import limited, with_rates
from pitchfit.tuning.walk.practice import felt_in

Limit = Literal["forward", "backward", "sideways", "turn", "acceleration", "braking"]
_RATES = ("acceleration", "braking")
_AXES = {"forward": 0, "backward": 0, "sideways": 1, "turn": 2}
PACE = 0.01
"""The most that a limit rises in a generation, as a share of it."""
STEEPEST_DROP = 4
"""In paces. Falls are rare, so each must undo several generations' rise."""
SETTLING = 250
"""After so many generations the pace is halved, and so are the falls that are borne."""
NEAR, SHORTFALL = 0.9, 0.1
"""A command is at a limit from this share of it, and is reached if it misses by less than this."""
HEADING_SHORTFALL = 0.15
"""A turn is reached while the heading trails by less than this (rad)."""
BLAME_SECONDS = 0.8
"""A fall counts against the limits that it was at, this long before."""


def value_of(config: WalkConfig, limit: Limit) -> float:
    return max(config.schedule.column(limit)) if limit in _RATES else getattr(config.limits, limit)


def with_limits(config: WalkConfig, values: Mapping[Limit, float]) -> WalkConfig:
    shares = {name: x / value_of(config, name) for name, x in values.items() if name in _RATES}
    limits = {str(name): x for name, x in values.items() if name not in _RATES}
    return limited(with_rates(config, **shares), **limits)


def growth(
    config: WalkConfig, limit: Limit, episodes: Sequence[Experience], falls: float, generation: int
) -> float:
    """The factor for a limit, if at first `falls` in a minute at it are to be borne."""
    cycles, fallen, missed = 0, 0.0, 0.0
    blamed, value = round(BLAME_SECONDS / config.cycle), value_of(config, limit)
    for episode in episodes:
        felt = felt_in(episode.inputs)
        if limit in _RATES:
            gaining = felt["coming"][:, 0] * felt["command"][:, 0]
            at_limit = (gaining if limit == "acceleration" else -gaining) > 0.05
        else:
            command = felt["command"][:, _AXES[limit]]
            sign = {"forward": 1, "backward": -1}.get(limit, np.sign(command))
            at_limit = sign * command >= NEAR * value
            allowed = HEADING_SHORTFALL if limit == "turn" else SHORTFALL * max(value, 1.0)
            missed += (sign * felt["missed"][:, _AXES[limit]])[at_limit].sum() / allowed
        cycles += at_limit.sum()
        fallen += episode.failed * at_limit[-blamed:].mean()
    if not cycles:
        return 1.0
    daring = 1 / (1 + generation / SETTLING)
    room = 1 - fallen / (daring * falls * cycles * config.cycle / 60)
    # A limit that is not reached yet waits. Only falls lower it.
    return float(1 + daring * PACE * np.clip(room, -STEEPEST_DROP, float(missed < cycles)))
