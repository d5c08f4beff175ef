"""A whole player, from its own sight, on the server's physics in this process."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from pitchfit.agent.soccer.attack import Attack
from pitchfit.agent.soccer.percept import Percept
from pitchfit.agent.soccer.player import Player
from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.agent.soccer.world import flat
from pitchfit.evaluation.play.chasing import mean_interval
from pitchfit.evaluation.play.lateness import LateGround
from pitchfit.evaluation.play.match import Appearance, Side, lead
from pitchfit.evaluation.play.trials import GetUpTrial, KickTrial, chase_trial
from pitchfit.evaluation.play.validation import PlayReport, PlayValidation, validate
from pitchfit.gait.controller import ANGLES
from pitchfit.gait.skills.config import Blocking
from pitchfit.gait.skills.dribbling import Dribble
from pitchfit.gait.skills.mover import GoTo
from pitchfit.platforms.rcsssmj.grounds import LocalGround
from pitchfit.tuning.play.drills import DRILLS, block, velocity_to


@pytest.fixture
def ground(kit):
    return LocalGround(kit)


def play(ground, player, seconds):
    return [flat(player.run_cycle(ground).senses) for _ in range(round(seconds / 0.02))]


def test_it_finds_a_ball_behind_it_and_kicks_it_up_the_field(kit, ground):
    ground.place((-13.0, 0.0, math.pi), -10 + 0j)
    player = Player(kit, 7)
    play(ground, player, 10)
    assert (player.role, player.mover.kicks, player.mover.falls) == ("attacker", 1, 0)
    assert ground.ball()[1].real > 0


def test_it_leaves_the_opponents_free_kick_alone(kit, ground):
    ground.place((-12.0, 0.0, 0.0), 0j)
    ground.mode = "their_free_kick"
    path = play(ground, Player(kit, 7), 6)
    assert min(map(abs, path)) > 9.15
    assert abs(ground.ball()[1]) < 0.01


def test_heading_for_the_predicted_point_is_the_straighter_way(kit, ground):
    velocity, pose = velocity_to(kit, -3 - 4j, 0j), (-3.0, 0.0, -math.pi / 2)
    current, terminal = (
        chase_trial(ground, kit, chase, pose, -3 - 4j, velocity)
        for chase in ("current", "terminal")
    )
    assert max(abs(y) for _, y in terminal.robot) < max(abs(y) for _, y in current.robot) / 1.5
    assert terminal.seconds


@pytest.mark.parametrize("velocity", [0j, -1 + 0j, 1.5j])
def test_it_steers_round_a_robot_in_its_way(kit, ground, velocity):
    def nearest(room):
        tactics = kit.play.tactics.model_copy(update={"elbow_room": room})
        player = Player(replace(kit, play=kit.play.model_copy(update={"tactics": tactics})), 7)
        player.decide, gaps = lambda world: GoTo(16 + 5j), []
        ground.place((0.0, 5.0, 0.0), -20 + 0j)
        for cycle in range(600):
            other = 7 + 5j + velocity * (cycle / 50 - 4.2)
            percept = replace(ground.perceive(), opponents={3: other})
            ground.answer(*player.step(percept))
            gaps.append(abs(flat(percept.senses) - other))
        assert flat(percept.senses).real > 14 and not player.mover.falls
        return min(gaps)

    assert nearest(0) < 0.5 < 0.7 < nearest(kit.play.tactics.elbow_room)


def test_it_overtakes_a_ball_that_rolls_toward_its_own_goal(kit, ground):
    ground.place((-8.0, 0.0, math.pi), -12 + 0j)
    player, velocity = Player(kit, 7), velocity_to(kit, -12 + 0j, -26 + 0j)
    play(ground, player, 1)
    ground.launch(-12 + 0j, velocity)
    places = [(play(ground, player, 0.5), ground.ball()[1].real)[1] for _ in range(40)]
    assert min(places) > -26.5 and player.mover.kicks


def test_the_goalkeeper_steps_into_a_shots_path(kit, ground):
    stopped = [not block(ground, kit, 0, x, 8).miss for x in (0.4, -0.4, 1.9)]
    assert stopped == [True, True, False]


def test_a_dive_stops_shots_that_side_steps_do_not(kit, ground):
    def stopped(kit):
        asides = (0.75, -0.75, 0.9, -0.9)
        return sum(not block(ground, kit, 0, x, 11).miss for x in asides)

    skills = kit.play.skills.model_copy(update={"blocking": Blocking(dive_window=0)})
    upright = replace(kit, play=kit.play.model_copy(update={"skills": skills}))
    assert stopped(kit) >= 3 > stopped(upright) + 1


@pytest.mark.parametrize("name", DRILLS)
def test_it_gets_through_each_drill(kit, ground, name):
    trials = [DRILLS[name](ground, kit, seed) for seed in range(5)]
    assert sum(each.is_clean and each.miss < 0.5 for each in trials) >= 3


def test_a_drill_notices_a_bump(kit, ground, monkeypatch):
    monkeypatch.setattr(Attack, "intent", lambda *_: Dribble(0j, 0.0))
    trial = DRILLS["restart"](ground, kit, 0)
    assert trial.bumped and not trial.is_clean


def test_a_player_that_does_not_swerve_fails_the_drill_of_paths(kit, ground):
    tactics = kit.play.tactics.model_copy(update={"elbow_room": 0})
    blind = replace(kit, play=kit.play.model_copy(update={"tactics": tactics}))
    trials = [DRILLS["path"](ground, blind, seed) for seed in range(4)]
    assert all(each.seconds and each.bumped and each.miss == 1 for each in trials)


def test_it_is_beamed_until_its_joints_are_straight(kit):
    senses, beams = np.zeros(ANGLES + len(kit.walk.robot.joints)), []
    senses[2:4], senses[ANGLES:] = (0.67, 1), 1.0
    body = SimpleNamespace(
        perceive=lambda: Percept(0.0, senses, "line_up", PITCHES["fifa"]),
        line_up=beams.append,
        answer=lambda motors, say: None,
    )
    player = Player(kit, 7)
    for cycle in range(20):
        senses[ANGLES:] = cycle < 10
        player.run_cycle(body)
    assert len(beams) == 11


def test_passes_stop_near_their_targets(kit, ground):
    settings = PlayValidation(long_kicks=0, passes=(4, 10), timed_kicks=0, get_ups=0, solos=0)
    report = validate(ground, kit, settings)
    assert report.metrics["play_pass_miss"] < 1.5
    assert report.metrics["play_long_kick"] is None


def test_a_missed_action_leaves_the_one_before_in_force():
    sent = []
    body = SimpleNamespace(answer=lambda motors, say: sent.append(motors[0]))
    late = LateGround(SimpleNamespace(body=body, field=None), 0.2, np.random.default_rng(0))
    for cycle in range(1000):
        late.body.answer(np.array([cycle]))
    assert all(each in (cycle, sent[cycle - 1]) for cycle, each in enumerate(sent))
    assert len(set(sent)) == pytest.approx(800, abs=40)


def test_failures_count_against_the_figures():
    kick = {"kick": "long", "foot": "", "origin": (0, 0), "target": (20, 0)}
    report = PlayReport(
        long_kicks=[
            KickTrial(**kick, rest=(0, 20), seconds=3, fell=False),
            KickTrial(**kick, rest=(0, 0), seconds=None, fell=True),
        ],
        get_ups=[GetUpTrial(lay_on="back", seconds=seconds) for seconds in (3, 4, 5.5, None)],
    )
    assert report.metrics["play_long_kick"] == 10
    assert report.metrics["play_long_kick_falls"] == report.metrics["play_up_in_time"] == 0.5


def test_an_interval_is_students():
    interval = mean_interval(np.array([1.0, 2.0, 3.0]))
    assert (interval.low, interval.high) == pytest.approx((-0.484, 4.484), abs=1e-3)
    assert mean_interval(np.ones(1)).value is None


def test_matches_that_all_end_alike_still_leave_the_lead_uncertain():
    goalless, narrow = lead([0] * 4, [0] * 4), lead([1] * 4, [0] * 4)
    assert (goalless.low, goalless.high) == pytest.approx((-0.796, 0.796), abs=1e-3)
    assert narrow.low < 0 < lead([3] * 8, [0] * 8).low
    assert lead([9, 0, 0], [0, 0, 6]).high == pytest.approx(
        mean_interval(np.array([9, 0, -6])).high
    )


def test_time_with_two_attackers_is_counted():
    roles = {7: [(0, "attacker"), (5, "forward"), (9, "attacker")], 8: [(4.5, "attacker")]}
    players = [Appearance(unum=n, kicks=0, falls=0, roles=each) for n, each in roles.items()]
    assert Side(name="A", goals=0, players=players).contested_seconds(10) == 1.5


def test_the_goalkeeper_does_not_claim_the_attack_at_the_kick_off(kit, ground):
    keeper, forward = Player(kit, 1), Player(kit, 7)
    ground.place((-50.0, 0.0, 0.0), 0j)
    for cycle in range(80):
        ground.mode = "line_up" if cycle < 40 else "our_kick_off"
        percept = ground.perceive()
        if cycle < 40:
            senses = percept.senses + np.eye(len(percept.senses))[0] * 40
            said = forward.step(replace(percept, senses=senses))[1]
        ground.answer(*keeper.step(replace(percept, heard=[said] * (cycle < 40))))
        assert keeper.role == "goalkeeper"
    assert keeper.model.ball_at(percept.time)


def test_whoever_took_a_goal_kick_leaves_the_next_touch_to_a_teammate(kit, ground):
    ground.place((-51.0, 0.0, 0.0), -48 + 0j)
    ground.mode, player, roles = "our_goal_kick", Player(kit, 7), []
    for _ in range(500):
        if player.mover.kicks:
            ground.mode = "play_on"
        percept = replace(ground.perceive(), teammates={2: 40 + 30j})
        ground.answer(*player.step(percept))
        roles += [player.role] * player.mover.kicks
    assert len(roles) > 100 and set(roles[50:]) == {"forward"}


@pytest.mark.parametrize(("pitch", "height", "is_down"), [(1.57, 0.1, True), (0, 0.66, False)])
def test_a_jump_of_its_place_ends_a_get_up_only_if_it_is_upright(kit, pitch, height, is_down):
    def percept(time, x, pitch, height):
        senses = np.zeros(ANGLES + len(kit.walk.robot.joints))
        senses[:7] = x, 0, height, np.cos(pitch / 2), 0, np.sin(pitch / 2), 0
        return Percept(time, senses, "play_on", None)

    player = Player(kit, 7)
    player.step(percept(0.0, 0, 1.57, 0.1))
    player.step(percept(0.02, 3, pitch, height))
    assert (player.mover.is_down, player.mover.falls) == (is_down, 1)
