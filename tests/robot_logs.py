"""Agents' logs from the server's own simulation, run in this process, with changed physics."""

import re
from collections import deque
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from rcsssmj.games.soccer.server.soccer_action_parser import SoccerActionParser
from rcsssmj.games.soccer.sim.soccer_sim import SoccerSimulation
from rcsssmj.games.soccer.soccer_fields import create_soccer_field
from rcsssmj.server.perception_encoder import DefaultPerceptionEncoder

from pitchfit.agent.body import RcsssmjBody
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.walking import walk_episode
from pitchfit.gait.episodes import Episode

MODELS = Path(__file__).parents[1] / "models"


class Wire:
    """Stands for an agent's connection, and keeps every message.

    `alter` edits the robot's MjSpec. `delay` is in cycles, and `late` is the share of actions that
    miss theirs. `shoves` is the chance in a cycle of a push, or of a ball thrown at the legs.
    """

    name = "the server"

    def __init__(self, alter=None, delay=1, late=0.0, shoves=0.0, reword=None, seed=0):
        self.sim = SoccerSimulation(create_soccer_field("fifa"))
        load = self.sim.spec_provider.load_robot_spec

        def altered(robot):
            spec = load(robot)
            if alter:
                alter(spec)
            return spec

        self.sim.spec_provider.load_robot_spec = altered
        self.sim.init()
        self.sim.step([])
        self.waiting, self.missed = deque([[]] * delay), []
        self.late, self.shoves, self.reword = late, shoves, reword or (lambda message: message)
        self.random, self.lines, self.agent = np.random.default_rng(seed), [], None

    def send(self, message):
        message = self.reword(message)
        self.lines.append(b"> " + message)
        if self.agent is None:
            robot, team, unum = message.decode()[6:-1].split()
            asked = SimpleNamespace(model_name=robot, team_name=team, player_no=int(unum))
            (self.agent,) = self.sim.add_players([asked])
            self.sim.mj_data.ctrl[:] = 0
            return
        actions = self.missed + SoccerActionParser().parse_action(
            message, self.agent.agent_id.prefix
        )
        is_late = self.random.random() < self.late
        self.missed = actions if is_late else []
        self.waiting.append([] if is_late else actions)
        self.agent.set_actions(self.waiting.popleft())
        if self.random.random() < self.shoves:
            self._shove()
        self.sim.step([])

    def _shove(self):
        root = self.sim.mj_data.joint(self.agent.root_joint_name)
        if self.random.random() < 0.5:
            root.qvel[:2] += self.random.normal(0, 0.08, 2)
        else:
            ball = self.sim.mj_data.joint("ball-root")
            ball.qpos[:3], ball.qvel[:3] = (
                (root.qpos[0] + 0.4, root.qpos[1] + 0.1, 0.11),
                (-2, 0, 0),
            )

    def receive(self):
        self.sim.generate_perceptions()
        message = bytes(DefaultPerceptionEncoder().encode(self.agent.perceptions))
        self.lines.append(b"< " + message)
        return message


def walking_log(path, seconds=8.0, robot="T1", top=0.8, noise=0.0, **wire):
    """The committed walk under varied commands, beamed up again after each fall."""
    config = AgentConfig.load(MODELS / f"rcsssmj-{robot.lower()}/agent.json").walk
    connection = Wire(**wire)
    body = RcsssmjBody(connection, config.robot, "Test", 2)
    while (left := seconds - len(connection.lines) / 100) > 0.5:
        speeds = connection.random.uniform((-0.3, -0.2, -1), (top, 0.2, 1), (5, 3))
        commands = tuple((0.5 + 1.5 * n, tuple(speed)) for n, speed in enumerate(speeds))
        walk_episode(body, config, Episode(seconds=min(left, 8), commands=commands))
    text = b"\n".join(connection.lines) + b"\n"
    path.write_bytes(with_noise(text, noise) if noise else text)
    return path


def with_noise(text, size):
    """At `size` 1: 0.1 deg on angles and the torso's turn, 2 deg/s on rates and 2 mm on place."""
    random = np.random.default_rng(1)
    spreads = {b"ax": 0.1, b"vx": 2.0, b"rt": 2.0, b"p": 0.002, b"q": 0.0009}

    def noisy(found):
        values = np.array(found[2].split(), float)
        values += size * random.normal(0, spreads[found[1]], len(values))
        return b"(%b %b)" % (found[1], b" ".join(b"%.3f" % value for value in values))

    return re.sub(rb"\((ax|vx|rt|p|q) ([^)]+)\)", noisy, text)
