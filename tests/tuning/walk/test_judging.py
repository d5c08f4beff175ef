"""The tuner's cost, the velocity map and the validation figures, on made-up motion."""

import numpy as np
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.evaluation.walk.calibration import Point, with_map
from pitchfit.evaluation.walk.validation import (
    COMMANDS,
    PUSHES,
    SPRINT,
    Held,
    sprint_metrics,
    stop_seconds,
    tracking_metrics,
)
from pitchfit.gait.config import Limits, Schedule
from pitchfit.gait.episodes import STAND, Episode, Trace
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.objective import (
    ROLLOUTS,
    WalkObjective,
    best_held_speed,
    cost,
    sidestep_error,
)
from pitchfit.tuning.walk.rounds import Round, tune_round
from pitchfit.tuning.walk.space import to_values
from pitchfit.tuning.walk.starts import untuned
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import in_process


def gliding(speed, seconds, fell=False):
    poses = np.zeros((round(seconds / 0.02), 7))
    poses[:, 0], poses[:, 3] = speed * 0.02 * np.arange(len(poses)), 1
    return Trace(0.02, poses, fell)


def test_the_cost_is_the_error_of_velocity_and_an_earlier_fall_costs_more():
    episode = Episode(seconds=10, commands=[(0, (1, 0, 0))])
    assert cost(episode, gliding(1, 10)) == pytest.approx(0, abs=1e-9)
    assert cost(episode, gliding(0.7, 10)) == pytest.approx(0.3)
    assert 0.3 < cost(episode, gliding(1, 9, fell=True)) < cost(episode, gliding(1, 2, fell=True))


def test_a_sprint_pays_more_for_each_metre_a_second_under_its_least_speed(monkeypatch):
    monkeypatch.setitem(ROLLOUTS, "rcsssmj", lambda _, episode: gliding(0.7, episode.seconds + 1))
    config = untuned("T1")
    monkeypatch.setattr("pitchfit.tuning.walk.objective.cost", lambda episode, trace: 0.0)

    def scored(at_least):
        tasks = {"sprint": Task(kind="sprint", seconds=6, at_least=at_least)}
        return WalkObjective(config, tasks)(to_values(config.schedule), 0)["cost"]

    assert [scored(each) for each in (None, 0.6, 0.8)] == pytest.approx([0, 0, 0.4])


def side_stepping(episode, share, sway=0.0, weave=0.0):
    """At `share` of the command, with a sway of each step and a slow weave as shares of it."""
    trace, wanted = gliding(0, episode.seconds), episode.commands[0][1][1]
    phase = 2 * np.pi * 0.02 * np.arange(len(trace.poses))
    shares = share + sway * np.sin(phase / 0.32) + weave * np.sin(phase / 6)
    trace.poses[:, 1] = 0.02 * wanted * np.cumsum(shares)
    return trace


@pytest.mark.parametrize("seed", range(3))
def test_a_sidestep_pays_for_its_share_of_error_and_for_weaving_but_not_for_sway(seed):
    episode = Task(kind="sidestep", seconds=14.4).episode(Limits(), seed)

    def error(trace):
        return sidestep_error(episode, trace, episode.seconds)

    assert error(side_stepping(episode, 1, sway=3)) < 0.02
    assert error(side_stepping(episode, 0.8)) == pytest.approx(0.2)
    assert error(side_stepping(episode, 1, weave=0.2)) == pytest.approx(0.2 / 2**0.5, rel=0.05)
    assert error(gliding(0, 1, fell=True)) == 1


def test_sidesteps_go_both_ways_from_a_quarter_of_the_limit_to_all_of_it():
    task, limits = Task(kind="sidestep", seconds=3), Limits(sideways=0.2)
    speeds = np.array([task.episode(limits, seed).commands[0][1][1] for seed in range(60)])
    assert 0.05 <= np.abs(speeds).min() < 0.06
    assert -0.2 <= speeds.min() < -0.17 < 0.17 < speeds.max() <= 0.2
    with pytest.raises(ValueError, match="at least 3 seconds"):
        Task(kind="sidestep", seconds=2)


def test_a_plunge_is_not_speed():
    trace = gliding(1, 5, fell=True)
    trace.poses[-20:, 0] += 0.1 * np.arange(20)
    assert best_held_speed(trace) == pytest.approx(1)


def test_the_tasks_are_those_of_the_targets():
    limits = Limits(forward=2.6)
    sprints = [SPRINT.episode(limits, seed) for seed in range(20)]
    assert len({episode.start for episode in sprints}) == 20
    assert all(each.commands[1][0] >= 29 and each.commands[1][1] == STAND for each in sprints)
    times = [time for time, _ in COMMANDS.episode(limits, 0).commands]
    assert np.diff(times) == pytest.approx([2] * 14)
    pushes = np.array([PUSHES.episode(limits, seed).pushes for seed in range(20)])
    assert np.diff(pushes[..., 0]) == pytest.approx(1.5)
    assert pushes[..., 1:].std() == pytest.approx(0.2, rel=0.1)


def test_the_worst_run_is_reported_and_one_that_fell_held_no_speed():
    assert sprint_metrics([gliding(2.6, 34), gliding(2.4, 34)])["top_speed"] == pytest.approx(2.4)
    fallen = sprint_metrics([gliding(2.6, 34), gliding(2.6, 31, fell=True)])
    assert (fallen["top_speed"], fallen["sprint_falls"], fallen["sprint_runs"]) == (0, 1, 2)


def test_a_direction_that_was_never_held_leaves_the_error_unknown():
    pairs = [((2, 0, 0), (1.9, 0, 0)), ((-0.5, 0, 0), (-0.6, 0, 0)), ((0, 0.2, 0), (0, 0.2, 0))]
    held = [Held(asked=asked, achieved=achieved) for asked, achieved in pairs]
    assert tracking_metrics(held)["tracking_error"] is None
    held.append(Held(asked=(0, 0, -1), achieved=(0, 0, -1.1)))
    assert tracking_metrics(held)["tracking_error"] == pytest.approx(0.2)


def test_the_map_drops_a_command_that_gained_nothing_and_caps_the_speed():
    points = [Point(0, 0.3, 0.4), Point(0, 0.6, 0.8), Point(0, 1.0, 0.7), Point(2, -1.0, -0.5)]
    config = with_map(untuned("T1"), points)
    assert config.limits.forward == 0.8
    assert config.command_for((5, 0.1, -0.25)) == pytest.approx((0.6, 0.1, -0.5))


def test_a_gait_that_held_no_speed_gets_no_map():
    with pytest.raises(PitchfitError, match="held no forward speed"):
        with_map(untuned("T1"), [Point(1, 0.3, 0.3)])


def test_commands_can_be_kept_to_running_speeds():
    task = Task(kind="commands", seconds=60, slowest=1.4, stand_share=0)
    forward = [velocity[0] for _, velocity in task.episode(Limits(forward=2.6), 0).commands]
    assert 1.4 <= min(forward) < 1.7 < 2.3 < max(forward) <= 2.6


def test_the_stop_lasts_until_the_robot_stays_still():
    trace = gliding(1, 8)
    trace.poses[250:, 0] = trace.poses[250, 0]
    assert stop_seconds(trace) == pytest.approx(2.0, abs=0.03)
    trace.poses[325:, 1] = 0.1
    assert stop_seconds(trace) == pytest.approx(3.5, abs=0.03)
    assert stop_seconds(gliding(0.1, 8)) == 5


@pytest.mark.parametrize(("bounds", "kept"), [({}, 1.0), ({"cycle_lock": (0.0, 0.0)}, 0.0)])
def test_a_parameter_that_is_not_tuned_keeps_its_value_unless_it_is_given_bounds(bounds, kept):
    walk = untuned("K1").model_copy(update={"schedule": Schedule(values={"cycle_lock": (1.0,)})})
    search = Search(generations=0, confirm_seeds=2)
    brief = Round(tasks={"sprint": Task(kind="sprint", seconds=0.2)}, search=search)
    tuned, _ = tune_round(walk, brief, bounds, in_process)
    assert tuned.schedule.column("cycle_lock") == (kept,)
