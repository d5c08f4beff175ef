"""Where one player is put through trials: on the real server, or in this process."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from pitchfit.agent.soccer.percept import Mode, Percept, SoccerBody
from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.rcsssmj import PITCHES, field_of_width, sight_error, sighted
from pitchfit.agent.soccer.team import join, warm_up
from pitchfit.errors import PitchfitError
from pitchfit.platforms.ground import TEAM, UNUM, Ground, Pose
from pitchfit.platforms.rcsssmj.physics import physics
from pitchfit.platforms.rcsssmj.record import FULL_RULES as FULL_RULES
from pitchfit.platforms.rcsssmj.record import Rcsssmj
from pitchfit.platforms.record import Where
from pitchfit.recording.following import Sighting
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.address import Address
from pitchfit.servers.framing import readable
from pitchfit.servers.rcsssmj.trainer import Trainer

RENEW_AFTER_SECONDS = 40 * 60
"""A half of the full rules lasts 45 minutes."""
_CLOSED = (OSError, ValueError)
"""What `select` raises for a socket that we have closed."""


class _TrueBall:
    """Follows a trainer's frames, also while nobody asks, since unread ones stall the server."""

    def __init__(self, trainer: Trainer) -> None:
        self.watcher = BallWatcher(trainer.name)
        self._trainer, self._reading = trainer, threading.Lock()
        self._latest: Sighting | None = None
        threading.Thread(target=self._follow, daemon=True).start()

    def now(self) -> Sighting | None:
        """It reads too, because on a busy machine the thread falls many cycles behind a player."""
        with self._reading, suppress(*_CLOSED):
            for frame in self._trainer.waiting():
                self._latest = self.watcher.read(frame)
        return self._latest

    def _follow(self) -> None:
        with suppress(PitchfitError, *_CLOSED):
            while readable([self._trainer], None):
                self.now()


class ServerGround(Ground):
    """Places are in the team's frame, whichever side the server gave it."""

    def __init__(self, kit: Kit, body: SoccerBody, trainer: Trainer) -> None:
        self._body, self._trainer, self._kit = body, trainer, kit
        self._truth = _TrueBall(trainer)
        self._side = -1 if self._idle_until(lambda _: bool(self._truth.now())).on_right else 1
        self.field = field_of_width(self._truth.watcher.field_width)

    @property
    def body(self) -> SoccerBody:
        return self._body

    def place(self, pose: Pose, ball: complex) -> None:
        height = self._kit.walk.robot.standing_height
        # At their kick-off, the referee would remove a robot that is moved to their half.
        if self._idle_until(lambda _: True).mode == "their_kick_off":
            self._trainer.drop_ball()
            self._idle_until(lambda p: p.mode == "play_on")
        # The robot goes aside first, or the ball could be put down in its way.
        self._move(pose, 10 * height)
        self.launch(ball, 0j)
        self._trainer.drop_ball()
        self._idle_until(lambda p: abs(self.ball()[1] - ball) < 0.01 and p.senses[2] > 2 * height)
        self._move(pose, height)
        self._idle_until(lambda p: math.dist(p.senses[:3], (*pose[:2], height)) < 0.05)

    def _move(self, pose: Pose, height: float) -> None:
        (x, y, heading), side = pose, self._side
        turned = heading if side > 0 else heading + math.pi
        self._trainer.move_agent(TEAM, UNUM, (side * x, side * y, height), turned)

    def _idle_until(self, is_ready: Callable[[Percept], bool]) -> Percept:
        limp = np.zeros((len(self._kit.walk.robot.joints), 5))
        for _ in range(500):
            percept = self.body.perceive()
            if percept.mode == "game_over":
                raise PitchfitError(f"the game on {self._trainer.name} is over; restart it")
            self.body.answer(limp)
            if is_ready(percept):
                return percept
        raise PitchfitError(f"{self._trainer.name} did not obey its trainer")

    def launch(self, ball: complex, velocity: complex) -> None:
        ball, velocity = self._side * ball, self._side * velocity
        position = (ball.real, ball.imag, self._kit.ball.rest_height)
        self._trainer.place_ball(position, (velocity.real, velocity.imag, 0.0))

    def ball(self) -> tuple[float, complex]:
        seen = self._truth.now()
        assert seen is not None
        return seen.time, self._side * complex(*seen.position[:2])


class _JoinedGround(ServerGround):
    """Takes a new private server between trials, since the referee stops all play at half-time."""

    def __init__(self, kit: Kit, field: str, address: Address | None, stack: ExitStack) -> None:
        self._kit, self._field, self._address, self._stack = kit, field, address, stack
        self._join()

    def _join(self) -> None:
        self._stack.close()
        enter, kit = self._stack.enter_context, self._kit
        server = self._address or enter(Rcsssmj().serve(kit.walk, field=self._field))
        body = enter(join(kit, server.host, server.agent_port, TEAM, UNUM))
        super().__init__(kit, body, enter(Trainer.open(server.host, server.monitor_port, None)))

    def place(self, pose: Pose, ball: complex) -> None:
        if not self._address and self.ball()[0] > RENEW_AFTER_SECONDS:
            self._join()
        super().place(pose, ball)


@contextmanager
def server_ground(kit: Kit, field: str = "fifa", where: Where = "private") -> Iterator[Ground]:
    # First, because a server without players runs as fast as it can.
    warm_up(kit)
    with ExitStack() as stack:
        if where == "in process":
            yield LocalGround(kit, field)
        else:
            yield _JoinedGround(kit, field, None if where == "private" else where, stack)


class LocalGround(Ground):
    """The server's physics and sight, several times quicker, with no goals and no referee."""

    def __init__(self, kit: Kit, field: str = "fifa") -> None:
        warm_up(kit)
        self._world, self._pitch = physics(kit.walk, ball=True), PITCHES[field]
        self.field = field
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
