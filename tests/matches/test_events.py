"""Events of a scripted game, and of a piece of a real one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pitchfit.evaluation.matches.games import watch
from pitchfit.evaluation.matches.timeline import timelines
from pitchfit.logs import load_tables, read_log, save_tables
from tests.made_games import BLOCKED_AT, CHARGE, DRAG, FALL, KICKS

REAL = Path(__file__).parents[1] / "data/simspark/goal_and_foul.log.xz"


def of_kind(events, kind):
    return [event for event in events if event.event == kind]


def events_of(log):
    return [event for line in timelines(log) for event in watch(line).events]


@pytest.fixture(scope="module")
def real():
    return read_log(REAL)


@pytest.mark.parametrize("every", [1, 5], ids=["0.04 s", "0.2 s"])
def test_each_kick_is_found_and_a_block_or_a_teleport_is_none(analysed, every):
    events = analysed(every=every).events
    kicks = of_kind(events, "kick")
    times, speeds = np.transpose(KICKS)
    assert [(kick.team, kick.robot) for kick in kicks] == [("Reds", "left-9")] * len(KICKS)
    assert [kick.game_time for kick in kicks] == pytest.approx(times, abs=0.05)
    assert [kick.speed for kick in kicks] == pytest.approx(speeds, rel=0.04)
    [block] = of_kind(events, "touch")
    assert (block.robot, block.game_time) == ("right-5", pytest.approx(BLOCKED_AT, abs=0.1))
    # The blocked kick and the goal are completed by the ball.
    assert ["cut short" in kick.detail for kick in kicks] == [False, True, False, True]
    assert [kick.distance for kick in kicks] == pytest.approx(speeds / DRAG, rel=0.05)


@pytest.mark.parametrize("every", [1, 5], ids=["0.04 s", "0.2 s"])
def test_a_robot_that_thrashes_has_fallen_once(analysed, every):
    [fall] = of_kind(analysed(every=every).events, "fall")
    assert (fall.robot, fall.other) == ("left-4", "")
    assert (fall.game_time, fall.game_time + fall.seconds) == pytest.approx(FALL, abs=0.25)


def test_the_referee_s_events_name_their_teams_and_robots(analysed):
    events = analysed().events
    [goal], [foul] = of_kind(events, "goal"), of_kind(events, "foul")
    assert (goal.team, goal.robot, goal.x) == ("Reds", "left-9", pytest.approx(15, abs=0.2))
    assert (foul.robot, foul.detail) == ("right-5", "charging; moved off the field")
    assert (foul.game_time, foul.y) == (pytest.approx(CHARGE, abs=0.05), 3.0)
    restarts = [(each.team, each.detail) for each in of_kind(events, "restart")]
    assert restarts == [("Reds", "kick-off"), ("Blues", "kick-off")]


def test_a_goal_is_found_from_either_the_score_or_the_play_mode(written):
    log = read_log(written())
    modeless = replace(log, ball=log.ball.assign(play_mode="PlayOn"))
    for lossy in (modeless, replace(log, calls=())):
        assert [goal.robot for goal in of_kind(events_of(lossy), "goal")] == ["left-9"]


def test_a_removal_that_the_log_does_not_explain_is_inferred(written):
    log = replace(read_log(written()), calls=())
    modes = log.ball.play_mode.mask(log.ball.t.between(CHARGE - 1, CHARGE + 1), "corner_kick_left")
    [foul] = of_kind(events_of(replace(log, ball=log.ball.assign(play_mode=modes))), "foul")
    assert foul.detail == "probably too near at the opponents' corner kick; moved off the field"


def test_a_kick_that_the_referee_stops_at_once_is_told_from_the_foot(written):
    log, (time, _) = read_log(written()), KICKS[2]
    ball, robots = (rows[rows.t < time + 1].copy() for rows in (log.ball, log.robots))
    ball.loc[ball.t > time, ["x", "play_mode"]] = ball.x[ball.t <= time].iloc[-1], "free_kick_right"
    swung = np.clip(3 * (robots.t - time), -0.3, 0.12) * (robots.robot == "left-9")
    robots = robots.assign(left_foot_x=robots.x + swung, left_foot_y=robots.y, left_foot_z=0.03)
    events = events_of(replace(log, ball=ball, robots=robots))
    kick, [foul] = of_kind(events, "kick")[-1], of_kind(events, "foul")
    assert (kick.robot, kick.detail, kick.speed) == ("left-9", "annulled", pytest.approx(3))
    assert (foul.robot, foul.detail) == ("left-9", "probably double touch")


def test_a_real_lossy_log(real):
    events = events_of(real)
    [goal], [foul] = of_kind(events, "goal"), of_kind(events, "foul")
    shot = of_kind(events, "kick")[0]
    assert (goal.team, goal.robot, goal.game_time) == (
        "FCP",
        "left-9",
        pytest.approx(116.9, abs=0.1),
    )
    # The monitor's stream of this game has the shot at 115.6 s and 5.9 m/s.
    assert (shot.game_time, shot.speed) == (
        pytest.approx(115.6, abs=0.2),
        pytest.approx(5.9, rel=0.1),
    )
    assert (foul.team, foul.robot, foul.detail) == (
        "UT",
        "right-5",
        "charging; moved off the field",
    )
    assert max(kick.speed for kick in of_kind(events, "kick")) < 7


def test_parts_that_a_teleport_left_behind_do_not_move_the_centre_of_mass(real):
    robots = real.robots
    assert (np.hypot(robots.com_x - robots.x, robots.com_y - robots.y) < 0.15).all()
    assert robots.right_foot_x.isna().sum() == 4


def test_stored_tables_keep_the_referee_s_calls(real, tmp_path):
    save_tables([real], tmp_path)
    assert [call.reason for call in real.calls if call.kind == "foul"] == ["charging"]
    assert load_tables(tmp_path)[0].calls == real.calls
