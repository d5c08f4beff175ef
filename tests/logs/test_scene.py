"""The scene graphs of SimSpark and rcsssmj."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pitchfit.logs import read_log
from pitchfit.logs.clock import steady_clock
from tests.logs import made
from tests.logs.made import nao, spark_line

XYZ = ["x", "y", "z"]
place = st.tuples(*3 * [st.floats(-1e3, 1e3, width=32, allow_subnormal=False)])
spellings = st.sampled_from(["{:g}", "{:.4f}", "{:.8f}", "{:.9f}", "{:E}", "{!r}", "{:12.3f}"])


def body(log, part):
    return log.robots[[f"{part}_{axis}" for axis in XYZ]].to_numpy()


@given(ball=place, parts=st.lists(place, min_size=23, max_size=23), spelling=spellings)
def test_numbers_are_read_as_python_reads_them(read, ball, parts, spelling):
    spell = spelling.format
    log = read(spark_line(1, ball, full=True, robots=nao(parts, True, spell=spell), spell=spell))
    ball, *parts = ([float(spell(value)) for value in each] for each in [ball, *parts])
    assert log.ball[XYZ].to_numpy()[0] == pytest.approx(ball, rel=1e-14)
    assert body(log, "left_foot")[0] == pytest.approx(parts[made.LEFT_FOOT], rel=1e-14)
    assert body(log, "right_foot")[0] == pytest.approx(parts[made.RIGHT_FOOT], rel=1e-14)
    assert body(log, "com")[0] == pytest.approx(np.average(parts, 0, made.NAO_KILOGRAMS), abs=1e-9)


@given(turn=st.tuples(*3 * [st.floats(-3.2, 3.2)]))
def test_any_rotation_becomes_its_quaternion(read, turn):
    rotation = Rotation.from_rotvec(turn)
    axes = " ".join(f"{x:g} {y:g} {z:g} 0" for x, y, z in rotation.as_matrix().T)
    text = spark_line(1, (1, 2, 3), full=True)
    ball = read(text.replace("1 0 0 0 0 1 0 0 0 0 1 0 1 2 3", f"{axes} 1 2 3")).ball
    found = Rotation.from_quat(ball[["qx", "qy", "qz", "qw"]].to_numpy(copy=True)[0])
    assert (found * rotation.inv()).magnitude() < 1e-5


def test_a_nao_is_identified_and_faces_along_its_y_axis(read):
    robot = read(made.simspark(team="Reds (B)")).robots.iloc[3]
    assert robot[["robot", "team", "unum", "model"]].tolist() == ["left-7", "Reds (B)", 7, "nao1"]
    assert robot[["x", "z", "yaw"]].tolist() == pytest.approx([0.03, 0.4, np.pi / 2])


def test_an_omitted_transform_repeats_the_last_and_is_not_fresh(read):
    ball = read(made.simspark([(1, 0, 0), None, (2, 0, 0)])).ball
    assert (ball.x.tolist(), ball.fresh.tolist()) == ([1, 1, 2], [True, False, True])


def test_a_child_is_placed_relative_to_its_parent(read):
    log = read(made.rcsssmj([(1, 2, 3)]).replace(made.slt((0, 0, 0)), made.slt((10, 0, 0))))
    assert log.ball[XYZ].to_numpy().tolist() == [[11, 2, 3]]
    assert (log.header["goal_width"], log.header["goal_depth"]) == (7, 2)


def test_robots_join_and_leave_at_full_scenes(read):
    def frame(time, full, *shirts):
        robots = "".join(nao(made.standing(unum), full, unum) for unum in shirts)
        return spark_line(time, (0, 0, 0), full, robots=robots)

    text = frame(1, True, 2) + frame(2, True, 2, 5) + frame(3, True, 5) + frame(4, False, 5)
    robots = read(text + frame(5, True, 2)).robots
    assert robots.frame.tolist() == [0, 1, 1, 2, 3, 4]
    assert robots.unum.tolist() == robots.x.tolist() == [2, 2, 5, 5, 5, 2]


def test_roboviz_drawings_and_socket_framing_change_nothing(read):
    lines = made.simspark().splitlines()
    drawn = "\n".join(f"[1, -2, 3][0, 0]{line}" for line in lines)
    framed = b"".join(len(line).to_bytes(4) + line.encode() for line in lines)
    for content in (drawn, framed):
        pd.testing.assert_frame_equal(read(content).ball, read(made.simspark()).ball)


def test_an_empty_first_scene_and_a_first_line_with_no_time(read):
    empty = "((FieldLength 30))(RSG 0 1)()\n" + spark_line(0.02, (5, 5, 5))
    log = read(empty + made.simspark())
    assert log.ball.x.tolist() == [x for x, _, _ in made.roll()]
    assert "no full scene before them" in log.warnings[0]


def test_the_spl_ball_has_no_mesh(read):
    text = made.simspark().replace("models/soccerball.obj", "StdUnitSphere")
    assert read(text).ball.x.tolist() == [x for x, _, _ in made.roll()]


def test_a_short_diff_does_not_shift_the_nodes_after_the_gap(read):
    text = made.simspark(team="Reds").replace("(RDS 0 1)((nd(nd))", "(RDS 0 1)((nd)")
    log = read(text)
    pd.testing.assert_frame_equal(log.robots, read(made.simspark(team="Reds")).robots)
    assert "shorter or longer" in log.warnings[0]


def test_a_run_that_starts_inside_the_cut_line_of_the_last(read):
    log = read(made.rcsssmj()[:-60] + made.rcsssmj())
    assert log.ball.run.tolist() == 11 * [0] + 12 * [1]


def test_another_ball_within_a_file_is_named(read):
    log = read(made.simspark() + made.simspark().replace("Radius 0.042", "Radius 0.05"))
    assert "ball_radius changes from 0.042 to 0.05" in log.warnings[0]


def test_time_that_never_runs_is_assumed_aloud_or_given(read):
    text = made.simspark(times=[0] * 12)
    assert "--fps" in read(text).assumptions[0]
    assert np.diff(read(text, fps=50).ball.t) == pytest.approx(0.02)


@given(
    every=st.sampled_from([1, 2, 10]),
    start=st.integers(0, 500),
    frozen=st.integers(0, 40),
)
def test_the_clock_is_steady_through_drift_and_stoppages(every, start, frozen):
    steps = np.full(100 * every, 0.02, np.float32)
    running = np.cumsum(np.insert(steps, 0, start), dtype=np.float32)[::every]
    times = np.array([float(f"{time:g}") for time in running])
    clock = steady_clock(np.insert(times, 50, [times[50]] * frozen), assumed_interval=1)
    assert np.diff(clock.t) == pytest.approx(0.02 * every)
    assert not clock.run.any()


def test_the_sample_ball_rests_where_the_server_puts_it(raw):
    log = read_log(raw / "simspark-nao/ball_a.stream.log.xz")
    assert (len(log.ball), log.ball_radius, log.warnings) == (9547, 0.042, ())
    assert log.ball.z.median() == pytest.approx(0.04027, abs=1e-4)
    assert np.diff(log.ball.t) == pytest.approx(0.04)
    assert (np.diff(log.ball.game_time) == 0).any()


@pytest.mark.parametrize(
    ("path", "model", "torso"),
    [
        ("simspark-nao/walk_ut.sparkmonitor.log.xz", "nao0", (0.33, 0.36)),
        ("rcsssmj-t1/walk_a.log.xz", "T1", (0.5, 0.68)),
    ],
)
def test_a_sample_robot_stands_on_its_feet(raw, path, model, torso):
    robots = read_log(raw / path).robots
    assert robots.model.iloc[-1] == model
    assert torso[0] < robots.z.median() < torso[1]
    assert 0.7 < (robots.com_z / robots.z).median() < 1
    assert 0 < robots[["left_foot_z", "right_foot_z"]].min(axis=1).median() < 0.06
    apart = robots.left_foot_x - robots.right_foot_x, robots.left_foot_y - robots.right_foot_y
    leftward = apart[1] * np.cos(robots.yaw) - apart[0] * np.sin(robots.yaw)
    assert 0.05 < leftward.median() < 0.3
