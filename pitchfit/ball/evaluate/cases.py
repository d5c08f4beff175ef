"""Prediction cases: a few frames of an episode, and where its ball really was later on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.episodes.episode import REST, Episode
from pitchfit.ball.estimation import Rows, Windows
from pitchfit.ball.state import FOREVER, Array

_SLOW = 0.3
"""No case starts once the ball is slower than this, in m/s: it would flatter every model."""
Pick = tuple[int, Episode, Rows]
"""An episode's number, the episode, and some of its frames."""


@dataclass(frozen=True)
class Cases:
    windows: Windows
    episode: NDArray[np.intp]
    times: Array
    """[case, horizon], from the window's first frame. Past an episode's end, the end stands in."""
    targets: Array
    reached: NDArray[np.bool_]
    """Whether the log shows the ball at that horizon; for an endless one, at rest."""

    @classmethod
    def following(cls, windows: Windows, episode: NDArray[np.intp]) -> "Cases":
        """Cases whose targets are their own frames."""
        return cls(windows, episode, windows.times, windows.positions, windows.times >= 0)

    def __len__(self) -> int:
        return len(self.episode)

    def __getitem__(self, rows: Rows) -> "Cases":
        return Cases(
            self.windows[rows],
            self.episode[rows],
            self.times[rows],
            self.targets[rows],
            self.reached[rows],
        )

    def at_most(self, count: int) -> "Cases":
        if len(self) <= count:
            return self
        return self[np.unique(np.linspace(0, len(self) - 1, count).round().astype(np.intp))]


@dataclass(frozen=True)
class Framing:
    """How the episodes of one fit are cut into cases."""

    frames: int
    floor: float
    rotation: bool


def cases_of(
    episodes: Sequence[Episode], framing: Framing, horizons: Sequence[float], starts: int
) -> Cases:
    """Up to `starts` cases an episode, spread evenly from its first frame on."""
    picks = [
        (n, episode, slice(start, start + framing.frames))
        for n, episode in enumerate(episodes)
        for start in _starts(episode, framing.frames, starts)
    ]
    later = [_later(episode, part, np.asarray(horizons)) for _, episode, part in picks]
    times, targets, reached = (np.array(column) for column in zip(*later, strict=True))
    numbers, targets = np.array([n for n, _, _ in picks]), targets - (0.0, 0.0, framing.floor)
    return Cases(windows_of(picks, framing), numbers, times, targets, reached)


def windows_of(picks: Sequence[Pick], framing: Framing) -> Windows:
    return Windows(
        np.array([e.t[part] - e.t[part][0] for _, e, part in picks]),
        np.array([e.positions[part] for _, e, part in picks]) - (0.0, 0.0, framing.floor),
        np.array([e.orientations[part] for _, e, part in picks if e.orientations is not None])
        if framing.rotation
        else None,
    )


def _starts(episode: Episode, frames: int, count: int) -> NDArray[np.intp]:
    lag = frames - 1
    moves = np.linalg.norm(episode.positions[lag:] - episode.positions[:-lag], axis=1)
    speeds = moves / (episode.t[lag:] - episode.t[:-lag])
    last = np.flatnonzero(speeds >= min(_SLOW, 0.5 * speeds.max()))[-1]
    last = min(last, (len(episode.t) - frames) * 3 // 4)
    return np.unique((np.arange(count) * (last + 1)) // count)


def _later(episode: Episode, window: slice, horizons: Array) -> tuple[Array, Array, NDArray]:
    t = episode.t
    wanted = t[window.stop - 1] + horizons
    after = np.searchsorted(t, wanted).clip(window.stop, len(t) - 1)
    nearer = (after > window.stop) & (wanted - t[after - 1] < t[after] - wanted)
    frames = after - nearer
    times, targets = t[frames] - t[window.start], episode.positions[frames]
    beyond = wanted > t[-1] + 0.1
    if episode.rest is not None:
        times[beyond] = np.minimum(wanted[beyond] - t[window.start], FOREVER)
        targets[beyond] = episode.rest
    return (
        times,
        targets,
        np.where(beyond, episode.stretch.ends == REST, abs(t[frames] - wanted) < 0.2),
    )
