"""Judging a walk on the real server, through `pitchfit agent`, on seeds that tuning never draws."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from pitchfit.agent.config import AgentConfig
from pitchfit.documents import Document, Record
from pitchfit.evaluation.walk import gallery
from pitchfit.gait.config import TuningRound, Velocity, WalkConfig, WalkFile
from pitchfit.gait.episodes import STAND, Episode, Trace
from pitchfit.platforms.rcsssmj.on_server import share_out, walk_on_server
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.tuning.walk.tasks import Stretch, Task, along, held_in_turn

REACH_SECONDS, HOLD_SECONDS, STOP_SECONDS = 5.0, 24.0, 5.0
"""A sprint is timed from the moment that the robot is put down, so its crouching counts."""
SPRINT = Task(kind="sprint", seconds=REACH_SECONDS + HOLD_SECONDS - 0.8, stop_seconds=STOP_SECONDS)
COMMANDS = Task(kind="commands", seconds=30)
PUSHES = Task(kind="sprint", speed=1.3, seconds=30, push=0.2)


class ValidationSettings(Record):
    """The `validate_walk` section of params.yaml: how many runs of each kind."""

    sprints: int = Field(1, ge=1)
    command_runs: int = Field(1, ge=1)
    tracking_runs: int = Field(1, ge=1)
    """Each holds a forward, backward, sideways and turning command, and then stands."""
    push_runs: int = Field(2, ge=1)
    servers: int = Field(2, ge=1, le=64)
    seed: int = Field(0, ge=0, lt=2**16)


class Held(Record):
    asked: Velocity
    achieved: Velocity


class WalkReport(Document):
    """All that the report shows of a walk."""

    kind: Literal["walk report"] = "walk report"
    walk: WalkConfig
    rounds: tuple[TuningRound, ...]
    metrics: dict[str, float | None]
    held: tuple[Held, ...]
    sprint_speeds: tuple[float, ...]
    """Of the first sprint, over each half second."""
    parallel: tuple[gallery.Path, ...]
    turning: tuple[gallery.Path, ...]
    animation: gallery.Animation


def validate(walk: WalkFile, profile: str, settings: ValidationSettings) -> WalkReport:
    config = walk.walk

    def seeds(kind: int, count: int) -> range:
        first = settings.seed * 2**16 + kind * 2**12
        return range(first, first + count)

    sprints = [SPRINT.episode(config.limits, seed) for seed in seeds(0, settings.sprints)]
    changing = [COMMANDS.episode(config.limits, seed) for seed in seeds(1, settings.command_runs)]
    tracking = [_tracking(config, seed) for seed in seeds(2, settings.tracking_runs)]
    episodes = [*sprints, *changing, *(episode for episode, _ in tracking)]
    with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder:
        exported = Path(folder, "agent.json")
        AgentConfig(profile=profile, walk=config).save(exported)
        shares = share_out(episodes, settings.servers)
        traces = iter(walk_on_server(exported, config.cycle, episodes, shares))
    sprinted, changed = [next(traces) for _ in sprints], [next(traces) for _ in changing]
    tracked = list(traces)
    held = [
        Held(asked=stretch.velocity, achieved=_achieved(trace, stretch))
        for trace, (_, stretches) in zip(tracked, tracking, strict=True)
        for stretch in stretches
        if stretch.end < trace.seconds
    ]
    pushes = [PUSHES.episode(config.limits, seed) for seed in seeds(3, settings.push_runs)]
    metrics = {
        **sprint_metrics(sprinted),
        **tracking_metrics(held),
        **_falls("tracking", tracked),
        **_falls("command", changed),
        **_falls("push", [roll_out(config, episode) for episode in pushes]),
    }
    first = sprinted[0]
    return WalkReport(
        walk=config,
        rounds=walk.rounds,
        metrics={f"walk_{k}": None if v is None else round(v, 4) for k, v in metrics.items()},
        held=tuple(held),
        sprint_speeds=tuple(
            round(first.speed_between(time, time + 0.5), 3)
            for time in np.arange(0, first.seconds - 0.5, 0.5)
        ),
        parallel=gallery.parallel_walks(config),
        turning=gallery.turning_walks(config),
        animation=gallery.animation(config),
    )


def sprint_metrics(traces: Sequence[Trace]) -> dict[str, float | None]:
    """Each speed is that of the worst run; one that fell held no speed."""
    end = REACH_SECONDS + HOLD_SECONDS

    def speeds(start: float, stop: float) -> list[float]:
        return [0.0 if trace.fell else trace.speed_between(start, stop) for trace in traces]

    stopped = [t.speed_between(t.seconds - 1, t.seconds) for t in traces if not t.fell]
    return {
        "top_speed": min(speeds(REACH_SECONDS, end)),
        "speed_by_5_s": min(speeds(REACH_SECONDS - 1, REACH_SECONDS)),
        "speed_after_stop": max(stopped, default=None),
        **_falls("sprint", traces),
    }


def tracking_metrics(held: Sequence[Held]) -> dict[str, float | None]:
    """The largest error in each direction, as a share of what was asked."""
    directions = {"forward": (0, [1]), "backward": (0, [-1])}
    directions |= {"sideways": (1, [1, -1]), "turn": (2, [1, -1])}
    errors = {
        f"{name}_error": max(
            (
                abs(each.achieved[axis] / each.asked[axis] - 1)
                for each in held
                if np.sign(each.asked[axis]) in signs
            ),
            default=None,
        )
        for name, (axis, signs) in directions.items()
    }
    known = [error for error in errors.values() if error is not None]
    standing = [float(np.hypot(*each.achieved[:2])) for each in held if each.asked == STAND]
    return errors | {
        "tracking_error": max(known) if len(known) == len(errors) else None,
        "standing_speed": max(standing, default=None),
    }


def _falls(name: str, traces: Sequence[Trace]) -> dict[str, float | None]:
    falls = sum(trace.fell for trace in traces)
    return {f"{name}_runs": len(traces), f"{name}_falls": falls}


def _tracking(config: WalkConfig, seed: int) -> tuple[Episode, list[Stretch]]:
    """Commands from 30 to 100 % of each limit, so as to fall between those that made the map."""
    random, limits = np.random.default_rng(seed), config.limits
    shares, signs = random.uniform(0.3, 1, 4).tolist(), random.choice([-1, 1], 2).tolist()
    velocities = [
        along(1, shares[0] * signs[0] * limits.sideways),
        along(0, -shares[1] * limits.backward),
        along(2, shares[2] * signs[1] * limits.turn),
        along(0, shares[3] * limits.forward),
        STAND,
    ]
    start = (random.uniform(-40, -10), 25.0, random.uniform(-np.pi, np.pi))
    return held_in_turn(config, velocities, hold_seconds=3.0, settle_seconds=1.5, start=start)


def _achieved(trace: Trace, stretch: Stretch) -> Velocity:
    """A tapered mean, since a plain one depends on where in its sway the robot starts and ends."""
    rows = trace.velocities[round(stretch.start / trace.cycle) : round(stretch.end / trace.cycle)]
    forward, side, turn = np.average(rows, axis=0, weights=np.hanning(len(rows))).round(4).tolist()
    return forward, side, turn
