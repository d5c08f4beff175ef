import cmath
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.agent.soccer import positions, radio
from pitchfit.agent.soccer.aiming import best_pass, best_shot, launched
from pitchfit.agent.soccer.config import PlayConfig, Tactics
from pitchfit.agent.soccer.percept import Percept, mode_from
from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.agent.soccer.roles import Claim
from pitchfit.agent.soccer.world import World, WorldModel, flat
from pitchfit.ball.prediction import Ball
from pitchfit.documents import parse
from pitchfit.errors import PitchfitError

PITCH = PITCHES["fifa"]
places = st.builds(complex, st.floats(-52, 52), st.floats(-34, 34))


def world_with(kit, ball, mode="play_on", velocity=(0, 0, 0), pitch=PITCH):
    moving = Ball.moving(kit.ball, (ball.real, ball.imag, kit.ball.rest_height), velocity)
    return World(0.0, mode, pitch, 0j, 0.0, moving, {}, {})


def station(kit, unum, world):
    tactics = kit.play.tactics
    area = world.pitch.share(flat(world.ball.position))
    behaviour = tactics.behaviour(tactics.role_of(unum), area)
    return positions.station(world, world.ball, behaviour, tactics, unum, 0.67)


@pytest.mark.parametrize("target", [3.5 + 0j, cmath.rect(7, 0.3), cmath.rect(12, -2.0)])
def test_a_pass_stops_at_its_target_by_the_balls_model(kit, target):
    chosen = best_pass(kit.ball, kit.play.skills, 0j, target)
    kick = kit.play.skills.kicks[chosen.kick]
    rest = flat(launched(kit.ball, kick, 0j, chosen.direction, chosen.power).rest())
    assert abs(rest - target) < 0.15


def test_a_pass_allows_for_the_bend_toward_the_diagonal(kit):
    assert 0.05 < best_pass(kit.ball, kit.play.skills, 0j, cmath.rect(10, 0.35)).direction < 0.3


def test_the_chance_of_a_goal_falls_with_distance_and_angle(kit):
    near, wide, far = (
        best_shot(kit.ball, kit.play.skills, PITCH, origin, 2.0)[1]
        for origin in (42 + 0j, 50 + 15j, 5 + 0j)
    )
    assert near > 0.95
    assert 0.1 < wide < 0.8
    assert far < 0.01


def test_shirts_have_the_papers_roles_and_the_field_has_twelve_areas():
    tactics = Tactics()
    roles = [tactics.role_of(unum) for unum in range(1, 12)]
    assert roles == ["goalkeeper"] + ["defender"] * 5 + ["forward"] * 5
    assert np.shape(tactics.table["attacker"]) == (3, 4)
    assert tactics.behaviour("attacker", (-0.9, 0.9)).target[1] > 0
    assert tactics.behaviour("attacker", (-0.9, -0.9)).target[1] < 0
    assert tactics.behaviour("attacker", (1.1, 0.0)).do == "shoot"


@given(places, st.sampled_from(list(PITCHES.values())))
def test_players_keep_to_the_field_and_defenders_to_their_half(kit, ball, pitch):
    world = world_with(kit, pitch.point(PITCH.share(ball)), pitch=pitch)
    for unum in range(1, 12):
        x, y = pitch.share(station(kit, unum, world))
        assert max(abs(x), abs(y)) < 1.2
        assert x < (-0.9 if unum == 1 else 0.1 if unum <= 6 else 1.2)


def test_the_goalkeeper_goes_to_where_a_shot_will_pass(kit):
    shot = world_with(kit, -42 - 2j, velocity=(-8, 2, 0))
    place, path = station(kit, 1, shot), shot.ball.path(np.arange(0, 5, 0.01))
    assert np.abs(path[:, 0] + 1j * path[:, 1] - place).min() < 0.1
    assert place.imag > 0 > station(kit, 1, world_with(kit, -42 - 2j)).imag


@given(places, places)
def test_restarts_keep_a_player_where_the_rules_allow(kit, place, ball):
    kick_off = positions.lawful(world_with(kit, 0j, "their_kick_off"), place, 1.0)
    assert kick_off.real < 0
    assert abs(kick_off) > PITCH.circle
    free_kick = positions.lawful(world_with(kit, ball, "their_free_kick"), place, 1.0)
    assert abs(free_kick - ball) > PITCH.circle
    assert positions.lawful(world_with(kit, ball), place, 1.0) == place


def test_pass_mode_leaves_the_goalkeeper_before_its_line(kit):
    world = world_with(kit, -49 + 0j, "their_pass")
    assert positions.lawful(world, station(kit, 1, world), 1.0).real > -52.5
    assert abs(positions.lawful(world, -49.1 + 0j, 0.5) + 49) == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("BeforeKickOff", "line_up", "line_up"),
        ("Goal_Right", "line_up", "line_up"),
        ("KickOff_Left", "our_kick_off", "their_kick_off"),
        ("KickIn_Right", "their_free_kick", "our_free_kick"),
        ("corner_kick_left", "our_free_kick", "their_free_kick"),
        ("goal_kick_right", "their_goal_kick", "our_goal_kick"),
        ("pass_left", "our_pass", "their_pass"),
        ("PlayOn", "play_on", "play_on"),
        ("GameOver", "game_over", "game_over"),
    ],
)
def test_play_modes_from_either_side(name, left, right):
    assert (mode_from(name, True), mode_from(name, False)) == (left, right)


@given(st.integers(1, 99), st.booleans(), st.floats(0, 500), places, st.none() | places)
def test_a_call_survives_the_radio(unum, attacking, bid, place, ball):
    heard = radio.Call.decode(radio.Call(unum, attacking, bid, place, ball).encode(PITCH), PITCH)
    assert (heard.unum, heard.attacking) == (unum, attacking)
    assert heard.bid == pytest.approx(bid, abs=0.006)
    assert abs(heard.place - place) < 0.35
    assert heard.ball is None if ball is None else abs(heard.ball - ball) < 0.002


def attackers_by_turn(distances):
    """`distances` has a row a round of calls, and a column a player."""
    claims, calls = [Claim(unum, lead=1.7) for unum in range(len(distances[0]))], {}
    for row in distances:
        for unum, claim in enumerate(claims):
            claim.call(row[unum], {n: call for n, call in calls.items() if n != unum}, {})
            calls[unum] = radio.Call(unum, claim.attacking, round(row[unum], 2), 0j, None)
            for number, other in enumerate(claims):
                other.listen({n: call for n, call in calls.items() if n != number})
            yield [number for number, each in enumerate(claims) if each.attacking]


def test_equally_near_players_neither_flicker_nor_fight():
    turns = list(attackers_by_turn(np.random.default_rng(0).uniform(5, 6.5, (200, 4))))
    assert len(turns[0]) == 1
    assert all(turn == turns[0] for turn in turns)


def test_the_role_passes_once_to_a_player_that_is_clearly_nearer():
    turns = list(attackers_by_turn([(3 + step / 4, 9 - step / 4) for step in range(30)]))
    assert turns == sorted(turns)
    assert {tuple(turn) for turn in turns} == {(0,), (1,)}


def test_a_kick_is_followed_at_once_after_the_ball_has_long_lain_still(kit):
    model, still = WorldModel(kit.ball, kit.play.tactics, 7), world_with(kit, 0j).ball
    kicked = world_with(kit, 0j, velocity=(4, 0, 0)).ball
    for step in range(-101, 12):
        seen = kicked.at(0.04 * step) if step > 0 else still.position
        model.update(Percept(10 + 0.04 * step, np.zeros(3), "play_on", PITCH, seen))
    assert math.dist(model.ball_at(10.44).rest(), kicked.rest()) < 0.5
    assert model.ball_at(20) is None


def test_a_teammates_call_shows_a_ball_that_is_out_of_sight(kit):
    model, blind = WorldModel(kit.ball, kit.play.tactics, 7), Percept(1, [], "play_on", PITCH)
    model.update(replace(blind, heard=[b"noise", radio.Call(2, True, 1, 0j, 9j).encode(PITCH)]))
    assert abs(flat(model.ball_at(1).position) - 9j) < 0.1


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("tactics.table.forward", [["support"] * 4] * 2, "3 rows of 4"),
        ("tactics.table.forward", [["suport"] * 4] * 3, "unknown behaviour suport.*support"),
        ("tactics.table.defender", [["shoot"] * 4] * 3, "does not suit the defender"),
        ("tactics.columns", [0.5, 0.0, -0.5], "columns must rise"),
        ("skills.kicks.long.values", {"toe_sped": 1}, "toe_sped.*toe_speed"),
        ("skills.kicks.long.values", {"toe_speed": 99}, "must be from"),
        (
            "skills.kicks.long.launches",
            [{"power": p, "speed": 5} for p in (0, 1)],
            "must both rise",
        ),
    ],
)
def test_a_mistake_in_the_config_is_named(kit, path, value, words):
    part = content = kit.play.model_dump(mode="json")
    *parents, key = path.split(".")
    for parent in parents:
        part = part[parent]
    part[key] = value
    with pytest.raises(PitchfitError, match=words):
        parse(PlayConfig, content, "agent.json")
