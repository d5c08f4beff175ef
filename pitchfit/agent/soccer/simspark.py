"""A soccer player's body on SimSpark, which knows its place only from what it sees."""

from typing import Self

import numpy as np

from pitchfit.agent.localisation import Field
from pitchfit.agent.simspark.body import SimsparkBody
from pitchfit.agent.soccer.percept import Percept, Pitch, mode_from
from pitchfit.agent.soccer.player import Kit
from pitchfit.gait.controller import GYRO, ORIENTATION
from pitchfit.servers.framing import Connection
from pitchfit.servers.simspark import protocol

_FIELD = Field()
PITCH = Pitch(
    length=_FIELD.length,
    width=_FIELD.width,
    goal_width=_FIELD.goal_width,
    goal_height=_FIELD.goal_height,
    goal_area=(_FIELD.penalty_length, _FIELD.penalty_width),
    circle=_FIELD.circle_radius,
)
LOOK_ROUND_SECONDS, CLEAR_OF_THE_LINE = 0.5, 0.3
"""How long after a beam, and how far from the halfway line (m), its half can be told."""


def sight_error(distance: float) -> float:
    """The distance comes in centimetres, and the angles and the robot's own pose are noisy."""
    return 0.008 + 0.004 * distance


class SimsparkSoccerBody:
    def __init__(self, body: SimsparkBody, team: str, unum: int) -> None:
        self._body, self._team, self._unum = body, team, unum
        self._left = body.side == "left"
        self._beamed_at: float | None = None
        self._request = b""

    @classmethod
    def join(cls, connection: Connection, kit: Kit, team: str, unum: int) -> Self:
        return cls(SimsparkBody(connection, kit.walk.robot, team, unum), team, unum)

    def perceive(self) -> Percept:
        body = self._body
        senses, message = body.sense(), body.message
        self._mind_side(senses[0])
        ball, error = None, 0.0
        players: dict[bool, dict[int, complex]] = {True: {}, False: {}}
        if b"(See" in message:
            if (polar := protocol.seen_ball(message)) is not None:
                ball, error = self._sighted(polar), sight_error(polar[0])
            for team, unum, polar in protocol.seen_players(message):
                if (team, unum) != (self._team, self._unum):
                    players[team == self._team][unum] = complex(*self._sighted(polar)[:2])
        if not self._left:
            w, x, y, z = senses[ORIENTATION:GYRO]
            senses[:2], senses[ORIENTATION:GYRO] = -senses[:2], (-z, -y, x, w)
        left, right = protocol.score(message)
        return Percept(
            time=body.time,
            senses=senses,
            mode=mode_from(body.server_mode, self._left),
            pitch=PITCH,
            ball=ball,
            ball_error=error,
            teammates=players[True],
            opponents=players[False],
            heard=protocol.heard_from(self._team, message),
            score=(left, right) if self._left else (right, left),
            on_right=not self._left,
        )

    def _mind_side(self, x: float) -> None:
        """The server may swap the teams at half-time, and does not say so. But it beams a player
        into its own half."""
        body = self._body
        if self._beamed_at is not None and body.time > self._beamed_at + LOOK_ROUND_SECONDS:
            is_lined_up = mode_from(body.server_mode, self._left) == "line_up"
            if is_lined_up and body.odometry.is_localised and abs(x) > CLEAR_OF_THE_LINE:
                self._left = x < 0
            self._beamed_at = self._beamed_at if is_lined_up else None

    def _sighted(self, polar: np.ndarray) -> np.ndarray:
        side = 1 if self._left else -1
        return np.asarray(self._body.odometry.sighted(polar) * (side, side, 1))

    def answer(self, motors: np.ndarray, say: bytes = b"") -> None:
        self._body.act(motors, self._request + (protocol.say_message(say) if say else b""))
        self._request = b""

    def ask_for_pass(self) -> None:
        self._request = protocol.PASS

    def line_up(self, place: complex) -> None:
        self._beamed_at = self._body.time
        self._body.beam(place.real, place.imag, 0.0)
