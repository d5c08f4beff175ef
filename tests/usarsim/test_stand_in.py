import math
import socket
from contextlib import contextmanager

import pytest

from pitchfit.errors import PitchfitError
from pitchfit.servers.usarsim import Client, SpawnOrderWarning
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.stand_in import StandInServer
from pitchfit.usarsim.stand_in_ball import StandInSettings

SETTINGS, DEFAULTS = StandInSettings(drag=1, kick_speeds=(0.5, 1, 2)), BallSection()


@contextmanager
def stand_in(settings=SETTINGS, section=DEFAULTS, lockstep=True, warn=print):
    server = StandInServer(settings, section, lockstep=lockstep, warn=warn)
    with server.running() as port, Client(port=port, timeout=30) as client:
        yield client


def locations(ball, seconds):
    return [ball.next_pose().location for _ in range(round(seconds * 5))]


def test_it_speaks_first_and_reports_at_5_hz_to_two_decimals():
    with stand_in(lockstep=False) as client:
        connected = socket.create_connection(("127.0.0.1", client.port), 30)
        with connected, connected.makefile("rb") as lines:
            assert lines.readline() == b"NFO {Gametype StandIn} {Level Soccer} {TimeLimit 0}\r\n"
            connected.sendall(b"INIT {classname USARBot.SoccerBall} {Name B1}")
            connected.sendall(b"{Location 1.234,-0.001,-0.04}\r\n")
            for time in (b"0.2000", b"0.4000"):
                assert lines.readline().startswith(
                    b"SEN {Time " + time + b"} {Type GroundTruth} {Name B1} "
                    b"{Location 1.23,0.00,-0.04} {Orientation "
                )


@pytest.mark.parametrize(
    ("goal", "speed", "x"), [("Y", 1, 0.5), ("B", 3, -2), ("Y", None, 1), ("B", 2.5, -1.5)]
)
def test_a_kick_rolls_its_speed_over_the_drag(goal, speed, x):
    with stand_in() as client:
        ball = client.spawn_ball()
        ball.kick(goal, speed)
        assert locations(ball, 8)[-1] == (x, 0, -0.04)


def test_a_second_kick_turns_a_ball_that_has_rolled():
    with stand_in() as client:
        ball = client.spawn_ball(location=(0, 1.5, -0.04))
        ball.kick("Y", 2)
        start = locations(ball, 8)[-1]
        ball.kick("B", 3)
        assert math.dist(start, locations(ball, 8)[-1]) == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize(("place", "seconds"), [((1, 1, -0.04), 10), ((0, 2.5, -0.04), 1)])
def test_a_still_or_out_ball_returns_to_the_middle(place, seconds):
    with stand_in() as client:
        ball = client.spawn_ball()
        ball.place(place)
        assert locations(ball, seconds + 0.2)[-2:] == [place, (0, 0, -0.04)]


def test_scale_and_the_direction_of_z_are_settings():
    settings = StandInSettings(units_per_metre=100, z_down=False)
    with stand_in(settings, BallSection(targetPos=(50, -25, 4))) as client:
        ball = client.spawn_ball(location=(6.9, 0, 0.04))
        assert locations(ball, 2)[-1] == (6.9, 0, 0.04)
        ball.place((7.1, 0, 0.04))
        assert locations(ball, 2)[-1] == (0.5, -0.25, 0.04)


def test_bad_lines_are_reported_and_change_nothing():
    warnings = []
    bad = ["hello", "SETBALL {Kick R}", "SETBALL {Kick Y}{Speed 4}", "SETBALL {Location 1e99,0,0}"]
    with stand_in(warn=warnings.append) as client:
        ball = client.spawn_ball()
        for line in bad:
            ball.connection.send(line)
        assert locations(ball, 1)[-1] == (0, 0, -0.04)
    assert warnings == [f"the stand-in ignored {line!r}" for line in bad]


def test_a_robot_before_the_ball_gets_the_manuals_warning():
    warnings = []
    with stand_in(warn=warnings.append) as client, pytest.warns(SpawnOrderWarning):
        client.spawn_robot("USARBot.ERS", "dog", (0, 0, 0))
    assert "will not see it" in warnings[0]


def test_the_command_prints_the_poses_that_it_watches(cli):
    with stand_in() as client:
        outcome = cli("usarsim", "ball", "--port", client.port, "--kick", "B", "--watch", 8)
    lines = outcome.out.splitlines()
    assert (lines[0], lines[1], lines[-1][-14:]) == (
        "t,x,y,z",
        "0.2,-0.18,0.0,-0.04",
        "-1.0,0.0,-0.04",
    )


def test_a_port_in_use_is_named():
    with stand_in() as client, pytest.raises(PitchfitError, match="use another port"):
        StandInServer(SETTINGS, DEFAULTS, client.port)
