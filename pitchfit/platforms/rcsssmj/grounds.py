"""Where one player is put through trials: on the real server, or in this process."""

import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Protocol

import numpy as np

from pitchfit.agent.soccer.percept import Mode, Percept, SoccerBody
from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.rcsssmj import PITCHES, sight_error, sighted
from pitchfit.agent.soccer.team import join, warm_up
from pitchfit.errors import PitchfitError
from pitchfit.platforms.rcsssmj.physics import Pose, physics
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.servers.rcsssmj.trainer import Trainer

TEAM, UNUM = "trial", 7
FULL_RULES = ("--rules", "fifa")
"""The server's default rules allow seven players a side, and end after five minutes."""
RENEW_AFTER_SECONDS = 40 * 60
"""A half of the full rules lasts 45 minutes."""


class Ground(Protocol):
    @property
    def body(self) -> SoccerBody: ...

    def place(self, pose: Pose, ball: complex) -> None:
        """Put the robot, upright and with every joint at zero, and the ball there, in open play."""

    def launch(self, ball: complex, velocity: complex) -> None:
        """Within a few cycles."""

    def ball(self) -> tuple[float, complex]:
        """The time of the latest truth, and where the ball then was. No player is told."""


class ServerGround:
    def __init__(self, kit: Kit, body: SoccerBody, trainer: Trainer) -> None:
        self.body, self._trainer, self._kit = body, trainer, kit
        self._latest = (0.0, 0j)
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        watcher = BallWatcher(self._trainer.name)
        with suppress(PitchfitError):
            while True:
                if seen := watcher.read(self._trainer.receive()):
                    self._latest = seen.time, complex(*seen.position[:2])

    def place(self, pose: Pose, ball: complex) -> None:
        robot = self._kit.walk.robot
        there, limp = (*pose[:2], robot.standing_height), np.zeros((len(robot.joints), 5))
        # The robot goes aside first, or the ball could be put down in its way.
        self._trainer.move_agent(TEAM, UNUM, (*there[:2], 10 * there[2]), pose[2])
        self.launch(ball, 0j)
        self._trainer.drop_ball()
        for moved in (False, True):
            for _ in range(500):
                senses = self.body.perceive().senses
                self.body.answer(limp)
                ready = abs(self.ball()[1] - ball) < 0.01 and senses[2] > 2 * there[2]
                if math.dist(senses[:3], there) < 0.05 if moved else ready:
                    break
            else:
                raise PitchfitError(f"{self._trainer.name} did not obey its trainer")
            if not moved:
                self._trainer.move_agent(TEAM, UNUM, there, pose[2])

    def launch(self, ball: complex, velocity: complex) -> None:
        position = (ball.real, ball.imag, self._kit.ball.rest_height)
        self._trainer.place_ball(position, (velocity.real, velocity.imag, 0.0))

    def ball(self) -> tuple[float, complex]:
        return self._latest


class _RenewedGround:
    """Takes a new server between trials, because the referee stops all play at half-time."""

    def __init__(self, kit: Kit, field: str, stack: ExitStack) -> None:
        self._kit, self._field, self._stack = kit, field, stack
        self._ground = self._start()

    def _start(self) -> ServerGround:
        self._stack.close()
        enter = self._stack.enter_context
        server = enter(local_server(field=self._field, options=FULL_RULES))
        body = enter(join(self._kit, server.host, server.agent_port, TEAM, UNUM))
        trainer = enter(Trainer.open(server.host, server.monitor_port, None))
        return ServerGround(self._kit, body, trainer)

    @property
    def body(self) -> SoccerBody:
        return self._ground.body

    def place(self, pose: Pose, ball: complex) -> None:
        if self.ball()[0] > RENEW_AFTER_SECONDS:
            self._ground = self._start()
        self._ground.place(pose, ball)

    def launch(self, ball: complex, velocity: complex) -> None:
        self._ground.launch(ball, velocity)

    def ball(self) -> tuple[float, complex]:
        return self._ground.ball()


@contextmanager
def server_ground(kit: Kit, field: str = "fifa") -> Iterator[Ground]:
    # First, because a server without players runs as fast as it can.
    warm_up(kit)
    with ExitStack() as stack:
        yield _RenewedGround(kit, field, stack)


class LocalGround:
    """The server's physics and sight, several times quicker, with no goals and no referee."""

    def __init__(self, kit: Kit, field: str = "fifa") -> None:
        warm_up(kit)
        self._world, self._pitch = physics(kit.walk.robot.name, ball=True), PITCHES[field]
        self._view = math.degrees(kit.play.skills.head.view)
        self._cycles = 0
        self._cycle = kit.walk.cycle
        self.mode: Mode = "play_on"

    @property
    def body(self) -> SoccerBody:
        return self

    def place(self, pose: Pose, ball: complex) -> None:
        self._world.reset(pose)
        self.launch(ball, 0j)

    def launch(self, ball: complex, velocity: complex) -> None:
        self._world.put_ball((ball.real, ball.imag), (velocity.real, velocity.imag, 0.0))

    def ball(self) -> tuple[float, complex]:
        return self._cycles * self._cycle, complex(*self._world.ball_state()[0][:2])

    def perceive(self) -> Percept:
        data, time = self._world.data, self._cycles * self._cycle
        senses, ball, distance = self._world.sense(), None, 0.0
        if self._cycles % 2 == 0 and data.time > 0:
            camera = data.site("camera").xpos, data.site("camera").xmat.reshape(3, 3)
            x, y, z = (data.geom_xpos[self._world.ball_geom] - camera[0]) @ camera[1]
            distance = math.hypot(x, y, z)
            angles = math.degrees(math.atan2(y, x)), math.degrees(math.asin(z / distance))
            if max(map(abs, angles)) <= self._view:
                ball = sighted(tuple(int(100 * each) / 100 for each in (distance, *angles)), camera)
        return Percept(time, senses, self.mode, self._pitch, ball, sight_error(distance))

    def answer(self, motors: np.ndarray, say: bytes = b"") -> None:
        self._world.act(motors)
        self._cycles += 1

    def line_up(self, place: complex) -> None:
        self.place((place.real, place.imag, 0.0), 0j)
        self._cycles += 1
