"""The adapter, against what an agent and the monitor recorded of one run."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pitchfit.agent.simspark.nao import nao
from pitchfit.agent.simspark.odometry import Odometry
from pitchfit.servers.simspark import protocol
from pitchfit.servers.simspark.monitor import FrameReader

ROBOT = nao()


def perceptions(messages):
    order = [protocol.effectors(messages[0]).index(name) for name in ROBOT.joint_names]
    for message in messages:
        seen = protocol.parse_perception(message)
        yield seen, seen.angles[order], message


def pose_errors(messages, truth, after):
    """Of the localised torso, from game time `after`: metres and radians, a row a cycle."""
    odometry, errors = Odometry(ROBOT, 0.02), []
    for seen, angles, message in perceptions(messages):
        senses = odometry.update(seen, angles, message)
        if seen.game_time > after:
            true = truth(seen.game_time)["torso"]
            own = Rotation.from_quat(senses[3:7], scalar_first=True)
            turn = own.inv() * Rotation.from_matrix(true[:3, :3])
            errors.append((np.linalg.norm(senses[:3] - true[:3, 3]), turn.magnitude()))
    assert len(errors) > 50
    return np.array(errors)


def blinded(message):
    return re.sub(rb"\(See .*?\)\)\)(?=\(HJ)", b"", message)


@pytest.mark.parametrize("name", ["walk", "turn"])
def test_forward_kinematics_gives_the_monitors_feet(name, heard, truth, foot_errors):
    errors = [
        foot_errors(ROBOT, angles, truth(seen.game_time))
        for seen, angles, _ in perceptions(heard[name][::3])
        if seen.game_time > 2.5
    ]
    distance, angle = np.reshape(errors, (-1, 2)).T
    # The server's hinges give a little. The knee's 5 mm with a wrong sign would make 10 mm.
    assert np.median(distance) < 0.003 and distance.max() < 0.006
    assert np.median(angle) < 0.005 and angle.max() < 0.012


def test_the_turn_uses_the_slanted_hip_joint(heard):
    column = ROBOT.joint_names.index("lle1")
    assert min(angles[column] for _, angles, _ in perceptions(heard["turn"])) < -0.1


def test_localisation_gives_the_monitors_torso_after_it_is_moved(heard, truth):
    errors = pose_errors(heard["walk"], truth, after=2.5)
    assert (errors.mean(axis=0) < (0.02, 0.003)).all()
    assert (errors.max(axis=0) < (0.05, 0.01)).all()


def test_it_finds_itself_in_the_middle_of_a_turn(heard, truth):
    errors = pose_errors(heard["turn"], truth, after=113)
    assert (errors.max(axis=0) < (0.08, 0.02)).all()


def test_gyro_accelerometer_and_feet_carry_it_for_nine_blind_seconds(heard, truth):
    messages = [
        blinded(message) if protocol.parse_perception(message).game_time > 2.5 else message
        for message in heard["walk"]
    ]
    assert b"(pol" not in b"".join(messages[-450:])
    errors = pose_errors(messages, truth, after=2.5)
    assert (errors.max(axis=0) < (0.5, 0.02)).all()


def test_one_wild_view_is_ignored(heard, truth):
    messages = list(heard["walk"])
    sights = [index for index, message in enumerate(messages) if b"(See" in message]
    elsewhere = next(each for each in heard["turn"] if each.count(b"(L ") > 4 and b"(F" in each)
    view = re.search(rb"\(See .*?\)\)\)(?=\(HJ)", elsewhere)[0]
    for index in sights[150::7]:
        messages[index] = blinded(messages[index]) + view
    assert pose_errors(messages, truth, after=2.5)[:, 0].max() < 0.05


def test_the_camera_puts_the_ball_where_the_trainer_did(heard):
    odometry, places = Odometry(ROBOT, 0.02), []
    for seen, angles, message in perceptions(heard["walk"]):
        odometry.update(seen, angles, message)
        if seen.game_time > 3 and (ball := protocol.seen_ball(message)) is not None:
            places.append(odometry.camera().to_world(ball))
    assert np.mean(places, axis=0) == pytest.approx((14, 9, 0.04), abs=0.05)


def test_at_rest_the_feet_carry_the_weight_and_the_accelerometer_points_up(heard):
    readings = np.array([seen.readings for seen, _, _ in perceptions(heard["walk"][100:])])
    forces = readings[:, protocol.LEFT_CONTACT + 3] + readings[:, protocol.RIGHT_CONTACT + 3]
    assert forces.mean() == pytest.approx(ROBOT.mass * 9.81, rel=0.15)
    assert readings[:, protocol.ACCELERATION + 2].mean() == pytest.approx(9.81, abs=0.3)


def test_the_frame_reader_follows_the_torso_and_the_ball(monitor_frames, truth):
    reader = FrameReader()
    frames = [frame for frame in map(reader.read, monitor_frames[:700]) if frame]
    true = truth(frames[-1].game_time)["torso"]
    assert frames[-1].torso == pytest.approx(true[:3, 3])
    assert frames[-1].ball == pytest.approx((14, 9, 0.04), abs=0.003)
    # It walks the way that it faces.
    way = frames[-1].torso - frames[-100].torso
    assert way @ frames[-1].rotation[:, 0] > 0.95 * np.linalg.norm(way) > 1


@pytest.mark.parametrize("message", [b"", b"(time (now 1))", b"((FieldLength 30))(RSG 0 1)()"])
def test_another_message_is_no_perception(message):
    with pytest.raises(ValueError, match="not a perception"):
        protocol.parse_perception(message)
