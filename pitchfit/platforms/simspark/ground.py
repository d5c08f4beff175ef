"""SimSpark as the ground of a player's trials."""

from pitchfit.agent.soccer.simspark import SimsparkSoccerBody
from pitchfit.platforms.simspark.arena import BALL_HEIGHT, TEAM, UNUM, Arena
from pitchfit.servers.simspark import monitor


class SimsparkGround:
    """The player is never told where it has been put."""

    def __init__(self, arena: Arena, play_mode: str = "PlayOn") -> None:
        self.body = SimsparkSoccerBody(arena, TEAM, UNUM)
        self._arena, self._play_mode, self._placed = arena, play_mode, 0j

    def place(self, pose: tuple[float, float, float], ball: complex) -> None:
        self._placed, there = ball, (ball.real, ball.imag, BALL_HEIGHT)
        self._arena.put(pose, there, play_mode=self._play_mode, told=False)

    def launch(self, ball: complex, velocity: complex) -> None:
        there = (ball.real, ball.imag, BALL_HEIGHT)
        self._arena.tell(monitor.place_ball(there, (velocity.real, velocity.imag, 0.0)))

    def ball(self) -> tuple[float, complex]:
        frames = self._arena.frames()
        return self._arena.time, complex(*frames[-1].ball[:2]) if frames else self._placed
