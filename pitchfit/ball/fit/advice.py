"""What to record next."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pitchfit.ball.episodes.episode import REST, Episode
from pitchfit.documents import Estimate

_PLENTY = 30


def advise(
    episodes: Sequence[Episode], measured: Mapping[str, Estimate], only_rolls: bool
) -> Iterator[str]:
    for name, estimate in measured.items():
        if estimate.value is None and (name == "alpha_rolling" or not only_rolls):
            yield f"{name}: {estimate.reason}."
    if len(episodes) < _PLENTY:
        yield (
            f"Record more free balls: there are {len(episodes)}, and intervals and radii settle "
            f"from about {_PLENTY}. `pitchfit record` launches a designed set on a server."
        )
    if sum(episode.stretch.ends == REST for episode in episodes) < 5:
        yield "Let more balls roll out untouched: under five are seen coming to rest."
    if only_rolls:
        return
    moves = np.array([episode.positions[-1, :2] - episode.positions[0, :2] for episode in episodes])
    sides = np.sort(np.abs(moves[np.linalg.norm(moves, axis=1) > 1.0]), axis=1)
    if (
        len(sides) >= 10
        and sides.any(axis=0).all()
        and (sides[:, 0] > 0.8 * sides[:, 1]).mean() < 0.05
    ):
        yield "Launch along the field's diagonals too: friction can depend on the bearing."
    interval = float(np.median([np.median(np.diff(episode.t)) for episode in episodes]))
    if interval > 0.1 and any(episode.flights for episode in episodes):
        yield (
            f"Frames are {interval:.2g} s apart, which hides most bounces; "
            "record 25 frames a second or more."
        )
