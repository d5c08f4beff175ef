"""What the episodes show without any model, and every model's fit starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Framing
from pitchfit.ball.fit.space import Range
from pitchfit.ball.models import LADDER
from pitchfit.ball.models.base import Model
from pitchfit.ball.noise import frames_for_velocity
from pitchfit.ball.state import EARTH_GRAVITY
from pitchfit.documents import Estimate

_SIZE_OF_AN_UNKNOWN_BALL = 0.05


@dataclass(frozen=True)
class Observations:
    framing: Framing
    noise: float
    ranges: dict[str, Range]
    """By a value's name, or by `model.name` where it is one model's alone."""
    has_flights: bool = True
    has_gravity: bool = True
    in_flight: Mapping[str, float] = field(default_factory=dict)
    """`gravity`, `e_n` and `air_drag`, as far as the flights show them."""

    def assumed(self, model: Model) -> tuple[str, ...]:
        """The values that are held at a guess."""
        held = [name for name in model.names if f"{model.name}.{name}" in self.ranges]
        return (*held, *["gravity"] * ("gravity" in model.names and not self.has_gravity))


def leaves_the_ground(episode: Episode) -> bool:
    return bool(np.ptp(episode.positions[:, 2]) > 0.003 + 10 * episode.noise[2])


def observe(episodes: Sequence[Episode], measured: Mapping[str, Estimate]) -> Observations:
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
    flies = any(map(leaves_the_ground, episodes))
    rotation = all(episode.orientations is not None for episode in episodes)
    for model in LADDER.values():
        for each in model.parameters:
            # On the ground, a hollow ball moves as a solid one that was launched with backspin.
            is_unseen = not (flies or (rotation and each.name == "inertia"))
            if is_unseen and each.guess is not None:
                ranges[f"{model.name}.{each.name}"] = (each.guess, each.guess)
    framing = Framing(frames, ground - height, rotation)
    in_flight = _in_flight(episodes, measured)
    return Observations(framing, noise, ranges, flies, bool(gravity.value), in_flight)


def _in_flight(episodes: Sequence[Episode], measured: Mapping[str, Estimate]) -> dict[str, float]:
    found = {name: value for name in ("gravity", "e_n") if (value := measured[name].value)}
    flights = [(e.t[part], e.positions[part]) for e in episodes for part in e.flights]
    if flights and (viscous := measured["alpha_flying"].value):
        way = sum(np.linalg.norm(np.diff(places, axis=0), axis=1).sum() for _, places in flights)
        found["air_drag"] = float(viscous * sum(np.ptp(t) for t, _ in flights) / way)
    return found
