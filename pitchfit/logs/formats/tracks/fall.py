"""Finding the free fall in a table's tracks, which shows both its up and its unit."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pitchfit.logs.formats.tracks.names import AXES

Track = tuple[np.ndarray, np.ndarray]
"""Times, and a row of x, y and z for each."""
_SPANS = (0.04, 0.08, 0.16)
_ARC_SPANS = (0.3, 0.45)
_MOST_ARCS = 2000


@dataclass(frozen=True)
class Fall:
    up: str
    acceleration: float
    """In the table's units a second squared."""


def motion(track: Track, span: float) -> tuple[np.ndarray, np.ndarray, int]:
    """Velocity and acceleration over about `span` seconds either side, and that many rows."""
    t, place = track
    k = min(_rows_in(t, span), len(t))
    velocity = (place[k:] - place[:-k]) / (t[k:] - t[:-k])[:, None]
    middle = (t[k:] + t[:-k]) / 2
    acceleration = (velocity[k:] - velocity[:-k]) / (middle[k:] - middle[:-k])[:, None]
    return (velocity[k:] + velocity[:-k]) / 2, acceleration, k


def find_fall(tracks: list[Track]) -> Fall | None:
    """The direction in which the ball gains speed steadily, as a free ball does only downward."""
    for gains, spans in ((_steady_gains, _SPANS), (_arc_gains, _ARC_SPANS)):
        best, most = None, 0
        for span in spans:
            found = np.concatenate([gains(track, span) for track in tracks])
            by_up = {}
            for axis, values in zip(AXES, found.T, strict=True):
                by_up[axis], by_up[f"-{axis}"] = -values[values < 0], values[values > 0]
            first, second = sorted(by_up, key=lambda up: -len(by_up[up]))[:2]
            count = len(by_up[first])
            if count > max(most, 2, 0.005 * len(found), 2 * len(by_up[second])):
                fall = Fall(first, float(np.median(by_up[first])))
                if _is_always_there(fall, tracks):
                    best, most = fall, count
        if best:
            return best
    return None


def _is_always_there(fall: Fall, tracks: list[Track]) -> bool:
    """Gravity acts whenever the ball moves along its axis, and a foot only for a moment."""
    axis, sign = AXES.index(fall.up[-1]), -1 if fall.up[0] == "-" else 1
    for span in _SPANS:
        motions = [motion(track, span) for track in tracks]
        speed = np.concatenate([speeds[:, axis] for speeds, *_ in motions])
        change = np.concatenate([each[1][:, axis] for each in motions])
        if not len(speed):
            continue
        moving = np.abs(speed) > 0.3 * np.quantile(np.abs(speed), 0.98)
        if np.any(moving) and np.median(-sign * change[moving]) > 0.4 * fall.acceleration:
            return True
    return False


def _rows_in(t: np.ndarray, span: float) -> int:
    return max(1, round(span / np.median(np.diff(t)))) if len(t) > 1 else 1


def _steady_gains(track: Track, span: float) -> np.ndarray:
    """For each row in motion, its acceleration where that is steady and adds speed, or else 0."""
    velocity, acceleration, k = motion(track, span)
    now, speed = acceleration[k:-k], velocity[k:-k]
    spread = np.maximum(abs(acceleration[: -2 * k] - now), abs(acceleration[2 * k :] - now))
    gaining = (spread < 0.2 * abs(now)) & (now * speed > 0) & (abs(now) > 0.5)
    return (now * gaining)[speed.any(axis=1)]


def _arc_gains(track: Track, span: float) -> np.ndarray:
    """The same for a noisy track: from parabolas that fit to within its noise."""
    t, place = track
    size = max(_rows_in(t, span) + 1, 6)
    if len(t) < size:
        return np.zeros((0, 3))
    noise = np.median(abs(np.diff(place, 3, axis=0)), axis=0) / (0.6745 * np.sqrt(20))
    every = max(len(t) // _MOST_ARCS, size // 20, 1)
    times = sliding_window_view(t, size)[::every]
    places = sliding_window_view(place, size, axis=0)[::every].transpose(0, 2, 1)
    ago = times - times[:, -1:]
    design = np.stack([np.ones_like(ago), ago, ago**2 / 2], axis=2)
    inverse = np.linalg.pinv(design)
    fitted = inverse @ places
    miss = np.sqrt(((design @ fitted - places) ** 2).sum(axis=1) / (size - 3))
    speed, gain = fitted[:, 1], fitted[:, 2]
    uncertainty = np.linalg.norm(inverse[:, 2], axis=1)[:, None] * noise
    falls = (miss < 1.5 * noise) & (abs(gain) > np.maximum(6 * uncertainty, 0.5))
    # A ball that rolls to rest also bends its track, but gains no speed.
    return gain * (falls & (speed * gain > gain**2 * span / 3))
