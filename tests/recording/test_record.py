import itertools
import lzma
import socket
from importlib import resources

import mujoco
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.settings import BallSettings
from pitchfit.logs import read_log
from pitchfit.recording.design import design_launches
from pitchfit.recording.watcher import BallWatcher
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.stand_in import StandInServer
from pitchfit.usarsim.stand_in_ball import StandInSettings

FRONTIER = (13.8, 9.2)


@pytest.fixture
def record(cli, tmp_path):
    def run(*options):
        return cli("record", "--out", tmp_path / "ball.log", *options)

    return run


@pytest.fixture
def launches(tmp_path):
    return lambda name="ball": pd.read_csv(tmp_path / f"{name}.launches.csv")


@given(st.integers(0, 2**32))
def test_every_kind_is_launched_into_every_quadrant_with_room_ahead(seed):
    launches = design_launches(48, seed, FRONTIER, 0.042, 9)
    for kind, count in {"roll": 16, "chip": 12, "lob": 12, "drop": 8}.items():
        velocities = [launch.velocity for launch in launches if launch.kind == kind]
        assert len(velocities) == count
        assert len({(vx > 0, vy > 0) for vx, vy, _ in velocities}) == 4
    for launch in launches:
        start, velocity = np.array(launch.position[:2]), np.array(launch.velocity[:2])
        ahead = start + 15 * velocity / max(np.linalg.norm(velocity), 1e-9)
        assert (np.abs([start, ahead]) < FRONTIER).all()


def test_the_seed_decides_the_launches():
    first, again, other = (design_launches(8, seed, FRONTIER, 0.042, 9) for seed in (1, 1, 2))
    assert first == again
    assert not set(first) & set(other)


def true_rest(launch):
    """Where the server's own ball lies 20 s after the launch."""
    world = resources.files("rcsssmj") / "resources/environments/soccer/world.xml"
    model = mujoco.MjModel.from_xml_path(str(world))
    data = mujoco.MjData(model)
    data.qpos[:3], data.qvel[:3] = launch[["x", "y", "z"]], launch[["vx", "vy", "vz"]]
    mujoco.mj_step(model, data, 4000)
    return data.qpos[:2]


def test_its_own_rcsssmj_is_recorded_until_the_ball_truly_rests(cli, tmp_path, launches):
    outcome = cli("record", "--out", tmp_path, "--launches", 2, "--seed", 5, "--top-speed", 3)
    log, table = tmp_path / "ball_5.log.xz", launches("ball_5")
    assert outcome.out.splitlines() == [str(log), str(tmp_path / "ball_5.launches.csv")]
    assert (list(table.kind), set(table.ending)) == (["roll", "drop"], {"still"})
    episodes = find_episodes(read_log(log), BallSettings()).episodes
    for episode, (_, launch) in zip(episodes, table.iterrows(), strict=True):
        assert np.linalg.norm(episode.rest[:2] - true_rest(launch)) < 0.001


def test_simspark_is_put_in_play_and_each_launch_is_logged_to_its_rest(
    record, simspark, launches, tmp_path
):
    server = simspark()
    assert record("--port", server.port, "--launches", 6).code == 0
    table, ball = launches(), read_log(tmp_path / "ball.log").ball
    assert server.commands[0] == "(playMode PlayOn)"
    assert (len(server.commands), server.kick_ins, set(table.ending)) == (7, 0, {"still"})
    assert table[["end_x", "end_y"]].to_numpy() == pytest.approx(np.array(server.rests), abs=1e-3)
    for launch in table.itertuples():
        first = ball[np.isclose(ball.game_time, launch.t_first_frame)].iloc[0]
        assert (first.x, first.y) == pytest.approx(
            (launch.x + 0.04 * launch.vx, launch.y + 0.04 * launch.vy), abs=0.03
        )


def test_a_launch_that_half_time_cuts_short_is_made_again(record, simspark, launches):
    outcome = record("--port", simspark(half_time=2).port, "--launches", 2)
    table = launches()
    assert list(table.ending) == ["interrupted", "still", "still"]
    assert table.vx[0] == table.vx[1]
    assert "1 of 3 launches were interrupted" in outcome.err


def test_a_ball_that_nears_the_lines_is_given_up_and_the_rest_go_on(record, simspark, launches):
    outcome = record("--port", simspark(drag=0.25).port, "--launches", 3, "--top-speed", 50)
    table = launches()
    assert (list(table.kind), table.ending[0]) == (["roll", "drop", "chip"], "out")
    assert "a lower --top-speed" in outcome.err


def test_a_failure_keeps_the_old_log_and_the_launches_so_far(record, simspark, launches, tmp_path):
    (tmp_path / "ball.log").write_text("earlier")
    outcome = record("--port", simspark(full_time=20).port)
    assert outcome.code == 1
    assert "the game is over" in outcome.err
    assert "ball.partial.log" in outcome.err
    assert (tmp_path / "ball.log").read_text() == "earlier"
    assert launches("ball.partial").ending[0] == "still"
    assert read_log(tmp_path / "ball.partial.log").ball.game_time.max() > 19


def test_a_server_that_ignores_the_trainer_is_named(record, simspark, tmp_path):
    outcome = record("--port", simspark(deaf=True).port, "--timeout", 1)
    assert "did not leave BeforeKickOff" in outcome.err
    assert not list(tmp_path.iterdir())


def test_a_silent_port_is_taken_for_the_agents(record):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        outcome = record("--port", silent.getsockname()[1], "--timeout", 0.05)
    assert "give its monitor port" in outcome.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--host", "127.0.0.1"], "needs --port"), (["--top-speed", "nan"], "0.5 to 50")],
)
def test_bad_options_are_named(record, options, cause):
    outcome = record(*options)
    assert (outcome.code, cause in outcome.err) == (1, True)


def stand_in(section=None, **settings):
    settings = StandInSettings(drag=1.5, **settings)
    return StandInServer(settings, section or BallSection(), lockstep=True).running()


def test_usarsim_is_kicked_both_ways_at_each_speed_and_alike_every_time(record, launches, tmp_path):
    captures = []
    for _ in range(2):
        with stand_in() as port:
            assert record("--port", port, "--launches", 6).code == 0
        captures.append((tmp_path / "ball.log").read_bytes())
    table = launches()
    assert len(set(zip(table.goal, table.speed, strict=True))) == 6
    assert set(table.ending) == {"still"}
    assert captures[0] == captures[1]


def test_usarsims_own_reposition_is_not_taken_for_a_resting_point(record, launches):
    with stand_in(BallSection(inRepositionTime=0.5)) as port:
        record("--port", port, "--launches", 3)
    table = launches()
    assert set(table.ending) == {"interrupted"}
    travel = np.hypot(table.end_x - table.x, table.end_y - table.y)
    assert list(travel) == pytest.approx(np.array([0.7, 1.3, 2.1]) / 1.5, abs=0.04)


@pytest.mark.parametrize(
    ("name", "server", "has_robots"),
    [
        ("simspark-nao/ball_a.stream.log.xz", "simspark", False),
        ("simspark-nao/walk_ut.sparkmonitor.log.xz", "simspark", True),
        ("rcsssmj-t1/ball_a.log.xz", "rcsssmj", False),
    ],
)
def test_the_watcher_sees_what_the_reader_does_in_real_streams(
    raw, tmp_path, name, server, has_robots
):
    with lzma.open(raw / name) as stream:
        lines = list(itertools.islice(stream, 600))
    (tmp_path / "start.log").write_bytes(b"".join(lines))
    ball, watcher = read_log(tmp_path / "start.log").ball, BallWatcher("a recording")
    seen = np.array([watcher.read(line).position for line in lines])
    assert seen[ball.frame] == pytest.approx(ball[["x", "y", "z"]].to_numpy())
    assert (watcher.server, watcher.has_robots) == (server, has_robots)
    assert watcher.play_mode == ball.play_mode.iloc[-1]
