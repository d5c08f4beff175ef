"""The search's physics against MuJoCo."""

from pathlib import Path

import numpy as np
import pytest

from pitchfit.gait.config import WalkFile
from pitchfit.gait.episodes import Episode
from pitchfit.platforms.rcsssmj.quick.figure import Figure
from pitchfit.platforms.rcsssmj.quick.rollout import walk
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.robot.from_model import twin_model
from pitchfit.robot.twin import Change, Twin

MODELS = Path(__file__).parents[3] / "models"
STROLL = Episode(seconds=3, commands=[(1, (0.8, 0.1, 0.5))], missed=0.05, seed=3)


@pytest.fixture(scope="module", params=["t1", "k1"])
def config(request):
    return WalkFile.load(MODELS / f"rcsssmj-{request.param}" / "tuned_walk.json").walk


def gap(one, other):
    return np.abs(one.poses[:, :3] - other.poses[:, :3]).max()


def test_the_robot_takes_the_same_path(config):
    assert gap(walk(config, STROLL).trace, roll_out(config, STROLL)) < 0.03


def test_it_sprints_as_fast_and_stops_at_the_same_place(config):
    episode = Episode(seconds=10, commands=[(1, (9, 0, 0)), (7, (0, 0, 0))])
    quick, exact = walk(config, episode).trace, roll_out(config, episode)
    assert quick.speed_between(4, 7) == pytest.approx(exact.speed_between(4, 7), rel=0.02)
    assert quick.poses[-1, 0] == pytest.approx(exact.poses[-1, 0], abs=0.3)


def test_a_hard_push_fells_it_as_soon(config):
    episode = Episode(seconds=4, pushes=[(1.5, -4.0, 0.0)])
    quick, exact = walk(config, episode).trace, roll_out(config, episode)
    assert quick.fell and exact.fell
    assert quick.seconds == pytest.approx(exact.seconds, abs=0.2)


def test_it_follows_a_twins_changes_and_delay(config):
    values = dict.fromkeys(("value", "low", "high"), 16.0)
    heavy = Change(quantity="mass", part="torso", known=1.0, **values)
    twin = Twin(robot=config.robot.name, changes=(heavy,), delay=0.04)
    changed, brief = (
        config.model_copy(update={"twin": twin}),
        STROLL.model_copy(update={"seconds": 1.3}),
    )
    exact = roll_out(changed, brief)
    assert gap(walk(changed, brief).trace, exact) < gap(walk(config, brief).trace, exact) / 2


def test_varied_physics_depends_on_the_seed_alone(config):
    varied = STROLL.model_copy(update={"varied": 0.1})
    first, again, plain = (walk(config, each).trace for each in (varied, varied, STROLL))
    assert gap(first, again) == 0 < gap(first, plain)


def test_a_push_that_blows_it_up_is_a_fall_with_a_finite_trace(config):
    for push in (30.0, -200.0, 1e6):
        walked = walk(config, Episode(seconds=3, pushes=[(1.0, push, push)]))
        assert walked.trace.fell and np.abs(walked.trace.poses).max() < 100
        assert np.isfinite(walked.cycles["felt"]).all()


def test_the_corners_of_the_feet_count_when_the_legs_meet(config):
    figure = Figure.of(twin_model(config.physics))
    for corner in figure.points:
        (own,) = [
            leg[leg["link"] == corner["link"]]
            for leg in figure.bumpers
            if corner["link"] in leg["link"]
        ]
        assert (
            np.linalg.norm(own["place"] - corner["place"], axis=1) - own["radius"]
        ).min() < 0.015
