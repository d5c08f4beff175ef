"""The map from commanded to achieved velocity, measured on the real server."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import AxisMap, Limits, VelocityMap, WalkConfig, optional
from pitchfit.platforms import platform_of
from pitchfit.platforms.record import Where
from pitchfit.tuning.walk.tasks import along, held_in_turn

ATTEMPTS = 3
AXES = ("forward", "sideways", "turn")
SETTLE_SECONDS = 1.5


class CalibrationSettings(Record):
    """The `calibrate_walk` section of params.yaml. Commands are shares of the gait's limits."""

    forward: tuple[float, ...] = Field((0.15, 0.5, 1.0), min_length=1)
    backward: tuple[float, ...] = (1.0,)
    sideways: tuple[float, ...] = (0.4, 1.0, -0.4, -1.0)
    turn: tuple[float, ...] = (1.0, -1.0)
    hold_seconds: float = Field(3.0, ge=2.5, le=60)
    curves: bool = optional(False)
    """Whether to measure how far the path trails the heading, and add that to `curve_lead`."""


@dataclass(frozen=True)
class Point:
    axis: int
    commanded: float
    achieved: float


def calibrate(
    config: WalkConfig, settings: CalibrationSettings, where: Where = "private"
) -> WalkConfig:
    """`config`, with the map that was measured, and no higher a top speed than it achieved."""
    config = config.model_copy(update={"velocity_map": VelocityMap()})
    limits, points = config.limits, []
    waiting = [along(0, share * limits.forward) for share in settings.forward]
    waiting += [along(0, -share * limits.backward) for share in settings.backward]
    waiting += [along(1, share * limits.sideways) for share in settings.sideways]
    waiting += [along(2, share * limits.turn) for share in settings.turn]
    # Each sets off from rest: a fall would hide the later ones, and a reversal overshoots.
    for attempt in range(ATTEMPTS):
        start = (-40.0, 20.0, 0.3 - 0.1 * attempt)
        runs = [
            held_in_turn(config, [limits.clamp(each)], settings.hold_seconds, SETTLE_SECONDS, start)
            for each in waiting
        ]
        traces = platform_of(config).walk(config, [episode for episode, _ in runs], where, 2)
        waiting = []
        for trace, (_, (stretch,)) in zip(traces, runs, strict=True):
            if trace.fell:
                waiting.append(stretch.velocity)
            else:
                axis, achieved = stretch.axis, trace.steady_velocity(stretch.start, stretch.end)
                points.append(Point(axis, stretch.velocity[axis], round(achieved[axis], 3)))
        if not waiting:
            break
    config = with_map(config, points)
    if not settings.curves:
        return config
    lag, leads = _lag(config, where), config.schedule.column("curve_lead")
    return config.with_columns(curve_lead=tuple(round(lead + lag, 4) for lead in leads))


def _lag(config: WalkConfig, where: Where) -> float:
    """From curves to both sides, forward and backward."""
    limits = config.limits
    speeds, turn = (limits.agile_speed, -limits.backward), 0.7 * limits.turn
    curves = [(speed, 0.0, side * turn) for speed in speeds for side in (1, -1)]
    episode, stretches = held_in_turn(config, curves, hold_seconds=1.0)
    (trace,) = platform_of(config).walk(config, [episode], where)
    made = [trace.mean_velocity(x.start, x.end) for x in stretches if x.end < trace.seconds]
    return round(-float(np.mean([y / (x * z) for x, y, z in made])), 3) if made else 0.0


def with_map(config: WalkConfig, points: Sequence[Point]) -> WalkConfig:
    maps = {
        name: _axis_map([point for point in points if point.axis == axis])
        for axis, name in enumerate(AXES)
    }
    if maps["forward"] is None or maps["forward"].achieved[-1] <= 0:
        raise PitchfitError(
            "the gait held no forward speed on the server; tune it further with `pitchfit tune`"
        )
    top = min(config.limits.forward, maps["forward"].achieved[-1])
    limits = Limits(**config.limits.model_dump() | {"forward": top})
    velocity_map = VelocityMap(**{name: found for name, found in maps.items() if found})
    return config.model_copy(update={"limits": limits, "velocity_map": velocity_map})


def _axis_map(points: Sequence[Point]) -> AxisMap | None:
    """Outward from zero, keep the commands that achieved more than the one before."""
    kept = [(0.0, 0.0)]
    for sign in (1, -1):
        last = (0.0, 0.0)
        for point in sorted(points, key=lambda point: sign * point.commanded):
            if sign * (point.commanded - last[0]) > 0 and sign * (point.achieved - last[1]) > 0:
                last = (point.commanded, point.achieved)
                kept.append(last)
    commanded, achieved = zip(*sorted(kept), strict=True)
    return AxisMap(commanded=commanded, achieved=achieved) if len(kept) > 1 else None
