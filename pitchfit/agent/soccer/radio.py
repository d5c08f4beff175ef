"""What teammates tell each other, by turns, in nine bytes."""

import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass

from pitchfit.agent.soccer.percept import Pitch
from pitchfit.gait.skills.steering import within

_LAYOUT = struct.Struct("<BHhhbb")
_REPORT, _STEPS = struct.Struct("<BII"), 2**12 - 1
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
        if len(message) != SIZE or not message[0]:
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


def encode_report(opponents: Mapping[int, complex], pitch: Pitch) -> bytes:
    """Of the first two. It is as long as a call, but begins with a zero, which no shirt does."""
    if not opponents:
        return b""
    words = []
    for unum, place in [*opponents.items()][:2]:
        x, y = (
            round((within(share / _RANGE, -1, 1) + 1) * _STEPS / 2) for share in pitch.share(place)
        )
        words.append(unum % 256 << 24 | x << 12 | y)
    return _REPORT.pack(0, words[0], words[-1])


def decode_report(message: bytes, pitch: Pitch) -> dict[int, complex]:
    """Empty for any other message."""
    if len(message) != SIZE or message[0]:
        return {}
    return {
        word >> 24: pitch.point(
            (2 * (word >> 12 & _STEPS) / _STEPS - 1, 2 * (word & _STEPS) / _STEPS - 1)
        )
        * _RANGE
        for word in _REPORT.unpack(message)[1:]
    }


def turn_at(time: float) -> int:
    """Counts the turns. Shirt n speaks in those that leave n - 1 over when divided by `TURNS`."""
    return math.floor(time / TURN_SECONDS + 0.3)
