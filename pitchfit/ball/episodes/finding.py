"""Find the stretches of a log in which the ball moves freely."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.episodes.cuts import find_cuts
from pitchfit.ball.episodes.episode import REST, Episode, Stretch
from pitchfit.ball.episodes.phases import find_phases, resting_height, runs_of
from pitchfit.ball.episodes.track import Track, track_of
from pitchfit.ball.noise import noise_of
from pitchfit.ball.settings import BallSettings
from pitchfit.ball.state import Array
from pitchfit.logs.log import Log

_REST_SECONDS = 0.8
_CREEP = 0.01
"""A ball that ends slower than this, in m/s, counts as having come to rest."""
_CLEAN = 1e-3


@dataclass(frozen=True)
class Found:
    episodes: list[Episode]
    dropped: list[Stretch]


def find_episodes(log: Log, settings: BallSettings) -> Found:
    tracks = {int(str(run)): track_of(rows) for run, rows in log.ball.groupby("run")}
    tracks = {run: track for run, track in tracks.items() if len(track.t) >= 3}
    found = Found([], [])
    if not tracks:
        return found
    each = [noise_of(track.t[track.seen], track.positions[track.seen]) for track in tracks.values()]
    noise = np.median(each, axis=0)
    # Bounces at a low frame rate look like vertical noise.
    if any(np.ptp(track.positions[:, :2], axis=0).any() for track in tracks.values()):
        noise[2] = min(noise[2], 3 * noise[:2].max())
    ground = resting_height(
        [(track.t, track.positions[:, 2]) for track in tracks.values()], noise[2]
    )
    for run, track in tracks.items():
        robots = log.robots[log.robots["run"] == run]
        causes = find_cuts(track, robots, noise, ground, settings.robot_reach)
        edged = np.r_[["start of the log"], causes, ["end of the log"]]
        for part in runs_of(causes == ""):
            frames, rest = _moving_frames(track, part, noise)
            t, positions = track.t[frames], track.positions[frames]
            travel = _travel(positions, noise)
            if travel < 0.02 + 10 * noise.max():
                continue
            stretch = Stretch(
                log=log.name,
                run=run,
                t=float(t[0]),
                game_time=float(track.game_time[frames[0]]) if _timed(track) else None,
                duration=float(t[-1] - t[0]),
                travel=travel,
                begins=edged[part.start],
                ends=REST if rest is not None or _creeps(t, positions) else edged[part.stop + 1],
            )
            flights, rolls = find_phases(t, positions[:, 2], ground, noise[2])
            episode = Episode(
                stretch,
                t,
                positions,
                None if track.orientations is None else track.orientations[frames],
                rest,
                tuple(flights),
                tuple(rolls),
                noise,
                ground,
                log.ball_radius,
            )
            if reason := _reason_to_drop(episode, settings):
                found.dropped.append(stretch.model_copy(update={"dropped": reason}))
            else:
                found.episodes.append(episode)
    return found


def _timed(track: Track) -> bool:
    return bool(np.isfinite(track.game_time).all())


def _moving_frames(track: Track, part: slice, noise: Array) -> tuple[NDArray, Array | None]:
    """The logged frames of `part` until the ball stops, and where it does, if it is seen to."""
    t, positions = track.t[part], track.positions[part]
    noisy = noise.max() > _CLEAN
    final = np.median(positions[t >= t[-1] - _REST_SECONDS], axis=0) if noisy else positions[-1]
    away = (np.abs(positions - final) > [0.0005, 0.0005, 0.0025] + 4 * noise).any(axis=1)
    # Noise throws a few frames of a long rest out.
    strays = np.cumsum(away[::-1])[::-1] / np.arange(len(t), 0, -1)
    settled = np.flatnonzero(~away & (strays <= (0.1 if noisy else 0.0)))
    rests = len(settled) > 0 and t[-1] - t[settled[0]] >= _REST_SECONDS
    frames = np.arange(part.start, part.start + settled[0] + 1 if rests else part.stop)
    return frames[track.seen[frames]], final if rests else None


def _creeps(t: Array, positions: Array) -> bool:
    recent = int(np.searchsorted(t, t[-1] - 0.4, side="right")) - 1
    moved = np.linalg.norm(np.ptp(positions[max(recent, 0) :], axis=0))
    return bool(recent >= 0 and moved < _CREEP * (t[-1] - t[recent]))


def _travel(positions: Array, noise: Array) -> float:
    if len(positions) < 2:
        return 0.0
    if noise.max() > _CLEAN:  # noise would add up along the path
        return float(np.linalg.norm(np.ptp(positions, axis=0)))
    return float(np.linalg.norm(np.diff(positions, axis=0), axis=1).sum())


def _reason_to_drop(episode: Episode, settings: BallSettings) -> str | None:
    if len(episode.t) < settings.min_frames:
        return f"under {settings.min_frames} frames"
    if episode.stretch.travel < settings.min_travel:
        return f"moves under {settings.min_travel:g} m"
    third = max(len(episode.t) // 3, 1)
    early, late = (
        np.linalg.norm(episode.positions[b, :2] - episode.positions[a, :2])
        / (episode.t[b] - episode.t[a])
        for a, b in ((0, third), (-1 - third, -1))
    )
    if not episode.flights and late > early + 0.01:
        return "gains speed, so something drives it"
    return None
