"""The committed gaits, in process."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pitchfit.evaluation.walk.gallery import animation
from pitchfit.gait import controller
from pitchfit.gait.config import Schedule, WalkFile
from pitchfit.gait.episodes import STAND, Episode
from pitchfit.gait.walker import Walker
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.tuning.walk.starts import untuned

MODELS = Path(__file__).parents[2] / "models"


@pytest.fixture(scope="module", params=["t1", "k1"])
def config(request):
    return WalkFile.load(MODELS / f"rcsssmj-{request.param}" / "tuned_walk.json").walk


@pytest.fixture
def recorded(monkeypatch):
    """The motor commands, and the controller's state, of each cycle."""
    rows, step = [], Walker.step

    def recording(walker, senses, velocity):
        rows.append((step(walker, senses, velocity).copy(), walker.state[0].copy()))
        return walker.motors

    monkeypatch.setattr(Walker, "step", recording)
    return rows


def test_the_committed_robot_is_the_servers(config):
    assert config.robot == untuned(config.robot.name).robot


def test_it_sprints_stops_and_stands_within_its_joint_limits(config, recorded):
    top = config.limits.forward
    trace = roll_out(config, Episode(seconds=14, commands=[(0, (9, 0, 0)), (8, STAND)]))
    assert not trace.fell
    assert trace.speed_between(5, 8) == pytest.approx(top, rel=0.1)
    assert trace.speed_between(13, 14) < 0.03
    assert recorded[-1][1]["mode"] == controller.STANDING
    angles = np.array([motors[:, 0] for motors, _ in recorded])
    assert (angles >= [joint.low for joint in config.robot.joints]).all()
    assert (angles <= [joint.high for joint in config.robot.joints]).all()


@pytest.mark.parametrize("stop", [3.0, 3.13, 3.27])
@pytest.mark.parametrize("velocity", [(0.5, 0, 0), (0, 0.2, 0), (0, 0, 1.0)])
def test_told_to_stand_it_stops_stepping(config, recorded, velocity, stop):
    trace = roll_out(config, Episode(seconds=9, commands=[(0, velocity), (stop, STAND)]))
    assert not trace.fell
    assert {int(state["mode"]) for _, state in recorded[-50:]} == {controller.STANDING}


@pytest.mark.parametrize("velocity", [(-0.4, 0, 0), (0, -0.2, 0), (0.6, 0.1, 1.0)])
def test_it_follows_a_command(config, velocity):
    trace = roll_out(config, Episode(seconds=12, commands=[(0, velocity)]))
    forward, side, turn = trace.mean_velocity(8, 12)
    # It turns about its centre of mass, which is ahead of the torso's origin.
    side += turn * config.robot.com[0]
    assert (forward, side, turn) == pytest.approx(velocity, abs=0.06 if velocity[2] else 0.04)


@pytest.mark.parametrize("side", [-1, 1])
def test_braking_into_a_fast_turn_it_does_not_roll_over(config, side):
    commands = [(0, (1.2, 0, 0)), (3, (-0.3, 0.15 * side, 1.15 * side))]
    trace = roll_out(config, Episode(seconds=6, commands=commands))
    rolls = Rotation.from_quat(trace.poses[:, 3:7], scalar_first=True).as_euler("xyz")[:, 0]
    assert np.abs(rolls).max() < 0.3


def test_the_joints_and_the_mass_move_on_smoothly_from_step_to_step(config, recorded):
    roll_out(config, Episode(seconds=5, commands=[(0, (0.8, 0, 0.3))]))
    motors, states = (np.array(column) for column in zip(*recorded, strict=True))
    changes = np.flatnonzero(np.diff(states["support"]))[2:]
    assert len(changes) > 10
    moves = np.abs(np.diff(motors[:, -12:, 0], axis=0)).max(axis=1)
    assert moves[changes].max() <= 1.1 * np.delete(moves, changes).max()
    before, after = states[changes], states[changes + 1]
    for axis in "xy":
        expected = before[axis] + before[f"v{axis}"] * config.cycle - before[f"other_{axis}"]
        assert after[axis] == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("push", [(0.4, 0), (-0.4, 0), (0, 0.4)])
def test_pushed_while_standing_it_stays_up_and_comes_to_rest(config, push):
    trace = roll_out(config, Episode(seconds=7, pushes=[(2, *push)]))
    assert trace.speed_between(2, 2.1) > 0.1
    assert not trace.fell
    assert trace.speed_between(6, 7) < 0.03


def test_without_its_senses_the_same_gait_falls(config):
    blind = {
        name: (0.0,) * len(values) if name.startswith(("trust", "level")) else values
        for name, values in config.schedule.values.items()
    }
    schedule = config.schedule.model_copy(update={"values": blind})
    episode = Episode(seconds=7, commands=[(0, (1.3, 0, 0))], pushes=[(3, 0.3, 0.2), (5, -0.3, 0)])
    assert not roll_out(config, episode).fell
    assert roll_out(config.model_copy(update={"schedule": schedule}), episode).fell


def test_a_rollout_does_not_depend_on_the_one_before(config):
    episode = Episode(seconds=2, commands=[(0, (0.5, 0, 0))])
    first = roll_out(config, episode).poses
    roll_out(config, Episode(seconds=1.5, pushes=[(1, 3, 0)]))
    assert np.array_equal(roll_out(config, episode).poses, first)


def changed(config, **values):
    speeds = config.schedule.speeds
    table = config.schedule.values | {name: (x,) * len(speeds) for name, x in values.items()}
    return config.model_copy(update={"schedule": Schedule(speeds=speeds, values=table)})


@pytest.mark.parametrize(("lock", "lengths"), [(0, {7, 8}), (1, {8})])
def test_steps_that_are_locked_to_the_cycle_are_all_alike(config, recorded, lock, lengths):
    walk = changed(config, period=7.6 * config.cycle, cycle_lock=lock)
    roll_out(walk, Episode(seconds=2.5, commands=[(0, (0.2, 0, 0))]))
    landings = np.flatnonzero(np.diff([state["support"] for _, state in recorded]))
    assert set(np.diff(landings[2:]).tolist()) == lengths


def test_a_lead_takes_the_path_into_the_curve(config):
    untrimmed, episode = (
        changed(config.model_copy(update={"reflexes": None}), side_gain=-2),
        Episode(seconds=6, commands=[(0, (0.5, 0, 0.6))]),
    )
    plain, led = (
        roll_out(changed(untrimmed, curve_lead=lead), episode).mean_velocity(4, 6)[1]
        for lead in (0, 0.3)
    )
    assert led - plain == pytest.approx(0.3 * 0.5 * 0.6, rel=0.5)


def test_the_stick_figure_is_no_larger_than_the_robot(config):
    frames = np.array(animation(config).frames) / 1000
    assert np.ptp(frames, axis=1).max() < 2 * config.robot.standing_height
