"""One NAO alone on a private SimSpark, which the trainer resets between episodes.

Resetting by reconnecting hangs or aborts the server, so the robot joins once and stays.
"""

import atexit
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import numpy as np

from pitchfit.agent.simspark.body import LANDING_CYCLES, SimsparkBody
from pitchfit.errors import PitchfitError
from pitchfit.platforms.ground import Result
from pitchfit.robot.description import Robot
from pitchfit.servers.framing import Connection, ConnectionLost, NoAnswer
from pitchfit.servers.simspark import monitor
from pitchfit.servers.simspark.launch import Server, local_server
from pitchfit.servers.simspark.monitor import Frame, FrameReader

TEAM, UNUM = "pitchfit", 2
COARSE, EVERY_CYCLE = 0.2, 0.02
"""Seconds between true poses. A frame costs the server as much as a cycle."""
HUNG_SECONDS, ATTEMPTS = 20.0, 3
LIFETIME = 4000.0
"""The server's clock is a single-precision sum, so it is restarted after this many seconds."""
RESET_CYCLES, POSED = 250, 0.01
BALL_HEIGHT = 0.041
BALL_ASIDE = (-14.0, 9.0, BALL_HEIGHT)


class Stuck(PitchfitError):
    """The server answers, but does not do as the trainer says."""


class Arena(SimsparkBody):
    """The agent's own adapter, with the trainer's powers and the true poses beside it."""

    def __init__(self, server: Server, connection: Connection, robot: Robot) -> None:
        self.server, self.robot = server, robot
        self._reader, self._unread, self._cycles = FrameReader(), list[bytes](), 0
        self._frames: list[Frame] = []
        super().__init__(connection, robot, TEAM, UNUM)

    def sense(self) -> np.ndarray:
        self._cycles += 1
        if self._cycles % 5 == 0:
            self._unread += self.server.monitor.waiting()
        return super().sense()

    def tell(self, *commands: bytes) -> None:
        """The server acts on the trainer's commands at its next frame."""
        self.server.monitor.send(b"".join(commands))

    def frames(self) -> list[Frame]:
        """The true poses since the robot was last put down."""
        messages, self._unread = self._unread + self.server.monitor.waiting(), []
        for frame in map(self._reader.read, messages):
            if frame and self._frames and frame.game_time < self._frames[-1].game_time:
                self._frames.clear()
            if frame and frame.game_time > 0:
                self._frames.append(frame)
        return self._frames

    def put(
        self,
        start: Sequence[float],
        ball: Sequence[float] = BALL_ASIDE,
        *,
        play_mode: str = "PlayOn",
        told: bool = True,
    ) -> None:
        """Stand the robot at x, y and heading on straight legs, and start the game's clock.

        Unless `told`, it must find out for itself where it is.
        """
        x, y, heading = start
        # A pause frees the joints that the referee has frozen, and off the ground they move freely.
        self.tell(
            monitor.set_play_mode("BeforeKickOff"),
            monitor.RESET_CLOCK,
            monitor.move_agent(UNUM, (-5.0, 5.0, 3.0), 0.0),
        )
        pose = np.array([joint.rest for joint in self._robot.joints])

        def hold_until(is_done: Callable[[], bool]) -> None:
            for _ in range(RESET_CYCLES):
                self._angles = self._receive().angles[self._order]
                self._connection.send(self._drive(pose))
                if is_done():
                    return
            raise Stuck(f"{self._connection.name} did not reset the robot")

        hold_until(
            lambda: self.server_mode == "BeforeKickOff" and abs(self._angles - pose).max() < POSED
        )
        self.frames().clear()
        place = (x, y, self._robot.standing_height)
        self.tell(
            monitor.set_play_mode(play_mode),
            monitor.move_agent(UNUM, place, heading),
            monitor.place_ball(ball),
        )
        hold_until(lambda: self.server_mode == play_mode)
        for _ in range(LANDING_CYCLES):
            hold_until(lambda: True)
        self.odometry.place(place if told else (0.0, 0.0, place[2]), heading if told else 0.0)
        self.odometry.is_localised = told


class _Running(threading.local):
    """A server for each thread, since a Dask worker may run several episodes at once."""

    def __init__(self) -> None:
        self.stack = ExitStack()
        self.arena: Arena | None = None
        self.key: tuple[Robot, float] | None = None
        atexit.register(self.stack.close)


_running = _Running()


def on_arena(robot: Robot, episode: Callable[[Arena], Result], step: float = COARSE) -> Result:
    """Run `episode` on this worker's own server, and on a new one if that hangs or dies."""
    for _ in range(ATTEMPTS):
        try:
            return episode(_arena(robot, step))
        except (NoAnswer, ConnectionLost, Stuck) as error:
            close_arena()
            failure = error
        except BaseException:
            # The episode may have stopped between a message and its answer.
            close_arena()
            raise
    raise PitchfitError(f"SimSpark failed {ATTEMPTS} times running: {failure}")


def close_arena() -> None:
    _running.arena = None
    _running.stack.close()


def _arena(robot: Robot, step: float) -> Arena:
    arena = _running.arena
    if arena is None or _running.key != (robot, step) or arena.time > LIFETIME:
        close_arena()
        server = _running.stack.enter_context(local_server(step))
        connection = Connection.open(server.host, server.agent_port, HUNG_SECONDS)
        arena = Arena(server, _running.stack.enter_context(connection), robot)
        _running.arena, _running.key = arena, (robot, step)
    return arena
