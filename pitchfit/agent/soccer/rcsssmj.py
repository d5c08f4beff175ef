"""A soccer player's body on rcsssmj: what it sees, hears and says there."""

import base64
import binascii
import math
import re
import zlib

import numpy as np

from pitchfit.agent.body import RcsssmjBody
from pitchfit.agent.soccer.percept import Percept, Pitch, mode_from
from pitchfit.agent.soccer.player import Kit
from pitchfit.gait.controller import GYRO, ORIENTATION
from pitchfit.gait.skills.gaze import Gaze
from pitchfit.servers.framing import Connection

PITCHES = {
    "fifa": Pitch(105.0, 68.0, 7.32, 2.44, (5.5, 18.32), 9.15),
    "fifa7vs7": Pitch(55.0, 36.0, 3.66, 1.83, (4.0, 7.3), 5.5),
}
_POLAR = rb" \(pol (\S+) (\S+) ([^)]+)\)"
_BALL = re.compile(rb"\(B" + _POLAR)
_PLAYER = re.compile(rb"\(P \(team ([^)]*)\)\(id (\d+)\)\(\w+" + _POLAR)
_TOUCHLINE = re.compile(rb"\((?:l_[lr]|t_c)[ul]f" + _POLAR)
_GAME = re.compile(
    rb"\(pm ([^)]+)\)(?:\(tl ([^)]*)\))?(?:\(tr [^)]*\))?\(sl (-?\d+)\)\(sr (-?\d+)\)"
)
_MICROPHONE = re.compile(rb"\(MIC \w+ ((?:\([^()]*\))*)\)")
_SOUND = re.compile(rb" ([^)]*)\)")


def field_of_width(width: float) -> str:
    return min(PITCHES, key=lambda name: abs(PITCHES[name].width - width))


def sighted(polar: tuple[float, ...], camera: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """From a distance and two angles in degrees. The server cuts the distance down to 0.01."""
    distance, azimuth, elevation = polar[0] + 0.005, math.radians(polar[1]), math.radians(polar[2])
    level = distance * math.cos(elevation)
    local = (level * math.cos(azimuth), level * math.sin(azimuth), distance * math.sin(elevation))
    return np.asarray(camera[0] + camera[1] @ local)


def sight_error(distance: float) -> float:
    """The distance comes in centimetres, and the torso's quaternion in thousandths."""
    return 0.004 + 0.0015 * distance


class RcsssmjSoccerBody(RcsssmjBody):
    def __init__(self, connection: Connection, kit: Kit, team: str, unum: int) -> None:
        super().__init__(connection, kit.walk.robot, team, unum)
        self._team, self._unum = team.encode(), unum
        self._gaze = Gaze(kit.play.skills.head, kit.walk)
        self._pitch: Pitch | None = None
        self._left = True

    @property
    def _tag(self) -> bytes:
        """Everyone hears everything, so a call starts with a byte that is this team's own."""
        return bytes([zlib.crc32(self._team) & 0xFE | self._left])

    def perceive(self) -> Percept:
        self._first = message = self._first or self._connection.receive()
        senses, game = self.sense(), _GAME.search(message)
        mode, left_team, *goals = game.groups() if game else (b"PlayOn", self._team, 0, 0)
        self._left = left_team == self._team
        if not self._left:
            w, x, y, z = senses[ORIENTATION:GYRO]
            senses[:2], senses[ORIENTATION:GYRO] = -senses[:2], (-z, -y, x, w)
        ball, error = None, 0.0
        players: dict[bool, dict[int, complex]] = {True: {}, False: {}}
        if (start := message.find(b"(See ")) >= 0:
            camera = self._gaze.camera(senses)
            if found := _BALL.search(message, start):
                ball = sighted(tuple(map(float, found.groups())), camera)
                error = sight_error(float(found[1]))
            for team, unum, *polar in _PLAYER.findall(message, start):
                place = sighted(tuple(map(float, polar)), camera)
                players[team == self._team][int(unum)] = complex(*place[:2])
            players[True].pop(self._unum, None)
            if not self._pitch and (found := _TOUCHLINE.search(message, start)):
                width = 2 * abs(sighted(tuple(map(float, found.groups())), camera)[1])
                self._pitch = PITCHES[field_of_width(width)]
        return Percept(
            time=self.time,
            senses=senses,
            mode=mode_from(mode.decode(), self._left),
            pitch=self._pitch,
            ball=ball,
            ball_error=error,
            teammates=players[True],
            opponents=players[False],
            heard=self._heard(message),
            score=(int(goals[not self._left]), int(goals[self._left])),
            on_right=not self._left,
        )

    def _heard(self, message: bytes) -> list[bytes]:
        found = _MICROPHONE.search(message)
        try:
            sounds = [base64.b64decode(text) for text in _SOUND.findall(found[1] if found else b"")]
        except binascii.Error:
            return []
        return [sound[1:] for sound in sounds if sound.startswith(self._tag)]

    def answer(self, motors: np.ndarray, say: bytes = b"") -> None:
        speech = b"(SPK say 100 %s)" % base64.b64encode(self._tag + say) if say else b""
        self._connection.send(self._encode(motors) + speech)

    def line_up(self, place: complex) -> None:
        # For the team on the right, the server mirrors x and turns the heading, but leaves y.
        self.beam(place.real, place.imag if self._left else -place.imag, 0.0)
