"""The reflexes in the controller, and a round that learns them."""

from pathlib import Path

import numpy as np
import pytest

from pitchfit import AgentConfig, PitchfitError
from pitchfit.documents import parse
from pitchfit.gait.config import Reflexes, WalkConfig
from pitchfit.gait.controller.reflexes import INPUTS, OUTPUTS
from pitchfit.gait.episodes import Episode
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.tuning.network import random_layers
from pitchfit.tuning.policy import Experience
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.curriculum import growth
from pitchfit.tuning.walk.envelope import limited
from pitchfit.tuning.walk.learning import Course, Lesson, learn
from pitchfit.tuning.walk.practice import felt_in, practise
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import in_process

T1 = AgentConfig.load(Path(__file__).parents[3] / "models/rcsssmj-t1/agent.json").walk
WALK = Episode(seconds=4, commands=[(1, (0.8, 0, 0))])
STROLL = Task(kind="sprint", speed=0.8, seconds=5)


def with_reflexes(scale):
    layers = random_layers((INPUTS, 8, 8, OUTPUTS), scale, np.random.default_rng(0))
    return T1.model_copy(update={"reflexes": Reflexes.of(layers)})


def test_reflexes_change_the_steps_and_not_the_standing():
    plain = T1.model_copy(update={"reflexes": None})
    before, idle, after = (roll_out(x, WALK).poses for x in (plain, *map(with_reflexes, (0, 0.3))))
    assert (idle == before).all()
    assert (after[:50] == before[:50]).all() and abs(after[100] - before[100]).max() > 0.005


def test_a_left_and_a_right_step_feel_alike():
    felt = practise(with_reflexes(0), STROLL, 0, np.zeros(OUTPUTS))
    felt = felt_in(felt.inputs[80:])
    left, right = felt[felt["side"] > 0], felt[felt["side"] < 0]
    for name in ("attitude", "pendulum", "next_foot", "angle"):
        assert left[name].mean(axis=0) == pytest.approx(right[name].mean(axis=0), abs=0.06), name


def test_reflexes_are_stored_exactly():
    config = with_reflexes(0.3)
    assert WalkConfig.model_validate_json(config.model_dump_json()) == config


@pytest.mark.parametrize("spoil", [lambda text: text[:-16], lambda text: "é" + text, lambda _: ""])
def test_spoiled_reflexes_are_named(spoil):
    content = with_reflexes(0.3).model_dump(mode="json")
    content["reflexes"]["layers"][1] = spoil(content["reflexes"]["layers"][1])
    with pytest.raises(PitchfitError, match="reflexes: the layers are damaged"):
        parse(WalkConfig, content, "agent.json")


def course(generations):
    search = Search(generations=generations, population=4, confirm_seeds=2)
    lesson = Lesson(up_to={"forward": 0.512}, noise=0.05)
    return Course(
        limited(T1, forward=0.5), {"dash": Task(kind="sprint", seconds=3)}, lesson, search
    )


def test_an_interrupted_round_goes_on_to_the_same_result(tmp_path):
    heard = []
    learn(course(3), in_process, tmp_path / "round.json")
    resumed = learn(course(5), in_process, tmp_path / "round.json", heard.append)
    assert [each.number for each in heard] == [4, 5]
    assert resumed == learn(course(5), in_process)
    speeds = [each.figures["forward"] for each in resumed[1].history]
    assert speeds == pytest.approx([0.5, 0.505, 0.51, 0.512, 0.512], abs=2e-4)


def held(command, missed=0.0, failed=False):
    """Ten seconds under one forward command."""
    inputs = np.zeros((500, INPUTS), np.float32)
    felt_in(inputs)["command"][:, 0], felt_in(inputs)["missed"][:, 0] = command, missed
    return Experience(inputs, *np.zeros((3, 500)), failed)


@pytest.mark.parametrize(
    ("episode", "forward", "backward"),
    [
        (held(2.0), 1, 0),
        (held(2.0, missed=0.5), 0, 0),
        (held(2.0, failed=True), -1, 0),
        (held(1.0, failed=True), 0, 0),
        (held(-1.0), 0, 1),
        (held(-1.0, missed=-0.3), 0, 0),
    ],
)
def test_a_limit_rises_where_it_is_held_and_sinks_where_the_robot_falls(episode, forward, backward):
    walk = limited(T1, forward=2.0, backward=1.0)
    factors = [growth(walk, name, [episode], 2.0, 0) for name in ("forward", "backward")]
    assert np.sign(np.subtract(factors, 1)).tolist() == [forward, backward]
