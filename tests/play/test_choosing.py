"""What the attacker chooses and how players keep count, in made-up moments of a match."""

import cmath
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.agent.soccer import positions, radio
from pitchfit.agent.soccer.aiming import launched
from pitchfit.agent.soccer.config import Judgement
from pitchfit.agent.soccer.paths import round_others, safe_speed, swerve
from pitchfit.agent.soccer.percept import Percept
from pitchfit.agent.soccer.player import Player
from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.agent.soccer.restarts import Tally
from pitchfit.agent.soccer.world import Mobile, World, WorldModel, flat
from pitchfit.ball.prediction import Ball
from pitchfit.gait.skills.config import Swerving
from pitchfit.gait.skills.dribbling import Dribble
from pitchfit.gait.skills.kicking import Shot
from pitchfit.gait.skills.mover import GoTo
from pitchfit.gait.skills.steering import Course

PITCH = PITCHES["fifa7vs7"]
places = st.builds(complex, st.floats(-30, 30), st.floats(-20, 20))


def moment(kit, ball, place, mates=(), rivals=(), mode="play_on", velocity=(0, 0, 0), time=0.0):
    moving = Ball.moving(kit.ball, (ball.real, ball.imag, kit.ball.rest_height), velocity)
    others = tuple(each if isinstance(each, Mobile) else Mobile(each) for each in (*mates, *rivals))
    known = (dict(enumerate(mates)), dict(enumerate(rivals)), others, 0j, bool(rivals))
    return World(time, mode, PITCH, place, cmath.phase(ball - place), moving, *known)


def decided(kit, world):
    behaviour = kit.play.tactics.behaviour("attacker", PITCH.share(flat(world.ball.position)))
    return Player(kit, 7).attack.intent(world, world.ball, behaviour)


def path_of(kit, shot):
    kick = kit.play.skills.all_kicks[shot.kick]
    ball = launched(kit.ball, kick, flat(shot.ball), shot.direction, shot.power)
    return ball.path(np.arange(0, 14, 0.02)) @ (1, 1j, 0)


@pytest.mark.parametrize("keeper", [0.5j, -0.5j])
def test_it_shoots_at_the_side_that_the_goalkeeper_leaves_open(kit, keeper):
    path = path_of(kit, decided(kit, moment(kit, 19 + 0j, 16 + 0j, rivals=[26 + keeper])))
    crossing = np.interp(27.5, path.real, path.imag)
    assert path[-1].real > 27.5
    assert 0 < -crossing * np.sign(keeper.imag) < PITCH.goal_width / 2


@pytest.mark.parametrize("side", [1j, -1j])
def test_it_kicks_to_where_a_teammate_is_first(kit, side):
    mate, rival = 10 + 9 * side, 10 - 4 * side
    rest = path_of(kit, decided(kit, moment(kit, -18 + 0j, -21 + 0j, [mate], [rival])))[-1]
    assert abs(rest - mate) < abs(rest - rival)


def test_it_stands_in_the_shots_way_when_an_opponent_is_first(kit):
    intent = decided(kit, moment(kit, 0j, -9 + 2j, rivals=[Mobile(1.5 + 0j, -1 + 0j)]))
    assert isinstance(intent, GoTo)
    assert intent.place.real < -2 and abs(intent.place.imag) < 0.01


def test_it_dribbles_a_ball_that_it_has_no_time_to_kick(kit):
    free, pressed = (moment(kit, 0j, -0.7 + 0j, rivals=[x]) for x in (-25j, Mobile(2.8 - 1j)))
    assert isinstance(decided(kit, free), Shot)
    assert isinstance(decided(kit, pressed), Dribble)


@pytest.mark.parametrize("ball", [0j, -10 + 0j, -15 + 9j])
@pytest.mark.parametrize("gap", [0.7, 1.5])
def test_pressed_on_the_wrong_side_it_does_not_play_toward_its_own_goal(kit, ball, gap):
    intent = decided(kit, moment(kit, ball, ball + gap, rivals=[ball + 3 + 1j]))
    assert isinstance(intent, GoTo) or abs(intent.direction) < 2.1


@pytest.mark.parametrize("ball", [26.5 + 0j, 27.4 + 0.3j])
def test_beyond_the_areas_target_it_still_plays_toward_the_goal(kit, ball):
    intent = decided(kit, moment(kit, ball, ball - 0.7, rivals=[ball - 0.5 + 2.5j]))
    assert isinstance(intent, Dribble) and abs(intent.direction) < 0.3


@pytest.mark.parametrize("mates", [[], [20 + 5j]])
def test_a_restart_is_never_dribbled_or_hurried(kit, mates):
    for mode in ("our_kick_off", "our_free_kick", "our_goal_kick"):
        world = moment(kit, 26 + 0j, 25.3 + 0j, mates, [20 - 9j], mode)
        shot = decided(kit, world)
        assert isinstance(shot, Shot) and not shot.quick


def test_loyalty_keeps_it_to_the_areas_behaviour(kit):
    tactics = kit.play.tactics.model_copy(update={"judgement": Judgement(loyalty=3)})
    loyal = replace(kit, play=kit.play.model_copy(update={"tactics": tactics}))
    target, world = PITCH.point((0.1, 0.45)), moment(kit, -26 + 8j, -29 + 8j, rivals=[2 + 8j])
    assert abs(path_of(kit, decided(loyal, world))[-1] - target) < 1.5
    assert abs(path_of(kit, decided(kit, world))[-1] - target) > 3


def test_it_aims_at_where_a_rolling_ball_will_be(kit):
    world = moment(kit, 0j, -6 + 0j, velocity=(1, 1, 0))
    assert abs(flat(decided(kit, world).ball) - flat(world.ball.rest())) < 0.05


def test_the_second_player_waits_for_our_pass_or_for_their_kick(kit):
    def place(bid):
        world = moment(kit, 0j, 2 + 3j, [-1 + 0j], [4 + 0j])
        return positions.back_up(world, world.ball, [radio.Call(7, True, bid, 0j, None)], 12, 0.5)

    assert place(1.0).real > 3 and place(1.0).imag > 1
    assert place(9.0) == pytest.approx(-6)


def test_it_slows_only_for_an_opponent_in_its_way(kit):
    ahead, behind = (moment(kit, 9 + 0j, 0j, rivals=[x]) for x in (0.4 + 0j, -0.4 + 0j))
    assert safe_speed(ahead, 0.4, 0.7) == pytest.approx(0.28)
    assert safe_speed(behind, 0.4, 0.7) == safe_speed(ahead, 0.4, None) == np.inf


@given(st.dictionaries(st.integers(1, 99), places, min_size=1, max_size=2))
def test_the_goalkeepers_report_shows_opponents_that_are_out_of_sight(kit, opponents):
    model, report = WorldModel(kit.ball, kit.play.tactics, 7), radio.encode_report(opponents, PITCH)
    percept = Percept(1.0, np.zeros(3), "play_on", PITCH, heard=[report])
    model.update(percept)
    world = model.now(percept, PITCH, 0.0)
    assert world.opponents == pytest.approx(opponents, abs=0.02)
    assert not world.teammates


@pytest.mark.parametrize(
    ("kicks", "moved", "then", "clean"),
    [
        (True, 0, "play_on", 1),
        (False, 0, "play_on", 0),
        (True, 0.5, "play_on", 0),
        (True, 0, "their_free_kick", 0),
    ],
)
def test_only_a_restart_without_a_bump_or_a_foul_is_clean(kit, kicks, moved, then, clean):
    steps = [("play_on", 0, False), *[("our_goal_kick", 0, False)] * 3]
    steps += [("our_goal_kick", moved, False), ("our_goal_kick", moved, kicks)]
    steps += [("play_on", moved, False), (then, moved, False)]
    tally, before = Tally(0.67), None
    for time, (mode, x, is_kicking) in enumerate(steps):
        now = moment(kit, complex(x), -1 + 0j, mode=mode, time=time)
        tally.count_restarts(before or now, now, True, is_kicking, True)
        before = now
    assert (tally.restarts, tally.clean_restarts) == (1, clean)


@pytest.mark.parametrize(("fall_at", "counted"), [(2, 1), (9, 0)])
def test_only_a_fall_soon_after_a_beam_is_put_down_to_it(kit, fall_at, counted):
    tally, before = Tally(0.67), moment(kit, 0j, -1 + 0j)
    for time in range(12):
        now = replace(before, time=time, mode="line_up" if time < 3 else "our_kick_off")
        tally.count_falls(before, now, falls=int(time >= fall_at))
        before = now
    assert (tally.beams, tally.beam_falls) == (1, counted)


def test_a_teammate_in_the_way_is_not_kicked_at(kit):
    def shot(*mates):
        return decided(kit, moment(kit, -18 + 0j, -21 + 0j, [*mates, 12 + 0j], [5 - 15j]))

    path = path_of(kit, shot())
    mate = path[np.argmax(np.abs(path + 18) > 1.5)]
    assert np.abs(path_of(kit, shot(mate)) - mate).min() > 0.2


@pytest.mark.parametrize(("ball", "velocity"), [(-25 + 6j, (-5, 0, 0)), (3 + 16j, (1, 5, 0))])
def test_it_does_not_follow_a_ball_off_the_pitch(kit, ball, velocity):
    intent = decided(kit, moment(kit, ball, ball + 4 - 4j, velocity=velocity))
    assert isinstance(intent, GoTo)
    assert 0.9 < max(map(abs, PITCH.share(intent.place))) < 1


@pytest.mark.parametrize(
    ("ball", "place", "bid", "rival", "is_ahead"),
    [
        (5, -6, 1.0, 4.0, True),
        (5, -6, 1.0, 2.0, False),
        (5, 3, 0.3, 0.3, True),
        (-5, 3, 0.3, 0.3, False),
    ],
)
def test_the_second_player_gives_up_its_cover_only_when_that_is_safe(
    kit, ball, place, bid, rival, is_ahead
):
    world = moment(kit, complex(ball), ball + place + 2j, [ball - bid + 0j], [ball + rival + 0j])
    calls = [radio.Call(7, True, bid, 0j, None)]
    assert (positions.back_up(world, world.ball, calls, 12, 0.5).real > ball) == is_ahead


@pytest.mark.parametrize(("rival", "holds"), [(0.9, True), (0.2, False)])
def test_where_charging_is_a_foul_the_player_nearer_the_ball_holds_its_course(kit, rival, holds):
    world = moment(kit, 0j, -0.6 + 0j, rivals=[Mobile(rival + 0.1j, -1 + 0j)])
    world, touch, mover = replace(world, velocity=1 + 0j), Dribble(0j, 0.0), Player(kit, 7).mover
    refereed = kit.play.tactics.model_copy(update={"contact_speed": 0.7})
    assert (round_others(world, mover, touch, refereed) == touch) == holds
    assert round_others(world, mover, touch, kit.play.tactics) != touch


def test_it_drops_back_from_a_robot_that_it_is_already_too_close_behind():
    times, course = np.arange(0.2, 2.7, 0.25), Course(0j, 0.0, 1.5 + 0j)
    track = 0.3 + 0.3j + (1.5 + 0.5 * times) * times
    velocity = swerve(course, 2.9 + 0j, track[None], 0.67, np.full(len(times), 1.14), Swerving())
    assert velocity is not None and (velocity.real < 1.5 or velocity.imag < -0.5)
