import math
from pathlib import Path

import numpy as np
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.logs import ReadOptions, read_log
from pitchfit.logs.formats.gamebots import kick_settings, repositions

PUBLIC = Path(__file__).parents[3] / "shared" / "logs" / "public"


def pose(t, x, name="SB", z=-0.04, turn="0.00,0.00,0.00"):
    time = "" if t is None else f"{{Time {t:.2f}}} "
    return (
        f"SEN {time}{{Type GroundTruth}} {{Name {name}}} {{Location {x:.2f},1.00,{z}}} "
        f"{{Orientation {turn}}}"
    )


@pytest.fixture
def capture(tmp_path):
    def read(*lines, **options):
        path = tmp_path / "capture.txt"
        path.write_bytes("\r\n".join(["NFO {Gametype BotDeathMatch}", *lines, ""]).encode())
        return read_log(path, ReadOptions(**options))

    return read


def test_poses_are_found_by_name_among_chatter(capture):
    log = capture(
        "sending\n1307621158.84",
        pose(1, 0.5),
        pose(1, 3, "Dog", turn="0.00,0.00,4.71"),
        "SEN {Type INS} {Name INS} {Location 9,9,9}",
        "SEN {Time 1.1} {Type RangeScanner} {Range 2.19,2.1\n,2.44,2.52}",
        "< SEN{time 1.2}{TYPE groundtruth}{Name SB Location 0.6, 1,-0.04}{Name Dog Location 3,1,0}",
    )
    assert (log.format, log.server, log.warnings) == ("gamebots", "usarsim", ())
    assert log.ball[["t", "x", "y", "z"]].values.tolist() == [
        [1, 0.5, 1, 0.04],
        [1.2, 0.6, 1, 0.04],
    ]
    assert list(log.robots.robot) == ["Dog", "Dog"]
    assert list(log.robots.frame) == list(log.ball.frame) == [0, 1]
    assert log.robots.yaw[0] == pytest.approx(-math.pi / 2, abs=0.01)


@pytest.mark.parametrize(
    ("z", "up", "height"), [(0.04, None, 0.04), (-0.04, "z", -0.04), (2, "-z", -2)]
)
def test_the_direction_of_z_is_inferred_or_set(capture, z, up, height):
    assert capture(pose(1, 0, z=z), up=up).ball.z[0] == height


def test_turning_z_up_mirrors_the_rotation(capture):
    down = capture(pose(1, 0, turn="0.3,0.5,0.7")).ball.iloc[0]
    up = capture(pose(1, 0, turn="0.3,0.5,0.7"), up="z").ball.iloc[0]
    assert (down.qw, down.qx, down.qy, down.qz) == pytest.approx((up.qw, -up.qx, -up.qy, up.qz))
    assert (up.qw, up.qx, up.qy, up.qz) == pytest.approx((0.9126, 0.0521, 0.2794, 0.2938), abs=1e-4)


def test_the_ball_is_the_one_spawned_or_marked(capture):
    lines = pose(1, 1, "A"), pose(1, 2, "B")
    assert capture(*lines).ball.empty
    assert list(capture("INIT {ClassName USARBot.SoccerBall}{Name B}", *lines).ball.x) == [2]
    assert list(capture("INIT {ClassName USARBot.SoccerBall}", lines[0]).ball.x) == [1]
    assert list(capture(*lines, marker="A").ball.x) == [1]
    with pytest.raises(PitchfitError, match="no pose is named C; it has A, B"):
        capture(*lines, marker="C")
    with pytest.raises(PitchfitError, match="name one with --marker"):
        capture(pose(1, 1, "Ball1"), pose(1, 1, "Ball2"))


@pytest.mark.parametrize(
    ("times", "fps", "expected"),
    [
        ([None, 5, None, 6, None], None, [4.5, 5, 5.5, 6, 6.5]),
        ([None] * 3, None, [0, 0.2, 0.4]),
        ([None] * 3, 10, [0, 0.1, 0.2]),
        ([1, 1, 2], None, [1, 2]),
    ],
)
def test_missing_times_are_filled_in_and_repeats_dropped(capture, times, fps, expected):
    assert list(capture(*(pose(t, 0) for t in times), fps=fps).ball.t) == pytest.approx(expected)


@pytest.mark.parametrize("form", ["12:00:01.5 {}", "<< {}", "[DEBUG] received: {}"])
def test_a_loggers_prefix_and_missing_spaces_change_nothing(tmp_path, form):
    lines = [form.format(pose(t, 0.1 * t).replace(" {", "{")) for t in (1, 2, 3)]
    (tmp_path / "client.log").write_text("\n".join(lines) + "\n")
    assert read_log(tmp_path / "client.log").ball["x"].tolist() == [0.1, 0.2, 0.3]


def test_a_cut_pose_is_skipped_with_its_line(capture):
    log = capture(pose(1, 0), pose(2, 0)[:62], pose(3, math.nan))
    assert len(log.ball) == 1
    assert "2, the first at line 3" in log.warnings[0]


def test_a_robot_spawned_before_the_ball_is_warned_of(capture):
    robot, ball = "INIT {ClassName USARBot.ERS}", "INIT {ClassName USARBot.SoccerBall}"
    assert "will not see it" in capture(robot, ball, pose(1, 0)).warnings[0]
    assert not capture(ball, robot, pose(1, 0)).warnings


@pytest.mark.parametrize(
    ("xs", "rows"),
    [
        ([0, 0, 0.01, 0.5, 0.8, 1.0, 1.1, 1.1], []),
        ([0, 0.5, 1, 1.4, 1.4, 1.4], []),
        ([0.1, 0.1, 0.1, 0, 0], [3]),
        ([2, 2.4, 2.8, 3.2, 0, 0], [4]),
        ([-1, 1, 3, 5, 0, 0], [4]),
        ([0, 1, 2, 1.2, 1.2, 1.2], []),
        ([2, 2, 0, -2, -2], [2, 3]),
        ([2, 2, 0], [2]),
        ([2], []),
    ],
)
def test_a_jump_is_a_reposition_and_a_kick_or_a_wall_is_not(xs, rows):
    assert repositions(np.array([[x, 0, 0] for x in xs], float)) == rows


def test_a_reposition_a_placement_a_kick_and_a_new_clock_each_start_a_run(capture):
    log = capture(
        *[pose(1, 2), pose(2, 2), pose(3, 0), pose(4, 0), "SETBALL {Kick Y}{Speed 2.5}"],
        *[pose(5, 0.3), pose(5, 9, "Dog"), pose(6, 0.5), "SETBALL {Location 0.8,1,-0.04}"],
        *[pose(7, 0.65), pose(8, 0.8), pose(9, 0.8), pose(1, 0.8)],
    )
    assert list(log.ball.run) == [0, 0, 1, 2, 2, 2, 2, 3, 3, 4]
    assert list(log.robots.run) == [2]
    assert kick_settings(log) == {2: 2.5}


def test_a_capture_without_poses_says_so(capture):
    assert "no GroundTruth pose" in capture("STA {Battery 3}").warnings[0]


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public captures")
def test_the_real_capture_of_a_wheeled_robot():
    log = read_log(PUBLIC / "ap2dx_capture.txt.xz")
    robot = log.robots
    assert (len(robot), len(log.ball), log.warnings) == (100, 0, ())
    assert robot[["t", "x", "y", "z"]].iloc[0].tolist() == [395.3833, 4.5, 1.9, 1.85]
    assert robot.t.diff().mean() == pytest.approx(0.2, abs=0.002)
    assert robot.yaw.iloc[7] == pytest.approx(0.73)
