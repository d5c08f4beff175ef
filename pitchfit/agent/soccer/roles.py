"""Who attacks.

Each player calls out its distance from the ball, by turns. It claims the attack only in its own
turn, and only with a clear lead; the attacker gives way when it hears a better claim. So the
role passes in one call, and never to and fro.
"""

import math
from collections.abc import Mapping

from pitchfit.agent.soccer.radio import Call

LAST_RESORT = 300.0
"""Added to the bid of a player that may not attack: further than any field is long (m)."""


class Claim:
    def __init__(self, unum: int, lead: float) -> None:
        self._unum, self._lead = unum, lead
        self.attacking = False
        self._called = math.inf

    def call(self, bid: float, calls: Mapping[int, Call], unheard: Mapping[int, float]) -> None:
        """In its own turn. `unheard` are the distances of teammates that are seen but silent."""
        self._called = bid = round(bid, 2) if math.isfinite(bid) else bid
        if self.attacking:
            outrun = any(distance + self._lead < bid for distance in unheard.values())
            self.attacking = math.isfinite(bid) and not outrun
            return
        rivals = [(call.bid - self._lead * call.attacking, unum) for unum, call in calls.items()]
        rivals += [(distance, unum) for unum, distance in unheard.items()]
        self.attacking = math.isfinite(bid) and all((bid, self._unum) < rival for rival in rivals)

    def listen(self, calls: Mapping[int, Call]) -> None:
        """Of two that both claim it, the one that called the longer distance gives way."""
        own = (self._called, self._unum)
        if any(call.attacking and (call.bid, unum) < own for unum, call in calls.items()):
            self.attacking = False
