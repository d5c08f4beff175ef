"""Scenes on rcssservermj."""

import math
import re
from contextlib import AbstractContextManager
from functools import cache

from pitchfit.errors import PitchfitError
from pitchfit.platforms.rcsssmj.record import FULL_RULES
from pitchfit.platforms.stagehand import Placement, Player, ServerSettings, Stagehand
from pitchfit.servers.address import Server
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.servers.rcsssmj.resettable import PROGRAM

_PLAYER = re.compile(rb"DSC\(agent .*? (\d+)\).*?\(load models/(\w+)/", re.DOTALL)
_LYING_HEIGHT = 0.3
"""As a share of the standing height: just clear of the ground."""


class RcsssmjStagehand(Stagehand):
    settings, wait = ("field", "options"), 0.2
    play_on, kick_off = b"(dropBall)", b"(kickOff Left)"

    def serve(self, settings: ServerSettings) -> AbstractContextManager[Server]:
        options = (*FULL_RULES, *settings.options)
        return local_server(field=settings.field, options=options, program=PROGRAM)

    def player(self, frame: bytes) -> Player | None:
        found = _PLAYER.search(frame)
        return Player(int(found[1]), _standing_height(found[2].decode())) if found else None

    def place(self, player: Player, where: Placement, height: float) -> bytes:
        """The server also sets every joint to zero."""
        pitch = {None: 0.0, "front": math.pi / 2, "back": -math.pi / 2}[where.lying]
        (cz, sz), (cy, sy) = ((math.cos(a / 2), math.sin(a / 2)) for a in (where.heading, pitch))
        z = player.standing_height * (_LYING_HEIGHT if where.lying else 1)
        pose = (where.x, where.y, z, cz * cy, -sz * sy, cz * sy, sz * cy)
        numbers = " ".join(f"{value:.6f}" for value in pose)
        return f"(agent (unum {player.unum})(team Left)(move3d {numbers}))".encode()


@cache
def _standing_height(robot: str) -> float:
    from pitchfit.robot.from_model import describe_twin
    from pitchfit.robot.twin import Twin
    from pitchfit.servers.rcsssmj.model import BIPEDS

    if robot not in BIPEDS:
        raise PitchfitError(f"the agent's robot is {robot}; a scene needs {' or '.join(BIPEDS)}")
    return describe_twin(Twin(robot=robot)).standing_height
