"""The committed skills, on the server's physics in this process."""

import math

import numpy as np
import pytest

from pitchfit.gait.controller import ANGLES
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.keyframes import Keyframe, Motion, commands
from pitchfit.gait.skills.kicking import LEFT, RIGHT, Shot
from pitchfit.gait.skills.mover import GoTo, Mover
from pitchfit.gait.skills.recovery import up_in_torso
from pitchfit.gait.skills.steering import wrapped
from pitchfit.platforms.rcsssmj.physics import physics
from pitchfit.tuning.play.falls import Trip


def put(kit, pose):
    world = physics("T1", ball=True)
    world.reset(pose)
    world.put_ball((0.0, 0.0))
    return world, Mover(kit.walk, kit.play.skills)


def kick(kit, name, pose, direction, foot=None):
    """The phases that it went through, the ball's fastest velocity, and whether it fell."""
    world, mover = put(kit, pose)
    phases, fastest = [], 0j
    while not mover.kicks and world.data.time < 20:
        shot = Shot(name, world.ball_state()[0], direction, foot=foot)
        world.act(mover.step(world.sense(), shot))
        phases += [mover.kicker.phase] if mover.kicker else []
        fastest = max(fastest, complex(*world.ball_state()[1][:2]), key=abs)
    for _ in range(60):
        world.act(mover.step(world.sense(), STAND))
    return list(dict.fromkeys(phases)), fastest, mover.falls > 0


def kicks(kit, name, starts, direction, foot):
    """Several, since any one may go astray under another processor's rounding."""
    phases, velocities, falls = zip(
        *(kick(kit, name, x, direction, foot) for x in starts), strict=True
    )
    return max(phases, key=len), velocities, sum(falls)


@pytest.mark.parametrize("foot", [LEFT, RIGHT])
def test_either_foot_kicks_out_of_the_walk_in_the_papers_phases(kit, foot):
    side = 1 - 2 * foot
    starts = [(x, -2.5 * side, 2.0 * side) for x in (-1.0, 0.0, 1.0)]
    phases, velocities, falls = kicks(kit, "long", starts, 0.6 * side, foot)
    assert phases == ["approach", "adjust", "stride", "kick", "recovery"]
    assert np.median(np.abs(velocities)) > 9
    assert np.median(np.angle(velocities)) == pytest.approx(0.6 * side, abs=0.15)
    assert falls <= 1


@pytest.mark.parametrize(("y", "foot"), [(0.5, LEFT), (-0.5, RIGHT)])
def test_it_kicks_with_the_foot_of_the_side_that_it_comes_from(kit, y, foot):
    world, mover = put(kit, (-3.0, y, 0.0))
    mover.step(world.sense(), Shot("long", world.ball_state()[0], 0.0))
    assert mover.kicker.foot == foot


@pytest.mark.parametrize(("foot", "direction"), [(LEFT, math.pi / 2), (RIGHT, -math.pi / 2)])
def test_the_side_kick_sends_the_ball_across(kit, foot, direction):
    starts = [(x, -0.35 * np.sign(direction), 0.0) for x in (-0.6, -0.8, -1.0)]
    phases, velocities, falls = kicks(kit, "side", starts, direction, foot)
    assert phases == ["approach", "stop", "kick"]
    assert np.median(np.abs(velocities)) > 2.5
    assert np.median(np.angle(velocities)) == pytest.approx(direction, abs=0.35)
    assert falls < 3


def test_a_shot_that_is_not_ready_is_never_struck(kit):
    world, mover = put(kit, (-2.5, 0.0, 0.0))
    shot = Shot("long", world.ball_state()[0], 0.0, ready=False)
    while world.data.time < 7:
        world.act(mover.step(world.sense(), shot))
        assert not mover.is_kicking
    assert math.hypot(*world.ball_state()[0][:2]) < 0.01


def test_it_notices_falls_and_gets_up_from_front_and_back(kit):
    played, risen = set(), 0
    for seed in range(8):
        world, mover = put(kit, (20.0, 20.0, 0.0))
        trip = Trip.drawn(kit.walk, np.random.default_rng(seed))
        while not mover.is_down:
            world.act(trip.spoil(mover.step(world.sense(), trip.velocity), world.data.time))
        for _ in range(250):
            world.act(mover.step(senses := world.sense(), (0.5, 0.0, 0.0)))
            played.add(mover.recovery.playing)
        risen += not (mover.is_down or mover.walker.is_standing) and up_in_torso(senses)[2] > 0.9
    assert risen >= 7
    assert played >= {"brace", "front", "back"}


def test_it_goes_round_the_ball_to_a_place_behind_it(kit):
    world, mover = put(kit, (4.0, 0.1, 3.0))
    while world.data.time < 12:
        world.act(mover.step(senses := world.sense(), GoTo(-2 + 0j, 0.0, avoid=0j)))
    assert math.dist(senses[:2], (-2, 0)) < 0.15
    assert abs(wrapped(mover.walker.state["facing"][0])) < 0.15
    assert math.hypot(*world.ball_state()[0][:2]) < 0.01
    assert mover.falls == 0


def test_the_camera_is_where_the_servers_is_and_turns_to_a_point(kit):
    (world, mover), point = put(kit, (5.0, 5.0, 1.0)), np.array([4.6, 5.6, 0.1])
    for _ in range(70):
        world.act(mover.step(senses := world.sense(), STAND, point))
    position, axes = mover.gaze.camera(senses)
    assert position == pytest.approx(world.data.site("camera").xpos, abs=0.01)
    assert axes.ravel() == pytest.approx(world.data.site("camera").xmat, abs=0.02)
    assert (point - position) @ axes[:, 0] > 0.9 * math.dist(point, position)


def test_a_mirrored_motion_puts_the_feet_at_their_mirror_images(kit):
    angles = {"lle1": -0.5, "lle2": 0.4, "lle3": 0.3, "lle4": 0.8, "rle2": -0.1, "te1": 0.3}
    motion, feet = Motion(frames=[Keyframe(seconds=0.1, angles=angles)]), []
    for mirrored in (False, True):
        world, _ = put(kit, (0.0, 0.0, 0.0))
        world.root.qpos[2], start = 30.0, np.zeros(len(world.sense()) - ANGLES)
        table = commands(motion, kit.walk.robot, kit.play.skills.mirror, start, 0.02, mirrored)
        for motors in (*table, *[table[-1] * (1, 0, 1, 1, 1)] * 25):
            world.act(motors)
        feet.append(world.data.xpos[world.feet] - world.data.body("torso").xpos)
    assert feet[0][0, 1] > 0.2
    assert feet[1][::-1] * (1, -1, 1) == pytest.approx(feet[0], abs=0.01)
