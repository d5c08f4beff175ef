"""A ground on which some of the player's actions miss their cycle, as they do in a match."""

import numpy as np

from pitchfit.agent.soccer.percept import Percept, SoccerBody
from pitchfit.platforms.ground import Ground, Pose


class LateGround(Ground):
    """A missed action leaves the one before it in force."""

    def __init__(self, ground: Ground, missed: float, random: np.random.Generator) -> None:
        self._ground, self._missed, self._random = ground, missed, random
        self.field = ground.field
        self._in_force: np.ndarray | None = None

    @property
    def body(self) -> SoccerBody:
        return self

    def place(self, pose: Pose, ball: complex) -> None:
        self._ground.place(pose, ball)

    def launch(self, ball: complex, velocity: complex) -> None:
        self._ground.launch(ball, velocity)

    def ball(self) -> tuple[float, complex]:
        return self._ground.ball()

    def perceive(self) -> Percept:
        return self._ground.body.perceive()

    def answer(self, motors: np.ndarray, say: bytes = b"") -> None:
        if self._in_force is None or self._random.random() >= self._missed:
            self._in_force = motors.copy()
        self._ground.body.answer(self._in_force, say)

    def line_up(self, place: complex) -> None:
        self._ground.body.line_up(place)
