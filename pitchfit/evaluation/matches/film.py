"""What a replay needs of a game, in little memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.state import Array
from pitchfit.evaluation.matches.timeline import SIDES, Player, Timeline

AWAY = -(2**15)
_INTERVAL, _LEAD_IN = 0.08, 1.0


@dataclass(frozen=True, eq=False)
class Film:
    header: dict[str, float]
    players: tuple[Player, ...]
    first_score: tuple[int, ...]
    t: Array
    game_time: Array
    modes: NDArray[np.str_]
    poses: NDArray[np.int16]
    """By frame: the ball's x, y and z, then each player's x, y and yaw, in hundredths or `AWAY`."""

    @classmethod
    def of(cls, line: Timeline) -> "Film":
        playing, margin = np.flatnonzero(line.playing), line.frames_in(_LEAD_IN)
        frames = slice(max(playing[0] - margin, 0), playing[-1] + margin, line.frames_in(_INTERVAL))
        robots = np.concatenate([line.torsos[:, frames, :2], line.yaws[:, frames, None]], axis=2)
        poses = np.concatenate([line.ball[None, frames], robots]).swapaxes(0, 1)
        stated = {c.side: c.number for c in reversed(line.calls) if c.kind == "score"}
        return cls(
            header=line.header,
            players=line.players,
            first_score=tuple(stated.get(side, 0) for side in SIDES),  # type: ignore[call-overload]
            t=line.t[frames].copy(),
            game_time=line.game_time[frames].copy(),
            modes=line.modes[frames].copy(),
            poses=np.nan_to_num((100 * poses).round().clip(-3e4, 3e4), nan=AWAY).astype(np.int16),
        )
