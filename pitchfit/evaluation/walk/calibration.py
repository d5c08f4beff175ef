"""The map from commanded to achieved velocity: walk, ingest the server's log, and identify it."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import AxisMap, Limits, VelocityMap, WalkConfig, WalkFile
from pitchfit.gait.identification import GaitSettings, Walk, identify_gait
from pitchfit.logs import read_log
from pitchfit.platforms.rcsssmj.on_server import walk_on_server
from pitchfit.tuning.walk.tasks import Stretch, along, held_in_turn

AXES = ("forward", "sideways", "turn")
SETTLE_SECONDS = 1.5


class CalibrationSettings(Record):
    """The `calibrate_walk` section of params.yaml. Commands are shares of the gait's limits."""

    forward: tuple[float, ...] = Field((0.15, 0.5, 1.0), min_length=1)
    backward: tuple[float, ...] = (1.0,)
    sideways: tuple[float, ...] = (0.4, 1.0, -0.4, -1.0)
    turn: tuple[float, ...] = (1.0, -1.0)
    hold_seconds: float = Field(3.0, ge=2.5, le=60)


@dataclass(frozen=True)
class Point:
    axis: int
    commanded: float
    achieved: float


def calibrate(config: WalkConfig, settings: CalibrationSettings) -> WalkConfig:
    """`config`, with the map that was measured, and no higher a top speed than it achieved."""
    config = config.model_copy(update={"velocity_map": VelocityMap()})
    limits = config.limits
    forward = [along(0, share * limits.forward) for share in sorted(settings.forward)]
    others = [along(0, -share * limits.backward) for share in settings.backward]
    others += [along(1, share * limits.sideways) for share in settings.sideways]
    others += [along(2, share * limits.turn) for share in settings.turn]
    # The others each set off from rest: after a reversal the gait overshoots for seconds.
    programmes = [
        held_in_turn(config, list(map(limits.clamp, each)), settings.hold_seconds, SETTLE_SECONDS)
        for each in (forward, *([velocity] for velocity in others))
    ]
    shares = [share for share in (range(1), range(1, len(programmes))) if share]
    points = []
    with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder:
        path = Path(folder, "walk.json")
        WalkFile(walk=config).save(path)
        logs = [Path(folder, f"{number}.log") for number in range(len(shares))]
        episodes = [episode for episode, _ in programmes]
        traces = walk_on_server(path, config.cycle, episodes, shares, logs)
        for log, share in zip(logs, shares, strict=True):
            walks = identify_gait([read_log(log)], GaitSettings(min_duration=1.2)).walks
            for index in share:
                trace, (_, stretches) = traces[index], programmes[index]
                upright = [each for each in stretches if each.end <= trace.seconds + config.cycle]
                points += match(upright, walks, trace.started)
    return with_map(config, points)


def match(stretches: Sequence[Stretch], walks: Sequence[Walk], started: float) -> list[Point]:
    """Pair each command with the identified walk that filled most of its time."""
    points = []
    for stretch in stretches:
        start, end = started + stretch.start, started + stretch.end
        overlaps = [min(end, walk.t_end) - max(start, walk.t_start) for walk in walks]
        if max(overlaps, default=0) > (end - start) / 3:
            walk = walks[overlaps.index(max(overlaps))]
            achieved = (walk.speed_x, walk.speed_y, walk.turn_rate)[stretch.axis]
            points.append(Point(stretch.axis, stretch.velocity[stretch.axis], round(achieved, 3)))
    return points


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
