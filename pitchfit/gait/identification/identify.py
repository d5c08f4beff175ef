"""From logs to a `GaitReport`."""

import statistics
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pitchfit.documents import Provenance
from pitchfit.gait.identification.pendulum import Trials, cross_validate, fit_pendulum
from pitchfit.gait.identification.results import Footstep, Gait, GaitReport, Walk
from pitchfit.gait.identification.settings import GaitSettings
from pitchfit.gait.identification.steps import Steps, Unresolved, find_steps
from pitchfit.gait.identification.stretches import steady_stretches
from pitchfit.gait.identification.tracks import Track, upright_tracks
from pitchfit.logs.log import Log

STORED_FOOTSTEPS = 10
STORED_PATH_POINTS = 50
FINE_INTERVAL = 0.04


def identify_gait(logs: Sequence[Log], settings: GaitSettings | None = None) -> GaitReport:
    """Measure every steady walk in metres and seconds, and fit each team's pendulum.

    With no such walk, `walks` is empty and `advice` says why.

    Args:
        logs: From `read_log`, `read_logs` or `load_tables`.
        settings: The `gait` section of params.yaml, if not its defaults.

    Example:
        >>> identify_gait([read_log("match.log.xz")]).gaits
    """
    settings = settings or GaitSettings()
    walks = []
    resolved: dict[tuple[str, str], list[tuple[Walk, Trials]]] = {}
    for identity, stretch in _stretches(logs, settings):
        walk, trials = _measure(identity, stretch, settings)
        walks.append(walk)
        if trials:
            resolved.setdefault((walk.team, walk.model), []).append((walk, trials))
    gaits = [_pool(resolved[key], settings.folds) for key in sorted(resolved)]
    return GaitReport(
        walks=walks,
        gaits=gaits,
        advice=list(_advice(logs, walks, gaits, settings)),
        provenance=Provenance(
            inputs={log.name: log.sha256 for log in logs}, parameters=settings.model_dump()
        ),
    )


def _stretches(
    logs: Sequence[Log], settings: GaitSettings
) -> Iterator[tuple[dict[str, Any], Track]]:
    for log in logs:
        for (run, robot, model), rows in log.robots.groupby(["run", "robot", "model"]):
            team = rows["team"].iloc[-1]
            identity = {"log": log.name, "run": run, "robot": robot, "team": team, "model": model}
            for track in upright_tracks(rows):
                yield from ((identity, stretch) for stretch in steady_stretches(track, settings))


def _measure(
    identity: dict[str, Any], stretch: Track, settings: GaitSettings
) -> tuple[Walk, Trials | None]:
    # Tapered, because a stretch begins and ends at any point of the torso's sway.
    velocity = stretch.velocity()
    taper = np.hanning(len(velocity) + 2)[1:-1] ** 0.5
    speed_x, speed_y, turn_rate = np.average(velocity, axis=0, weights=taper)
    game_time = np.where(np.isfinite(stretch.game_time), stretch.game_time, stretch.t)
    measured = identity | {
        "game_time_start": game_time[0],
        "game_time_end": game_time[-1],
        "t_start": stretch.t[0],
        "t_end": stretch.t[-1],
        "frame_interval": round(stretch.interval, 6),
        "speed_x": speed_x,
        "speed_y": speed_y,
        "turn_rate": turn_rate,
        "com_height": stretch.com_z.mean(),
        "torso_height": stretch.torso_z.mean(),
    }
    steps = find_steps(stretch, settings.shortest_step)
    if isinstance(steps, Unresolved):
        return Walk(**measured, reason=steps.value), None
    trials = Trials.of(stretch, steps)
    apart = (stretch.feet[:, 0] - stretch.feet[:, 1]) * np.exp(-1j * stretch.yaw)
    walk = Walk(
        **measured,
        **_footprints(stretch, steps),
        period=steps.period,
        s_x=speed_x * steps.period,
        s_y=speed_y * steps.period,
        s_theta=turn_rate * steps.period,
        step_width=apart.imag.mean(),
        foot_lift=steps.foot_lift,
        pendulum=fit_pendulum(trials, measured["com_height"]),
    )
    return walk, trials


def _footprints(stretch: Track, steps: Steps) -> dict[str, Any]:
    changes = steps.changes[: STORED_FOOTSTEPS + 1]
    times = np.linspace(float(changes[0]), float(changes[-1]), STORED_PATH_POINTS)
    x, y = (np.interp(times, stretch.t, part) for part in (stretch.com.real, stretch.com.imag))
    path = x + 1j * y
    heading = np.exp(1j * np.interp(changes[:2], stretch.t, stretch.yaw).mean())
    places = ((steps.places - path[0]) / heading).round(4)
    return {
        "footsteps": [
            Footstep(t=round(t, 4), side="left" if side > 0 else "right", x=at.real, y=at.imag)
            for t, side, at in zip(changes[:-1], steps.sides, places, strict=False)
        ],
        "com_path": [(at.real, at.imag) for at in ((path - path[0]) / heading).round(4)],
    }


def _pool(measured: Sequence[tuple[Walk, Trials]], folds: int) -> Gait:
    walks, trials = zip(*measured, strict=True)
    com_height = statistics.median(walk.com_height for walk in walks)
    return Gait(
        team=walks[0].team,
        model=walks[0].model,
        walks=len(walks),
        period=statistics.median(walk.period for walk in walks),
        com_height=com_height,
        pendulum=fit_pendulum(Trials.joined(trials), com_height),
        held_out=cross_validate(trials, com_height, folds),
    )


def _advice(
    logs: Sequence[Log], walks: Sequence[Walk], gaits: Sequence[Gait], settings: GaitSettings
) -> Iterator[str]:
    if all(log.robots.empty for log in logs):
        yield "No robot is in these logs. For a gait, record one that walks."
        return
    if not walks:
        yield (
            f"No robot walks steadily for {settings.min_duration:g} s. For a gait, record one "
            "that holds each of a few velocities for 8 s."
        )
        return
    if coarse := [walk for walk in walks if walk.reason == Unresolved.COARSE]:
        interval = min(walk.frame_interval for walk in coarse)
        yield (
            f"Frames {interval:.3g} s apart cannot resolve the step period of {len(coarse)} of "
            f"{len(walks)} walks. Record at {min(FINE_INTERVAL, interval / 2):.3g} s or less: "
            "the monitor stream, or the server's log with a shorter interval."
        )
    if any(walk.reason == Unresolved.NO_FEET for walk in walks):
        yield "For the step period, record a monitor log, which holds the feet."
    if any(gait.held_out is None for gait in gaits):
        yield "To score the pendulum on unseen walks, record two or more of each kind of robot."
    shown = {
        "forward": any(walk.speed_x > settings.min_speed for walk in walks),
        "backward": any(
            -walk.speed_x > max(abs(walk.speed_y), settings.min_speed) for walk in walks
        ),
        "sideways": any(
            abs(walk.speed_y) > max(abs(walk.speed_x), settings.min_speed) for walk in walks
        ),
        "turning": any(abs(walk.turn_rate) > settings.min_turn_rate for walk in walks),
    }
    if missing := [kind for kind, seen in shown.items() if not seen]:
        yield f"To cover the whole gait, record 8 s each of these walks: {', '.join(missing)}."
