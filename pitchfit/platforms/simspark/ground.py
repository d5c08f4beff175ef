"""SimSpark as the ground of a player's trials."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pitchfit.agent.soccer.simspark import SimsparkSoccerBody
from pitchfit.platforms.ground import Ground, Pose, Result
from pitchfit.platforms.simspark.arena import BALL_HEIGHT, TEAM, UNUM, Arena, close_arena, on_arena
from pitchfit.robot.description import Robot


class SimsparkGround(Ground):
    """The player is never told where it has been put."""

    def __init__(self, arena: Arena, play_mode: str = "PlayOn") -> None:
        self._body = SimsparkSoccerBody(arena, TEAM, UNUM)
        self._arena, self._play_mode, self._placed = arena, play_mode, 0j

    @property
    def body(self) -> SimsparkSoccerBody:
        return self._body

    def place(self, pose: Pose, ball: complex) -> None:
        self._placed, there = ball, (ball.real, ball.imag, BALL_HEIGHT)
        self._arena.put(pose, there, play_mode=self._play_mode, told=False)

    def launch(self, ball: complex, velocity: complex) -> None:
        there = (ball.real, ball.imag, BALL_HEIGHT)
        self._arena.server.monitor.place_ball(there, (velocity.real, velocity.imag, 0.0))

    def ball(self) -> tuple[float, complex]:
        frames = self._arena.frames()
        return self._arena.time, complex(*frames[-1].ball[:2]) if frames else self._placed

    def attempt(self, trial: Callable[[Ground], Result], kick_off: bool = False) -> Result:
        mode = "KickOff_Left" if kick_off else "PlayOn"
        return on_arena(self._arena.robot, lambda arena: trial(SimsparkGround(arena, mode)))


@contextmanager
def private_ground(robot: Robot) -> Iterator[Ground]:
    try:
        yield on_arena(robot, SimsparkGround)
    finally:
        close_arena()
