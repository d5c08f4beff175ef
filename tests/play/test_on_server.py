"""The commands and the player, on the real server."""

import gzip
import json
import shutil
import socket
import sys
import time

import pandas as pd
import pytest

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.team import join
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.play.match import MatchResult, Visitor, play_match
from pitchfit.evaluation.play.trials import solo_trial
from pitchfit.gait.episodes import Episode
from pitchfit.logs import read_log
from pitchfit.platforms.rcsssmj.grounds import server_ground
from pitchfit.platforms.rcsssmj.on_server import walk_through_agent
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.process import free_ports
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.tuning.play.drills import cycles, settled
from tests.robot_logs import MODELS


def test_alone_it_scores(kit):
    with server_ground(kit) as ground:
        assert solo_trial(ground, kit, (39.0, 4.0, 0.0), 43 + 3j, 30).seconds


def test_trials_follow_the_side_and_the_field_that_a_running_server_gives(kit):
    with local_server(field="fifa7vs7") as server:
        with join(kit, server.host, server.agent_port, "Earlier", 1):
            pass
        with server_ground(kit, where=server) as ground:
            assert ground.field == "fifa7vs7"
            run = solo_trial(ground, kit, (14.0, 4.0, 0.0), 18 + 3j, 30)
            assert run.seconds and run.ball[-1][0] > 27 and run.beam_fell is False
            # It is now their kick-off, which bars their half.
            ground.place((14.0, 4.0, 0.0), 18 + 3j)
            percept = ground.body.perceive()
            assert percept.on_right and percept.senses[0] == pytest.approx(14, abs=0.1)
        with pytest.raises(PitchfitError, match="only before kick-off"):
            walk_through_agent(kit.walk, [Episode(seconds=0.1)], server, 1)


def test_the_true_ball_keeps_up_with_the_player_however_slowly_it_is_read(kit, monkeypatch):
    read = BallWatcher.read
    with server_ground(kit) as ground:
        player = settled(ground, kit, (0.0, 5.0, 0.0), 9 + 0j)
        monkeypatch.setattr(BallWatcher, "read", lambda *frame: time.sleep(0.03) or read(*frame))
        lags = [percept.time - ground.ball()[0] for percept in cycles(ground, kit, player, 1.0)]
    # The server sends a frame every second cycle.
    assert max(lags) < 1.5 * kit.walk.cycle


def test_the_server_survives_a_k1_touching_the_ball():
    k1 = Kit.of(AgentConfig.load(MODELS / "rcsssmj-k1/agent.json"), "K1")
    with server_ground(k1) as ground:
        assert solo_trial(ground, k1, (39.0, 4.0, 0.0), 43 + 3j, 40).seconds


def test_a_long_study_gets_a_new_server_before_half_time(kit, monkeypatch):
    monkeypatch.setattr("pitchfit.platforms.rcsssmj.grounds.RENEW_AFTER_SECONDS", 0)
    with server_ground(kit) as ground:
        ground.place((0.0, 5.0, 0.0), 3 + 0j)
        first = ground.body
        ground.place((2.0, -5.0, 0.0), -3 + 1j)
        assert ground.body is not first
        assert ground.body.perceive().senses[:2] == pytest.approx([2, -5], abs=0.05)
        assert ground.ball()[1] == pytest.approx(-3 + 1j, abs=0.01)


def test_a_match_is_played_from_both_sides_and_leaves_a_log_and_a_report(cli, config, tmp_path):
    done = cli("match", config, "--numbers", "7", "--seconds", 11, "--out", tmp_path)
    assert done.code == 0, done.err
    assert "Left 0, Right 0" in done.out
    assert (tmp_path / "match.png").read_bytes().startswith(b"\x89PNG")
    result, log = MatchResult.load(tmp_path / "match.json"), read_log(tmp_path / "match.log.gz")
    assert result.sides[0].players[0].kicks >= 1
    assert result.provenance.inputs == {str(config): files.sha256(config)}
    kicks = pd.read_csv(tmp_path / "events.csv").query("event == 'kick'")
    assert kicks.robot.iloc[0] == "left-7"
    assert (kicks.robot == "left-7").sum() == result.sides[0].players[0].kicks
    assert f"Right played {config}" in (tmp_path / "report.html").read_text()
    assert log.ball.x.max() > 3
    lined_up = log.robots[log.robots.t >= result.kick_off].groupby("team").x.first()
    assert lined_up["Left"] == pytest.approx(-lined_up["Right"], abs=0.1)
    assert lined_up["Left"] < -3
    waiting = log.ball[log.ball.play_mode.str.startswith("KickOff")].t.max()
    right = log.robots[
        (log.robots.team == "Right") & log.robots.t.between(result.kick_off, waiting)
    ]
    assert 5.5 < right.x.min() <= right.x.max() < 15


def test_any_team_plays_by_its_start_command(kit, config, tmp_path):
    words = ["team", str(config), "--port", "{port}", "--team", "{team}", "--players", "1"]
    visitor = Visitor([sys.executable, "-m", "pitchfit", *words], tmp_path)
    result = play_match({"Guests": visitor, "Hosts": kit}, [7], 1, "fifa7vs7")
    assert [(side.name, len(side.players)) for side in result.sides] == [
        ("Guests", 0),
        ("Hosts", 1),
    ]
    broken = Visitor([sys.executable, "-c", "exit('no licence')"], tmp_path)
    with pytest.raises(PitchfitError, match="Guests did not bring 1 players: no licence"):
        play_match({"Guests": broken, "Hosts": kit}, [7], 1, "fifa7vs7")


def test_a_match_keeps_its_log_if_the_server_dies(cli, config, tmp_path, monkeypatch):
    def die(kits, numbers, seconds, field, log, *_):
        log.write_text("frames so far")
        raise PitchfitError("the server closed the connection")

    monkeypatch.setattr("pitchfit.evaluation.play.match.play_match", die)
    (tmp_path / "match.log.gz").write_text("an earlier match")
    done = cli("match", config, "--out", tmp_path)
    assert done.code == 1 and "unfinished.log.gz" in done.err and "closed" in done.err
    assert gzip.decompress((tmp_path / "unfinished.log.gz").read_bytes()) == b"frames so far"
    assert (tmp_path / "match.log.gz").read_text() == "an earlier match"


def test_a_port_for_viewers_that_is_taken_is_named(cli, config, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("match", config, "--viewer-port", port, "--out", tmp_path)
    assert done.code == 1 and f"port {port} is taken" in done.err


def test_a_team_joins_and_takes_its_roles(cli, config):
    with local_server(realtime=True, options=["--sync"]) as server:
        done = cli("team", config, "--port", server.agent_port, "--players", 3, "--seconds", 1)
    assert done.code == 0, done.err
    assert [line.partition(";")[0] for line in done.out.splitlines()] == [
        "1: goalkeeper",
        "2: defender",
        "7: forward",
        "score: 0-0",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["team", "--numbers", "1,1"], "different numbers from 1 to 11"),
        (["team", "--numbers", "1", "--players", 2], "not both"),
        (["team", "--team", "a b"], "the team's name"),
        (["team", "--seconds", "nan"], "--seconds is nan"),
        (["match", "--field", "moon"], "fifa or fifa7vs7"),
    ],
)
def test_a_bad_option_is_named(cli, config, arguments, words):
    done = cli(arguments[0], config, *arguments[1:])
    assert done.code == 1
    assert words in done.err


def test_without_a_server_the_port_is_named(cli, config):
    (port,) = free_ports(1)
    done = cli("team", config, "--port", port)
    assert done.code == 1
    assert str(port) in done.err


def test_a_config_that_cannot_play_is_refused(cli, kit, config, tmp_path):
    AgentConfig(profile="rcsssmj-t1", walk=kit.walk).save(walker := tmp_path / "walker.json")
    assert "it has no ball or play" in cli("match", walker, "--out", tmp_path).err
    content = json.loads(shutil.copy(config, tmp_path / "odd.json").read_text())
    content["play"]["skills"]["head"]["yaw"] = "neck"
    (tmp_path / "odd.json").write_text(json.dumps(content))
    assert "they differ in neck" in cli("match", tmp_path / "odd.json", "--out", tmp_path).err
