"""The last digits of a simulator's values, from single flights and the frames around each bounce.

Long predictions cannot give them: the step that a later contact falls into is chance, and a fit
follows that chance. Over these short pieces, a model that suits the ball misses only by the noise.
"""

from collections.abc import Sequence

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.episodes.phases import bounces_between
from pitchfit.ball.estimation import estimate
from pitchfit.ball.evaluate.cases import Cases, Pick, windows_of
from pitchfit.ball.fit.least_squares import NUDGES, least_squares
from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.fit.observations import Observations
from pitchfit.ball.fit.space import Space

_FRAMES, _NEIGHBOURS = 12, 4
"""Of a piece. Its first frames are neighbours in free flight, and show the spin."""
_FEWEST_BOUNCES, _MOST_BOUNCES, _MOST_FLIGHTS, _ROUNDS = 8, 80, 40, 8
_NEAR, _EXACT = 30.0, 2.0
"""The median miss in multiples of the noise, before the fit and after it."""


def exact_fit(
    config: BallConfig, episodes: Sequence[Episode], known: Observations
) -> BallConfig | None:
    """The values near those of `config` that follow the pieces exactly, if there are any."""
    if not (config.physics.stepped and known.framing.rotation):
        return None
    if len(bounces := _bounces(episodes)) < _FEWEST_BOUNCES:
        return None
    picks = bounces[:: len(bounces) // _MOST_BOUNCES + 1] + _longest_flights(episodes)
    cases = Cases.following(windows_of(picks, known.framing), np.array([n for n, _, _ in picks]))
    space = Space.of(config.physics, known.ranges).with_choices_of(config.values)
    point, states = space.point(config.values), estimate(config, cases.windows[:, :_NEIGHBOURS])
    miss = _NEAR
    for _ in range(_ROUNDS):
        config = config.model_copy(update={"values": space.named(point)})
        objective = Objective(config, space, cases, states)
        before, miss = miss, float(np.median(objective.distances(point))) / known.noise
        if miss > 0.995 * before:
            break
        point, states = least_squares(objective, point, nudges=NUDGES[1:]), objective.states
    return config if miss < _EXACT else None


def _bounces(episodes: Sequence[Episode]) -> list[Pick]:
    side = _FRAMES // 2
    return [
        (n, episode, slice(before.stop - side, before.stop + side))
        for n, episode in enumerate(episodes)
        for before, after in bounces_between(episode.t, episode.positions[:, 2], [*episode.flights])
        if before.start + side <= before.stop <= after.stop - side
    ]


def _longest_flights(episodes: Sequence[Episode]) -> list[Pick]:
    """They pin gravity and drag down, which decide when the next contact comes."""
    flights = [(n, e, f) for n, e in enumerate(episodes) for f in e.flights]
    picks: list[Pick] = []
    for n, episode, flight in sorted(flights, key=lambda each: each[2].start - each[2].stop):
        if flight.stop - flight.start >= _FRAMES:
            later = np.linspace(flight.start + _NEIGHBOURS, flight.stop - 1, _FRAMES - _NEIGHBOURS)
            picks.append(
                (n, episode, np.r_[flight.start + np.arange(_NEIGHBOURS), later.astype(int)])
            )
    return picks[:_MOST_FLIGHTS]
