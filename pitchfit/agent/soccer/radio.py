"""What teammates tell each other, by turns, in nine bytes."""

import math
import struct
from dataclasses import dataclass

from pitchfit.agent.soccer.percept import Pitch
from pitchfit.gait.skills.steering import within

_LAYOUT = struct.Struct("<BHhhbb")
SIZE = _LAYOUT.size
TURNS, TURN_SECONDS = 11, 0.04
_RANGE = 1.25
"""Of a coordinate, in shares of the half field: there is ground beyond the lines."""
_NO_BALL, _NO_BID = -(2**15), 2**16 - 1


@dataclass(frozen=True)
class Call:
    unum: int
    attacking: bool
    bid: float
    """Its distance from the ball with any handicap, to a centimetre; infinite for none."""
    place: complex
    ball: complex | None
    """If it sees it."""

    def encode(self, pitch: Pitch) -> bytes:
        def whole(point: complex, most: int) -> list[int]:
            return [round(within(share / _RANGE, -1, 1) * most) for share in pitch.share(point)]

        ball = [_NO_BALL] * 2 if self.ball is None else whole(self.ball, 2**15 - 1)
        bid = round(min(100 * self.bid, _NO_BID))
        return _LAYOUT.pack(2 * self.unum + self.attacking, bid, *ball, *whole(self.place, 127))

    @classmethod
    def decode(cls, message: bytes, pitch: Pitch) -> "Call | None":
        if len(message) != SIZE:
            return None
        who, bid, ball_x, ball_y, x, y = _LAYOUT.unpack(message)
        ball = pitch.point((ball_x, ball_y)) * _RANGE / (2**15 - 1)
        return cls(
            unum=who // 2,
            attacking=bool(who % 2),
            bid=math.inf if bid == _NO_BID else bid / 100,
            place=pitch.point((x, y)) * _RANGE / 127,
            ball=None if ball_x == _NO_BALL else ball,
        )


def turn_at(time: float) -> int:
    """Counts the turns. Shirt n speaks in those that leave n - 1 over when divided by `TURNS`."""
    return math.floor(time / TURN_SECONDS + 0.3)
