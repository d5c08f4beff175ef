"""These need a real rcssserver3d. No two runs on it are the same, so their limits are wide."""

import json
import os
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.simspark.body import SimsparkBody
from pitchfit.agent.simspark.nao import BODY_TYPES, nao
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.agent.soccer.player import Kit, Player
from pitchfit.agent.soccer.team import join, team_on
from pitchfit.ball.results import BallReport
from pitchfit.gait.config import WalkFile
from pitchfit.gait.controller import ANGLES
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.gait.walker import Walker
from pitchfit.pipeline.confirm_nao import stage
from pitchfit.platforms.simspark import arena as arenas
from pitchfit.platforms.simspark.untuned import untuned_walk
from pitchfit.servers.framing import Connection
from pitchfit.servers.simspark.launch import local_server
from pitchfit.workflow.stage import Profile

pytestmark = pytest.mark.usefixtures("rcssserver3d")


@pytest.fixture
def config(models, fitted):
    return AgentConfig(
        profile="simspark-nao",
        ball=BallReport.load(fitted("simspark")).config(),
        walk=WalkFile.load(models / "tuned_walk.json").walk,
        play=PlayConfig(skills=SkillsFile.load(models / "tuned_skills.json").skills),
    )


@pytest.mark.parametrize("name", BODY_TYPES)
def test_each_body_type_has_its_own_legs(name, read_poses, foot_errors):
    robot = nao(name)
    bent = {"le1": -0.2, "le3": 0.5, "le4": -1.0, "le5": 0.6}
    motors = np.ones((len(robot.joints), 5))
    motors[:, 0] = [bent.get(joint.name[1:], joint.rest) for joint in robot.joints]
    with local_server(0.02) as server, Connection.open(server.host, server.agent_port) as link:
        body, frames = SimsparkBody(link, robot, "team", 2), []
        for _ in range(40):
            angles = body.sense()[ANGLES:]
            frames += server.monitor.waiting()
            body.act(motors)
    poses = list(read_poses(frames).values())[-1]
    assert np.max(foot_errors(robot, angles, poses), axis=0)[0] < 0.012


def test_a_player_changes_ends_with_its_team(config):
    kit = Kit.of(config, "nao")
    rules = {"ChangeSidesInSecondHalf": True, "RuleHalfTime": 3}
    with (
        local_server(variables=rules) as server,
        join(kit, server.host, server.agent_port, "team", 2) as body,
    ):
        player, seen = Player(kit, 2), []
        for cycle in range(400):
            if cycle == 100:
                server.monitor.send(b"(kickOff Left)")
            server.monitor.waiting()
            seen.append(player.run_cycle(body))
    first, second = seen[90], seen[-1]
    assert (first.on_right, second.on_right, second.mode) == (False, True, "line_up")
    assert second.senses[:2] == pytest.approx(first.senses[:2], abs=0.5)


def test_a_server_that_hangs_is_replaced(monkeypatch):
    monkeypatch.setattr(arenas, "HUNG_SECONDS", 3.0)
    ports = []

    def episode(arena):
        ports.append(arena.server.agent_port)
        if len(ports) == 1:
            (server,) = [
                child
                for child in psutil.Process().children(recursive=True)
                if child.name() == "rcssserver3d"
            ]
            os.kill(server.pid, signal.SIGSTOP)
        arena.put((-3.0, 1.0, 0.5))
        # The first frame may still be on its way.
        walker = Walker(untuned_walk())
        for cycles in range(1, 500):
            arena.act(walker.step(arena.sense(), (0.0, 0.0, 0.0)))
            if cycles >= 30 and arena.frames():
                break
        return arena.frames()[-1].torso[:2]

    np.testing.assert_allclose(arenas.on_arena(nao(), episode), (-3.0, 1.0), atol=0.03)
    assert len(set(ports)) > 1


def test_the_agent_walks_at_the_speed_that_it_is_given(cli, config, tmp_path):
    config.save(path := tmp_path / "agent.json")
    with local_server(1.0) as server:
        options = ["--port", server.agent_port, "--beam", "-10,2,0", "--seconds", 7]
        outcome = cli("agent", path, *options, "--walk", "0.5,0,0", "--trace", tmp_path / "t.csv")
    assert outcome.code == 0, outcome.err
    places = np.loadtxt(tmp_path / "t.csv", delimiter=",", skiprows=1)[:, 2:4]
    assert np.linalg.norm(places[-1] - places[-151]) / 3 == pytest.approx(0.5, rel=0.15)


def test_both_teams_line_up_in_their_own_half_and_hear_their_own(config):
    kit = Kit.of(config, "the config")
    with (
        local_server(1.0) as server,
        team_on(kit, server.host, server.agent_port, "Left", [7]) as left,
        team_on(kit, server.host, server.agent_port, "Right", [7, 3]) as right,
    ):
        right.play(4.0)
        for member in (*left.members, *right.members):
            player, percept = member.player, member.percept
            home = percept.pitch.point(kit.play.tactics.home_of(player.unum))
            assert abs(complex(*percept.senses[:2]) - home) < 0.3
            mates = {7, 3} - {player.unum} if member in right.members else set()
            assert player.model.calls.at(percept.time).keys() == mates


def test_the_stage_walks_kicks_gets_up_and_scores(project):
    runs = {"sprints": 6, "command_runs": 1, "kicks": 3, "get_ups": 2, "solos": 2}
    settings = json.loads(Path("params.yaml").read_text())
    Path("params.yaml").write_text(json.dumps({"simspark": settings["simspark"] | {"runs": runs}}))
    stage(Profile("simspark-nao"))
    metrics = json.loads(Path("reports/simspark-nao/nao.metrics.json").read_text())
    assert metrics["nao_confirmed"] == 1
    assert metrics["nao_top_speed"] > 1.0
    assert metrics["nao_kick_distance"] > 2
    assert metrics["nao_get_ups"] > 0 and metrics["nao_solo_goals"] > 0


def test_skills_are_tuned_by_the_command(cli, project, monkeypatch, tmp_path):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    search = {"generations": 1, "population": 4, "seeds": 1, "sigma": 0.01, "confirm_seeds": 2}
    rounds = {name: {"skill": name, "search": search} for name in ("long", "get_up_back")}
    Path("params.yaml").write_text(json.dumps({"tune_skills": {"rounds": rounds}}))
    outcome = cli("tune-skills", "simspark-nao", "--workers", 1)
    assert outcome.code == 0, outcome.err
    kick, get_up = SkillsFile.load(Path("tuned_skills.json")).rounds[-2:]
    assert kick.start_score["distance"] > 1 and get_up.start_score["falls"] < 1
