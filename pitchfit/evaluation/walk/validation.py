"""Judging a walk on the real server, by its own senses, on seeds that tuning never draws."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from pitchfit.documents import Document, Record
from pitchfit.evaluation.walk import gallery
from pitchfit.gait.config import TuningRound, Velocity, WalkConfig, WalkFile, optional
from pitchfit.gait.episodes import STAND, Episode, Trace
from pitchfit.platforms import platform_of
from pitchfit.platforms.record import Where
from pitchfit.tuning.walk.tasks import Stretch, Task, along, held_in_turn

REACH_SECONDS, HOLD_SECONDS, STOP_SECONDS = 5.0, 24.0, 5.0
"""A sprint is timed from the moment that the robot is put down, so its crouching counts."""
SPRINT = Task(kind="sprint", seconds=REACH_SECONDS + HOLD_SECONDS - 0.8, stop_seconds=STOP_SECONDS)
COMMANDS = Task(kind="commands", seconds=30)
PUSHES = Task(kind="sprint", speed=1.3, seconds=30, push=0.2)
JUDGED_SECONDS = 0.8
"""The end of each changing command, over which its velocity is measured."""
STILL_SPEED, STILL_SECONDS = 0.05, 0.4
"""A robot stands once it moves no faster than this, taken over so long (m/s, s)."""
_MOST_RUNS = 2**12


class ValidationSettings(Record):
    """The `validate_walk` section of params.yaml: how many runs of each kind."""

    sprints: int = Field(1, ge=1, le=_MOST_RUNS)
    command_runs: int = Field(1, ge=1, le=_MOST_RUNS)
    tracking_runs: int = Field(1, ge=1, le=_MOST_RUNS)
    """Each holds a forward, backward, sideways and turning command, and then stands."""
    push_runs: int = Field(2, ge=1, le=_MOST_RUNS)
    servers: int = Field(2, ge=1, le=64)
    seed: int = Field(0, ge=0, lt=2**16)
    missed: float = optional(0.0, ge=0, lt=1)
    """The share of the actions that miss their cycle."""
    limit_runs: int = optional(0, ge=0, le=_MOST_RUNS)
    """Each holds the limits backward, sideways and turning, to both sides."""


class Held(Record):
    asked: Velocity
    achieved: Velocity


class CommandRun(Record):
    asked: tuple[Velocity, ...]
    achieved: tuple[Velocity, ...]
    fell: bool


class WalkReport(Document):
    """All that the report shows of a walk."""

    kind: Literal["walk report"] = "walk report"
    walk: WalkConfig
    rounds: tuple[TuningRound, ...]
    metrics: dict[str, float | None]
    held: tuple[Held, ...]
    sprint_speeds: tuple[float, ...]
    """Of the first sprint, over each half second."""
    sprints: tuple[float | None, ...] = ()
    """The speed of each over 24 s; null for one that fell."""
    command_runs: tuple[CommandRun, ...] = ()
    parallel: tuple[gallery.Path, ...] = ()
    turning: tuple[gallery.Path, ...] = ()
    animation: gallery.Animation | None = None
    """These three, and pushes, need a server whose model runs in process."""


def validate(
    walk: WalkFile, profile: str, settings: ValidationSettings, where: Where = "private"
) -> WalkReport:
    """Sprints, changing commands, held commands and pushes. `profile` does not matter."""
    config, platform = walk.walk, platform_of(walk.walk)
    limits, reach = config.limits, platform.run_up_seconds

    def seeds(kind: int, count: int) -> range:
        first = settings.seed * 2**16 + kind * _MOST_RUNS
        return range(first, first + count)

    sprint = SPRINT.model_copy(update={"seconds": SPRINT.seconds + reach - REACH_SECONDS})
    sprints = [sprint.episode(limits, seed) for seed in seeds(0, settings.sprints)]
    changing = [COMMANDS.episode(limits, seed) for seed in seeds(1, settings.command_runs)]
    tracking = [_tracking(config, seed) for seed in seeds(2, settings.tracking_runs)]
    at_limits = [run for seed in seeds(4, settings.limit_runs) for run in _at_limits(config, seed)]

    def walked(episodes: Sequence[Episode], where: Where) -> Iterator[Trace]:
        late = [each.model_copy(update={"missed": settings.missed}) for each in episodes]
        return iter(platform.walk(config, late, where, settings.servers))

    traces = walked([*sprints, *changing, *(each for each, _ in tracking + at_limits)], where)
    sprinted, changed, tracked, limited = (
        [next(traces) for _ in runs] for runs in (sprints, changing, tracking, at_limits)
    )
    held = _held(tracked, tracking)
    metrics = sprint_metrics(sprinted, reach) | tracking_metrics(held)
    if limited:
        metrics |= _limit_metrics(_held(limited, at_limits)) | _falls("limit", limited)
    metrics |= _falls("tracking", tracked) | _falls("command", changed)
    drawn = {}
    if platform.has_model:
        pushes = [PUSHES.episode(limits, seed) for seed in seeds(3, settings.push_runs)]
        metrics |= _falls("push", [*walked(pushes, "in process")])
        drawn = gallery.drawn(config)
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
        sprints=tuple(
            None if trace.fell else round(trace.speed_between(reach, reach + HOLD_SECONDS), 4)
            for trace in sprinted
        ),
        command_runs=tuple(map(judge_commands, changing, changed)),
        **drawn,
    )


def sprint_metrics(
    traces: Sequence[Trace], reach: float = REACH_SECONDS
) -> dict[str, float | None]:
    """Each speed is that of the worst run; one that fell held no speed."""

    def speeds(start: float, stop: float) -> list[float]:
        return [0.0 if trace.fell else trace.speed_between(start, stop) for trace in traces]

    stopped = [t.speed_between(t.seconds - 1, t.seconds) for t in traces if not t.fell]
    return {
        "top_speed": min(speeds(reach, reach + HOLD_SECONDS)),
        "speed_by_5_s": min(speeds(REACH_SECONDS - 1, REACH_SECONDS)),
        "speed_after_stop": max(stopped, default=None),
        "stop_seconds": max((stop_seconds(t) for t in traces if not t.fell), default=None),
        **_falls("sprint", traces),
    }


def stop_seconds(sprint: Trace) -> float:
    """From the command to stand until it stays still: all of `STOP_SECONDS` if it never does."""
    window, after = round(STILL_SECONDS / sprint.cycle), round(STOP_SECONDS / sprint.cycle)
    places = sprint.poses[-after:, :2]
    moving = (
        np.linalg.norm(places[window:] - places[:-window], axis=1) > STILL_SPEED * STILL_SECONDS
    )
    return (
        STOP_SECONDS
        if moving[-1]
        else float(np.flatnonzero(moving).max(initial=-1) + 1) * sprint.cycle
    )


def _held(traces: Sequence[Trace], runs: Sequence[tuple[Episode, list[Stretch]]]) -> list[Held]:
    return [
        Held(asked=stretch.velocity, achieved=trace.steady_velocity(stretch.start, stretch.end))
        for trace, (_, stretches) in zip(traces, runs, strict=True)
        for stretch in stretches
        if stretch.end < trace.seconds
    ]


def _limit_metrics(held: Sequence[Held]) -> dict[str, float | None]:
    """The least that any run achieved."""
    return {
        f"{name}_speed": min((abs(x.achieved[axis]) for x in held if x.asked[axis]), default=None)
        for axis, name in enumerate(("backward", "sideways", "turn"))
    }


def judge_commands(episode: Episode, trace: Trace) -> CommandRun:
    """Each command that it stayed up for, against its velocity just before the next."""
    ends = {time + COMMANDS.interval - 2 * trace.cycle: asked for time, asked in episode.commands}
    upright = [end for end in ends if end < trace.seconds - trace.cycle / 2]
    return CommandRun(
        asked=tuple(np.round(ends[end], 3).tolist() for end in upright),
        achieved=tuple(trace.steady_velocity(end - JUDGED_SECONDS, end) for end in upright),
        fell=trace.fell,
    )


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
    return _holding(config, velocities, start, seed)


def _at_limits(config: WalkConfig, seed: int) -> list[tuple[Episode, list[Stretch]]]:
    limits, start = config.limits, (-25.0, 25.0, np.random.default_rng(seed).uniform(-np.pi, np.pi))
    backward, sideways, turn = along(0, -limits.backward), limits.sideways, limits.turn
    runs = [backward, along(1, sideways), along(2, turn)], [along(1, -sideways), along(2, -turn)]
    return [_holding(config, velocities, start, seed) for velocities in runs]


def _holding(
    config: WalkConfig, velocities: Sequence[Velocity], start: tuple[float, float, float], seed: int
) -> tuple[Episode, list[Stretch]]:
    episode, stretches = held_in_turn(config, velocities, 3.0, settle_seconds=1.5, start=start)
    return episode.model_copy(update={"seed": seed}), stretches
