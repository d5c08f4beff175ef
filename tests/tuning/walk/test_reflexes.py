"""The reflexes in the controller, and a round that learns them."""

from pathlib import Path

import numpy as np
import pytest

from pitchfit import AgentConfig, PitchfitError
from pitchfit.documents import parse
from pitchfit.gait.config import Reflexes, WalkConfig
from pitchfit.gait.controller.reflexes import FELT, INPUTS, OUTPUTS
from pitchfit.gait.episodes import Episode
from pitchfit.platforms.rcsssmj.rollout import roll_out
from pitchfit.tuning.network import random_layers
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.learning import Course, Lesson, learn
from pitchfit.tuning.walk.practice import practise
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import in_process

T1 = AgentConfig.load(Path(__file__).parents[3] / "models/rcsssmj-t1/agent.json").walk
WALK = Episode(seconds=4, commands=[(1, (0.8, 0, 0))])


def with_reflexes(scale):
    layers = random_layers((INPUTS, 8, 8, OUTPUTS), scale, np.random.default_rng(0))
    return T1.model_copy(update={"reflexes": Reflexes.of(layers)})


def test_reflexes_change_the_steps_and_not_the_standing():
    plain = T1.model_copy(update={"reflexes": None})
    before, idle, after = (roll_out(x, WALK).poses for x in (plain, *map(with_reflexes, (0, 0.3))))
    assert (idle == before).all()
    assert (after[:50] == before[:50]).all() and abs(after[100] - before[100]).max() > 0.005


def test_a_left_and_a_right_step_feel_alike():
    felt = practise(with_reflexes(0), WALK, np.zeros(OUTPUTS)).inputs[80:]
    felt = felt.astype(float).view(FELT)[:, 0]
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


def course(generations, kind="sprint"):
    search = Search(generations=generations, population=4, confirm_seeds=2)
    return Course(T1, {"dash": Task(kind=kind, seconds=1.5)}, Lesson(falls=0.5), search)


def test_an_interrupted_round_goes_on_to_the_same_result(tmp_path):
    heard = []
    learn(course(3), in_process, tmp_path / "round.json")
    resumed = learn(course(5), in_process, tmp_path / "round.json", heard.append)
    assert [each.number for each in heard] == [4, 5]
    assert resumed == learn(course(5), in_process)
    speeds = [each.figures["top_speed"] for each in resumed[1].history]
    assert speeds[0] == pytest.approx(T1.limits.forward / 2) and speeds == sorted(set(speeds))


def test_speed_cannot_be_raised_without_a_sprint():
    with pytest.raises(PitchfitError, match="needs a sprint"):
        learn(course(1, "commands"), in_process)
