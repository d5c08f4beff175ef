"""A mock of SimSpark's monitor port, which fills the recorded stream's frames with its own ball."""

import lzma
import re
import socket
import threading
from contextlib import suppress

import numpy as np
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.servers.framing import Connection

BEFORE_KICK_OFF, PLAY_ON, KICK_IN, GAME_OVER = 0, 3, 4, 12
RADIUS, INTERVAL = 0.042, 0.04


class MockSimSpark:
    """Reads a command only when nothing has happened for a while, so every run is the same."""

    def __init__(self, scene, diff, drag=1.5, half_time=None, full_time=None, deaf=False):
        self.scene, self.diff = scene, diff.split(b"(nd")
        self.ball_node = scene[: scene.index(b"soccerball.obj")].count(b"(nd") - 1
        self.drag, self.half_time, self.full_time, self.deaf = drag, half_time, full_time, deaf
        self.commands, self.rests, self.kick_ins = [], [], 0
        self.time, self.mode = 0.0, BEFORE_KICK_OFF
        self.position, self.velocity = np.array([0, 0, RADIUS]), np.zeros(3)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(60)
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with (
            self.listener,
            suppress(OSError, PitchfitError),
            Connection(self.listener.accept()[0], "the trainer", 60) as trainer,
        ):
            trainer.send(self.scene)
            while True:
                self.play(trainer)
                self.obey(trainer.receive())

    def play(self, trainer):
        idle, shown, shown_mode = 0, None, None
        while idle < 40 or self.deaf:
            self.step()
            nodes = list(self.diff)
            mode = "" if self.mode == shown_mode else f"(play_mode {self.mode})"
            nodes[0] = f"((time {self.time:g}){mode})(RDS 0 1)(".encode()
            idle, shown_mode = idle + 1, self.mode
            # As on the server, the ball is repeated once it has rolled by 0.005 radians.
            if shown is None or np.abs(self.position - shown).max() > 0.005 * RADIUS:
                idle, shown = 0, self.position.copy()
                place = " ".join(f"{value:g}" for value in shown)
                nodes[self.ball_node] = f" (SLT 1 0 0 0 0 1 0 0 0 0 1 0 {place} 1)".encode()
            trainer.send(b"(nd".join(nodes))

    def step(self):
        if self.mode != PLAY_ON:
            return
        self.time += INTERVAL
        self.velocity *= np.exp(-self.drag * INTERVAL)
        self.velocity[2] -= 9.81 * INTERVAL
        self.position += self.velocity * INTERVAL
        if self.position[2] < RADIUS:
            self.position[2], self.velocity[2] = RADIUS, max(-0.6 * self.velocity[2] - 0.4, 0)
        if (np.abs(self.position[:2]) > (15, 10)).any():
            self.stop(KICK_IN)
            self.kick_ins += 1
        elif self.half_time and self.time > self.half_time:
            self.stop(BEFORE_KICK_OFF)
            self.half_time = None
        elif self.full_time and self.time > self.full_time:
            self.stop(GAME_OVER)

    def stop(self, mode):
        self.mode, self.position, self.velocity = mode, np.array([0, 0, RADIUS]), np.zeros(3)

    def obey(self, command):
        self.commands.append(command.decode())
        if command == b"(playMode PlayOn)":
            self.mode = PLAY_ON
        elif self.mode == PLAY_ON:
            found = re.fullmatch(rb"\(ball \(pos (.*)\)\(vel (.*)\)\)", command)
            self.position, self.velocity = (
                np.array(part.split(), float) for part in found.groups()
            )
            kept = np.exp(-self.drag * INTERVAL)
            self.rests.append((self.position + self.velocity * INTERVAL * kept / (1 - kept))[:2])


@pytest.fixture(scope="session")
def simspark(raw):
    with lzma.open(raw / "simspark-nao" / "ball_a.stream.log.xz") as stream:
        scene, _, diff = (stream.readline().strip() for _ in range(3))
    return lambda **options: MockSimSpark(scene, diff, **options)
