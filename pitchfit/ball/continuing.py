"""Continuing many tracks at once, as `Ball.from_frames` does one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball import motion
from pitchfit.ball.config import BallConfig
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import FOREVER, ORIENTATION, POSITION, VELOCITY, Array, Z
from pitchfit.ball.window import Frames, best_windows

_LONGEST_INTERVAL, _FASTEST_BALL = 2.0, 100.0
UNFAMILIAR = "it is faster, slower or higher than any fitted ball, so its radius is widened"


@dataclass(frozen=True)
class Continued:
    places: Array
    """[track, horizon, axis]"""
    radii: Array
    """[track, horizon]. NaN where the config has none, or the track is implausible."""
    remarks: list[str]
    """For each track, what the user should know, or nothing."""


def continue_tracks(config: BallConfig, tracks: Sequence[Array], horizons: Array) -> Continued:
    """Each track has two or more rows of t, x, y, z and a quaternion, which may be NaN."""
    floor, setup = np.array([0.0, 0.0, config.floor]), config.setup
    frames = [
        Frames(
            rows[:, 0], rows[:, 1:4] - floor, rows[:, 4:] if rows[-1, 4] == rows[-1, 4] else None
        )
        for rows in tracks
    ]
    states, ages, errors, turning = map(np.array, zip(*best_windows(config, frames), strict=True))
    order = np.argsort(horizons)
    times = np.minimum(ages[:, None] + np.r_[0.0, horizons[order]], FOREVER)
    path = trace(config.physics, config.packed, states, times)
    now, places = path[:, 0].copy(), path[:, 1:, POSITION][:, np.argsort(order)]
    now[~turning, ORIENTATION] = 0.0  # an inferred one earns no narrower radius
    travel = np.linalg.norm(places - now[:, None, POSITION], axis=2)
    radii = np.array(
        [
            [
                motion.radius_of(setup, state, error, *pair)
                for pair in zip(horizons, ways, strict=True)
            ]
            for state, error, ways in zip(now, errors, travel, strict=True)
        ]
    )
    faults = [_fault(config, *each) for each in zip(frames, now, strict=True)]
    radii[(radii < 0) | np.array(faults, bool)[:, None]] = np.nan
    remarks = [
        fault or UNFAMILIAR * (motion.unfamiliarity(setup, state) > 0)
        for fault, state in zip(faults, now, strict=True)
    ]
    return Continued(places + floor, radii, remarks)


def _fault(config: BallConfig, track: Frames, now: Array) -> str:
    if (interval := (track.t[-1] - track.t[0]) / (len(track.t) - 1)) > _LONGEST_INTERVAL:
        return (
            f"its frames are {interval:g} s apart, so its times are probably in ms, or count frames"
        )
    if now[VELOCITY] @ now[VELOCITY] > _FASTEST_BALL**2:
        return f"it moves at over {_FASTEST_BALL:g} m/s, so its positions are probably in cm or mm"
    # A fast ball sinks deep into a soft ground, but only for a frame or two.
    if track.positions[-3:, Z].max() < 0.3 * config.rest_height - 5 * config.noise:
        return "it lies under the fitted floor, so z is probably not up, or has another zero"
    return ""
