"""The ball, the play mode and the first robot, picked out of a live monitor stream.

This looks at two nodes and parses nothing else, so that it keeps up with a server at full speed.
"""

import re

from pitchfit.errors import PitchfitError
from pitchfit.gamebots import Vector
from pitchfit.recording.following import Sighting

_TRANSFORM = re.compile(rb"\s*(?:TRF)?\s*\(SLT([^()]*)\)")
_SIMSPARK_BALL = b"soccerball.obj"
_RCSSSMJ_BALL = b"DSC(ball)"
_SIMSPARK_TORSO, _RCSSSMJ_TORSO = b"naobody", b"DSC(agent"


class BallWatcher:
    """Feed it each message in turn. The header's fields are set from the first full scene."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.server = ""
        self.field_length = self.field_width = self.ball_radius = 0.0
        self.has_robots = False
        self.play_mode = ""
        self._play_modes: list[str] = []
        self.torso: Vector = (0.0, 0.0, 0.0)
        self.uprightness = 1.0
        """The cosine of the torso's tilt."""
        self._ball_node = self._torso_node = 0
        self._position: Vector = (0.0, 0.0, 0.0)

    def read(self, message: bytes) -> Sighting | None:
        """What the message shows, or None until there has been a full scene."""
        try:
            return self._read(message)
        except (ValueError, IndexError) as error:
            raise PitchfitError(
                f"{self.address} sent {message[:40].decode('latin-1')!r}, which is not a SimSpark "
                "or rcsssmj monitor frame; give the server's monitor port"
            ) from error

    def _read(self, message: bytes) -> Sighting | None:
        nodes = message.split(b"(nd")
        if b"(RSG " in nodes[0] or nodes[0].endswith(b"full"):
            self._read_scene(message, nodes)
        if not self.server:
            return None
        if transform := _TRANSFORM.match(nodes[self._ball_node]):
            x, y, z = map(float, transform[1].split()[12:15])
            self._position = x, y, z
        if self.has_robots and (transform := _TRANSFORM.match(nodes[self._torso_node])):
            self.uprightness, _, x, y, z = map(float, transform[1].split()[10:15])
            self.torso = x, y, z
        if mode := _field(message, b"(play_mode "):
            self.play_mode = self._play_modes[int(mode)]
        if self.server == "rcsssmj":
            free = self.play_mode in ("BeforeKickOff", "PlayOn")
            return Sighting(float(_field(message, b"(gt 1 0)")), self._position, free)
        free = self.play_mode == "PlayOn"
        return Sighting(float(_field(message, b"(time ")), self._position, free)

    def _read_scene(self, message: bytes, nodes: list[bytes]) -> None:
        # The transform is the child of rcsssmj's label, and the parent of SimSpark's mesh.
        is_rcsssmj = message.startswith(b"((RSMP")
        mark, offset = (_RCSSSMJ_BALL, 1) if is_rcsssmj else (_SIMSPARK_BALL, -1)
        marked = next((index for index, node in enumerate(nodes) if mark in node), None)
        if marked is None:
            raise PitchfitError(f"{self.address}: the scene has no ball; start the soccer field")
        self._ball_node = marked + offset
        mark, offset = (_RCSSSMJ_TORSO, 1) if is_rcsssmj else (_SIMSPARK_TORSO, -2)
        torsos = [index + offset for index, node in enumerate(nodes) if mark in node]
        self.has_robots, self._torso_node = bool(torsos), min(torsos, default=0)
        if not self.server:
            self.field_length = float(_field(message, b"(FieldLength "))
            self.field_width = float(_field(message, b"(FieldWidth "))
            self.ball_radius = float(_field(message, b"(BallRadius "))
            self._play_modes = _field(message, b"(play_modes ").decode("latin-1").split()
            self.server = "rcsssmj" if is_rcsssmj else "simspark"


def _field(message: bytes, opening: bytes) -> bytes:
    return message.partition(opening)[2].partition(b")")[0]
