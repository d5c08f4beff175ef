"""What the episodes show without any model, and every model's fit starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Framing
from pitchfit.ball.fit.space import Range
from pitchfit.ball.noise import frames_for_velocity
from pitchfit.ball.state import EARTH_GRAVITY
from pitchfit.documents import Estimate

_SIZE_OF_AN_UNKNOWN_BALL = 0.05
_WITHOUT_FLIGHTS = {
    "alpha_flying": 0.1,
    "e_n": 0.6,
    "e_t": 0.8,
    "e_n_growth": 1.0,
    "min_bounce_speed": 0.5,
    "bounce": 0.6,
    "recovery": 0.5,
    "firmness": 0.9,
}
"""A nondescript ball's values, held where only rolls were seen: a search would leave any."""


@dataclass(frozen=True)
class Groundwork:
    framing: Framing
    noise: float
    ranges: dict[str, Range]


def leaves_the_ground(episode: Episode) -> bool:
    return bool(np.ptp(episode.positions[:, 2]) > 0.003 + 10 * episode.noise[2])


def groundwork(episodes: Sequence[Episode], measured: Mapping[str, Estimate]) -> Groundwork:
    noise = float(np.median([episode.noise.max() for episode in episodes]))
    interval = float(np.median([np.median(np.diff(episode.t)) for episode in episodes]))
    shortest = min(len(episode.t) for episode in episodes)
    frames = max(min(frames_for_velocity(noise, interval), shortest // 2), 3)
    ground = float(np.median([episode.rest_height for episode in episodes]))
    stated = next((episode.radius for episode in episodes if episode.radius), None)
    size = stated or _SIZE_OF_AN_UNKNOWN_BALL
    # A tracked ball's z need not count from the ground.
    from_ground = abs(ground - size) < 0.3 * size if stated else 0.005 < ground < 0.5
    height = ground if from_ground else size
    lies = any(episode.rolls or episode.rest is not None for episode in episodes)
    leeway = 0.0 if lies else 0.05 + 2 * noise
    ranges = {
        "rest_height": (height - leeway, height + leeway),
        "radius": (stated, stated)
        if stated and from_ground
        else (height - leeway, 1.1 * height + leeway),
        "gravity": (EARTH_GRAVITY, EARTH_GRAVITY),
    }
    gravity = measured["gravity"]
    if gravity.value and gravity.high:
        # Fixed steps make gravity look stronger, by half of what drag takes in a step.
        bias = 0.003 + 0.02 * abs(measured["alpha_flying"].value or 1.0)
        margin = min(gravity.high - gravity.value + bias * gravity.value, 0.5 * gravity.value)
        ranges["gravity"] = (gravity.value - margin, gravity.value + margin)
    if not any(leaves_the_ground(episode) for episode in episodes):
        ranges |= {name: (value, value) for name, value in _WITHOUT_FLIGHTS.items()}
    rotation = all(episode.orientations is not None for episode in episodes)
    return Groundwork(Framing(frames, ground - height, rotation), noise, ranges)
