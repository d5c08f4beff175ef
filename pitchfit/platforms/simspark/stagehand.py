"""Scenes on SimSpark."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pitchfit.agent.simspark.nao import nao
from pitchfit.platforms.stagehand import Lying, Placement, Player, ServerSettings, Stagehand
from pitchfit.servers.address import Server
from pitchfit.servers.framing import Connection
from pitchfit.servers.simspark import monitor
from pitchfit.servers.simspark.launch import local_server

_PLAYER = re.compile(rb"naobody(\d?)[^()]*\).*?matNum(\d+)", re.DOTALL)
_SYN = b"(syn)"
_STILL = "".join(
    f"({limb}{number} 0)"
    for limb, count in (("he", 2), ("lae", 4), ("rae", 4), ("lle", 6), ("rle", 6))
    for number in range(1, count + 1)
).encode()
_TIPPING = ((1.5, 20), (0.0, 40), (-1.5, 20), (0.0, 20))
"""The ankles' speed, and its cycles: over the toes, wait for the fall, back again, come to rest."""


class SimsparkStagehand(Stagehand):
    settings, wait = ("ground_truth", "variables", "monitor_step"), 3.0
    # Its clock is a single-precision sum, which races while no agent is there.
    lifetime = 30.0
    play_on, kick_off = monitor.set_play_mode("PlayOn"), monitor.set_play_mode("KickOff_Left")
    # The game's clock is not put back, or the last agent's touch would end the next kick-off.
    reset = Stagehand.reset + b"(score (left 0)(right 0))"
    latest_start = 60.0

    def __init__(self) -> None:
        self._agent_synchronises = False

    @contextmanager
    def serve(self, settings: ServerSettings) -> Iterator[Server]:
        with local_server(
            settings.monitor_step, variables=settings.variables, ground_truth=settings.ground_truth
        ) as server:
            server.monitor.close()
            yield server

    def player(self, frame: bytes) -> Player | None:
        if not (found := _PLAYER.search(frame)):
            return None
        return Player(int(found[2]), nao(f"nao{int(found[1] or 0)}").standing_height)

    def place(self, player: Player, where: Placement, height: float) -> bytes:
        """The joints stay as they are, so a robot that crouches keeps its height."""
        is_standing = 0.7 < height / player.standing_height < 1
        z = height if is_standing else player.standing_height
        return monitor.move_agent(player.unum, (where.x, where.y, z), where.heading)

    def lay_down(self, server: Connection, perception: bytes, lying: Lying) -> bytes:
        """The trainer can only put a robot upright, so its own ankles tip it over."""
        for speed, cycles in _TIPPING:
            signed = speed if lying == "front" else -speed
            for _ in range(cycles):
                server.send(_STILL + f"(lle5 {signed})(rle5 {signed})".encode() + _SYN)
                perception = server.receive()
        return perception

    def passed_on(self, message: bytes) -> bytes:
        """An agent that was written for real time never says that its answer is complete."""
        self._agent_synchronises |= _SYN in message
        return message if self._agent_synchronises else message.rstrip(b"\0") + _SYN
