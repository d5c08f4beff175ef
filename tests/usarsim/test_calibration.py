import math
import re
import subprocess
import sys

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.logs import read_log
from pitchfit.recording.session import Plan, record_launches
from pitchfit.servers.usarsim import Client
from pitchfit.usarsim.calibration import Calibration, calibrate
from pitchfit.usarsim.ini import BallSection, read_section
from pitchfit.usarsim.kicks import find_kicks
from pitchfit.usarsim.stand_in import HOST, StandInServer
from pitchfit.usarsim.stand_in_ball import TICK, StandInSettings
from pitchfit.usarsim.timers import TimerSettings, best_timers
from pitchfit.usarsim.trial import Roll, judge, try_calibration


def capture_of(truth, path, kicks=9):
    section = BallSection()
    plan = Plan(kicks, usarsim_rule=section.rule(truth.units_per_metre), z_down=truth.z_down)
    with StandInServer(truth, section, lockstep=True).running() as port:
        record_launches(path, plan, (HOST, port))
    return path


@pytest.mark.parametrize(
    "truth",
    [
        StandInSettings(drag=0.35, kick_speeds=(0.6, 1.5, 3.0)),
        StandInSettings(drag=0.9, kick_speeds=(0.4, 1.1, 1.9), z_down=False),
        StandInSettings(drag=1.6, kick_speeds=(2, 4, 6), units_per_metre=100),
        StandInSettings(drag=2.8, kick_speeds=(1, 1.2, 5)),
    ],
)
def test_hidden_physics_is_recovered_through_the_socket_alone(tmp_path, truth):
    log = read_log(capture_of(truth, tmp_path / "kicks.log"))
    found = calibrate([log], BallSection(), truth.units_per_metre, TimerSettings())
    measured = [estimate.value for estimate in found.measurements().values()]
    assert measured == pytest.approx([truth.drag, *truth.kick_speeds], rel=0.05)
    trial = try_calibration(found, truth, kicks=3, seed=1)
    assert trial.calibrated.taken_rolling == 0
    assert trial.calibrated.mean_wait < 1 < 5 < trial.before.mean_wait


def test_serve_record_and_calibrate_as_a_user_runs_them(cli, tmp_path):
    serve = "usarsim serve --port 0 --lockstep --drag 1.2 --kick-speeds 0.9,1.7,2.6"
    command = [sys.executable, "-m", "pitchfit", *serve.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.fullmatch(r".*stand-in.*127\.0\.0\.1:(\d+)\n", server.stdout.readline())[1]
            assert cli("record", "--port", port, "--launches", 9, "--out", tmp_path).code == 0
        finally:
            server.terminate()
    ini = tmp_path / "mine.ini"
    ini.write_bytes(
        b"[A]\r\nb=\xe9\r\n[USARBot.SoccerBall]\r\ninRepositionTime=10\r\nfrontierX=9\r\n"
    )
    out = tmp_path / "out"
    outcome = cli("usarsim", "calibrate", tmp_path / "ball_0.log.xz", "--ini", ini, "--out", out)
    found = Calibration.load(out / "usarsim.json")
    measured = [estimate.value for estimate in found.measurements().values()]
    assert measured == pytest.approx([1.2, 0.9, 1.7, 2.6], rel=0.05)
    assert (out / "USARBot.ini").read_bytes().startswith(ini.read_bytes().replace(b"=10", b"=0.5"))
    assert read_section(out / "USARBot.ini") == found.section
    assert "stand-in" in outcome.err
    assert "stand-in" in (out / "report.html").read_text()

    truth = StandInSettings(drag=1.2, kick_speeds=(0.9, 1.7, 2.6))
    section = found.section.model_copy(update={"frontierX": 700})
    with (
        StandInServer(truth, section, lockstep=True).running() as port,
        Client(port=port) as client,
    ):
        ball = client.spawn_ball()
        ball.kick("Y", 3)
        xs = [ball.next_pose().location[0] for _ in range(40)]
    assert max(xs) == pytest.approx(2.6 / 1.2, abs=0.015)
    assert xs.index(0) * 0.2 < math.log(2.6 / 1.2 / 0.01) / 1.2 + 1


def viscous_roll(speed, drag):
    t = np.arange(0, math.log(speed / drag / 1e-5) / drag, TICK)
    return Roll([(x, 0, 0) for x in (-speed / drag * np.expm1(-drag * t)).tolist()])


@hypothesis.settings(max_examples=20)
@given(st.floats(0.2, 4), st.floats(0.2, 5), st.floats(0.2, 3), st.booleans())
def test_the_timers_never_take_a_rolling_ball_and_barely_wait(drag, speed, wait, whole_numbers):
    settings = TimerSettings(shortest_wait=wait, whole_numbers=whole_numbers)
    timers = best_timers(drag, 250, settings)
    verdict = judge(BallSection(**timers).rule(), [viscous_roll(speed, drag)], 0.01)
    assert verdict.taken_rolling == 0
    assert timers["inRepositionTime"] >= wait - 1e-6
    if whole_numbers:
        assert all(value == int(value) > 0 for value in timers.values())
    else:
        assert verdict.mean_wait < 1.15 * wait + 0.15 / drag + 0.1


def test_a_wider_tolerance_does_take_a_rolling_ball():
    timers = best_timers(0.7, 250, TimerSettings())
    timers["movementTolerance"] *= 1.3
    rolls = [viscous_roll(speed, 0.7) for speed in np.linspace(1, 2, 12)]
    assert judge(BallSection(**timers).rule(), rolls, 0.01).taken_rolling > 0


def written_capture(path, kicks, poses=50):
    """`kicks` holds each one's Speed, and its distance by the time since the kick."""
    lines, t = ["NFO {Gametype BotDeathMatch}"], 0
    for index, (setting, distance) in enumerate(kicks):
        for frame in range(-2, poses):
            t += 0.2
            x = distance(0.2 * frame + 0.19 * index / len(kicks)) if frame >= 0 else 0
            lines += [f"SETBALL {{Kick Y}}{{Speed {setting}}}"] * (frame == 0)
            place = f"{0.8 * x - 2:.2f},{0.6 * x - 1:.2f},-0.04"
            lines.append(
                f"SEN {{Time {t:.1f}}} {{Type GroundTruth}} {{Name SB}} {{Location {place}}}"
            )
    path.write_text("\n".join(lines) + "\n")
    return read_log(path)


def test_a_ball_with_constant_friction_still_gives_its_speed_and_safe_timers(tmp_path):
    def distance(t):
        return 1.5 * min(t, 5) - 0.15 * min(t, 5) ** 2

    log = written_capture(tmp_path / "real.log", [(2, distance)] * 6)
    found = calibrate([log], BallSection(), 250, TimerSettings())
    assert not found.stand_in
    assert found.kick_speeds["2"].value == pytest.approx(1.5, rel=0.05)
    assert "no kick of a still ball has Speed 1" in found.kick_speeds["1"].reason
    roll = Roll([(distance(t), 0, 0) for t in np.arange(0, 6, TICK)])
    assert judge(found.section.rule(), [roll], 0.01).taken_rolling == 0


@pytest.mark.parametrize("quadratic", [0.6, 1.5])
def test_a_drag_that_grows_with_speed_does_not_make_the_tolerance_too_wide(tmp_path, quadratic):
    def rolled_from(speed):
        return lambda t: math.log1p(-quadratic * speed / 0.3 * math.expm1(-0.3 * t)) / quadratic

    kicks = [(setting, rolled_from(0.7 * setting)) for setting in (1, 2, 3)] * 3
    log = written_capture(tmp_path / "air.log", kicks, poses=110)
    found = calibrate([log], BallSection(), 250, TimerSettings())
    assert 0.3 < found.final_drag.value < 0.85 * found.drag.value
    rolls = [Roll([(at(t), 0, 0) for t in np.arange(0, 40, TICK)]) for _, at in kicks[:3]]
    verdict = judge(found.section.rule(), rolls, 0.01)
    assert verdict.taken_rolling == 0
    assert verdict.mean_wait < 2


def test_rolls_that_are_never_seen_to_end_are_warned_of(cli, tmp_path):
    written_capture(tmp_path / "cut.log", [(2, lambda t: -3 * math.expm1(-0.5 * t))] * 4, poses=15)
    outcome = cli("usarsim", "calibrate", tmp_path / "cut.log", "--out", tmp_path)
    assert "unchecked on a slow ball" in outcome.err
    assert "no roll was seen to its end" in (tmp_path / "report.html").read_text()


def test_a_file_without_the_balls_section_is_warned_of(cli, tmp_path):
    written_capture(tmp_path / "kicks.log", [(2, lambda t: -math.expm1(-t))] * 4)
    ini = tmp_path / "UT2004.ini"
    ini.write_text("[URL]\nPort=7777\n")
    outcome = cli("usarsim", "calibrate", tmp_path / "kicks.log", "--ini", ini, "--out", tmp_path)
    assert "sets nothing under [USARBot.SoccerBall]" in outcome.err


def test_a_kick_of_a_rolling_ball_is_not_measured(tmp_path):
    lines = []
    for t, x in enumerate([0, 0, 0.2, 0.38, 0.54, 0.68, 1.08, 1.44, 1.76, 2.05]):
        lines += [f"SETBALL {{Kick Y}}{{Speed {t // 2}}}"] * (t in (2, 6))
        lines.append(f"SEN {{Time {t / 5}}} {{Type GroundTruth}} {{Name SB}} {{Location {x},0,0}}")
    (tmp_path / "twice.log").write_text("\n".join(lines) + "\n")
    assert [kick.setting for kick in find_kicks([read_log(tmp_path / "twice.log")])] == [1]


def test_a_ball_that_never_moves_is_refused_and_nothing_is_written(cli, tmp_path):
    written_capture(tmp_path / "still.log", [(1, lambda t: 0)])
    outcome = cli("usarsim", "calibrate", tmp_path / "still.log", "--out", tmp_path / "out")
    assert (outcome.code, "no roll shows how the ball slows" in outcome.err) == (1, True)
    assert not (tmp_path / "out").exists()
