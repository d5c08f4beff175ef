from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

from pitchfit.documents import parse
from pitchfit.errors import PitchfitError
from pitchfit.tuning.search import Problem, Search, tune

SEARCH = Search(generations=30, population=10, seeds=2, sigma=0.2)


def bowl(values, seed):
    noise = np.random.default_rng(seed).normal(0, 0.01)
    return {"cost": (values["a"] - 3 + noise) ** 2 + (values["b"] + 9) ** 2, "a": values["a"]}


PROBLEM = Problem(bowl, {"a": 8.0, "b": 0.5, "fixed": 7.0}, {"a": (0, 10), "b": (-1, 1)})


def spied(calls, objective=bowl):
    def spy(values, seed):
        calls.append((values, seed))
        return objective(values, seed)

    return replace(PROBLEM, objective=spy)


def test_it_finds_the_best_point_within_the_bounds():
    calls = []
    tuned = tune(spied(calls), SEARCH.model_copy(update={"generations": 80}))
    assert tuned.improved
    assert tuned.values == pytest.approx({"a": 3, "b": -1, "fixed": 7}, abs=0.03)
    assert all(0 <= values["a"] <= 10 and -1 <= values["b"] <= 1 for values, _ in calls)


def test_a_race_spares_the_worse_half_their_later_seeds_and_finds_the_same_point():
    plain, raced = [], []
    tune(spied(plain), SEARCH)
    tuned = tune(spied(raced), SEARCH.model_copy(update={"races": True}))
    assert len(plain) - len(raced) == SEARCH.generations * SEARCH.population // 2
    assert tuned.values == pytest.approx({"a": 3, "b": -1, "fixed": 7}, abs=0.1)


def test_one_parameter_is_enough():
    tuned = tune(replace(PROBLEM, bounds={"a": (0, 10)}), SEARCH)
    assert tuned.values["a"] == pytest.approx(3, abs=0.05)


def test_the_winner_is_confirmed_on_seeds_that_nothing_else_met():
    calls = []
    tune(spied(calls), SEARCH)
    seeds = [seed for _, seed in calls]
    confirming = 2 * SEARCH.confirm_seeds
    assert len(set(seeds[-confirming:])) == SEARCH.confirm_seeds
    assert not set(seeds[-confirming:]) & set(seeds[:-confirming])
    assert min(seeds) >= 2**32


def test_a_winner_that_only_fitted_its_seeds_is_refused():
    calls = []
    searched = SEARCH.generations * SEARCH.population * SEARCH.seeds

    def fickle(values, seed):
        return {"cost": values["a"] * (1 if len(calls) <= searched else -1)}

    tuned = tune(spied(calls, fickle), SEARCH)
    assert (tuned.improved, tuned.values, tuned.score) == (False, PROBLEM.start, tuned.start_score)


def test_a_cheaper_winner_that_falls_more_is_refused():
    def reckless(values, seed):
        return {"cost": values["a"], "falls": float(values["a"] < 5)}

    tuned = tune(replace(PROBLEM, objective=reckless, never_worse=("falls",)), SEARCH)
    assert tuned.winner_score["cost"] < tuned.start_score["cost"]
    assert tuned.values == PROBLEM.start


def test_an_interrupted_search_resumes_to_the_same_result(tmp_path):
    checkpoint, calls, heard = tmp_path / "search.json", [], []

    def interrupted(values, seed):
        if len(calls) > 250:
            raise KeyboardInterrupt
        return bowl(values, seed)

    with pytest.raises(KeyboardInterrupt):
        tune(spied(calls, interrupted), SEARCH, checkpoint=checkpoint)
    resumed = tune(PROBLEM, SEARCH, checkpoint=checkpoint, on_generation=heard.append)
    assert resumed == tune(PROBLEM, SEARCH)
    assert [generation.number for generation in heard] == list(range(13, 31))


@pytest.mark.parametrize("generations", [10, 30, 40])
def test_a_finished_search_can_be_repeated_shortened_or_extended(tmp_path, generations):
    checkpoint, heard = tmp_path / "search.json", []
    tune(PROBLEM, SEARCH, checkpoint=checkpoint)
    other = SEARCH.model_copy(update={"generations": generations})
    again = tune(PROBLEM, other, checkpoint=checkpoint, on_generation=heard.append)
    assert again == tune(PROBLEM, other)
    assert len(heard) == max(generations - 30, 0)


def test_the_checkpoint_of_another_search_is_not_resumed(tmp_path):
    checkpoint, heard = tmp_path / "search.json", []
    tune(PROBLEM, SEARCH, checkpoint=checkpoint)
    other = replace(PROBLEM, identity="other tasks")
    tune(other, SEARCH, checkpoint=checkpoint, on_generation=heard.append)
    assert len(heard) == SEARCH.generations


@pytest.mark.parametrize(
    ("bounds", "message"),
    [({}, "nothing to tune"), ({"a": (2, 1)}, "must rise"), ({"c": (0, 1)}, "no starting value")],
)
def test_bad_bounds_are_named(bounds, message):
    with pytest.raises(PitchfitError, match=message):
        tune(replace(PROBLEM, bounds=bounds), SEARCH)


def test_the_checkpoint_of_another_search_is_kept_and_found_again(tmp_path, caplog):
    checkpoint, heard = tmp_path / "search.json", []
    first = tune(PROBLEM, SEARCH, checkpoint=checkpoint)
    tune(replace(PROBLEM, identity="other tasks"), SEARCH, checkpoint=checkpoint)
    assert "other settings, and is kept as search." in caplog.text
    assert tune(PROBLEM, SEARCH, checkpoint=checkpoint, on_generation=heard.append) == first
    assert not heard
    assert len(list(tmp_path.iterdir())) == 2


def test_failures_are_ranked_last_even_when_a_whole_generation_fails(tmp_path):
    def brittle(values, seed):
        return {} if values["a"] < 4 or seed % 7 == 0 else bowl(values, seed)

    problem, checkpoint = replace(PROBLEM, objective=brittle), tmp_path / "search.json"
    search = SEARCH.model_copy(update={"seeds": 1, "generations": 50})
    tune(problem, search.model_copy(update={"generations": 40}), checkpoint=checkpoint)
    tuned = tune(problem, search, checkpoint=checkpoint)
    assert tuned == tune(problem, search)
    assert tuned.history[35].number > 36
    assert 4 <= tuned.values["a"] < 4.3


def test_a_winner_that_often_fails_on_unseen_seeds_is_refused():
    calls = []
    searched = SEARCH.generations * SEARCH.population * SEARCH.seeds

    def brittle(values, seed):
        fails = len(calls) > searched and values != PROBLEM.start and len(calls) % 2
        return {} if fails else bowl(values, seed)

    tuned = tune(spied(calls, brittle), SEARCH)
    assert (tuned.improved, tuned.gain.value) == (False, None)


def test_whole_numbers_reach_their_bounds_and_keep_moving():
    calls, start = [], PROBLEM.start | {"b": 1.0}
    tuned = tune(replace(spied(calls), start=start, whole=("a", "b")), SEARCH)
    assert tuned.values == {"a": 3, "b": -1, "fixed": 7}
    assert {values["b"] for values, _ in calls} == {-1, 0, 1}


def test_the_gain_has_students_interval():
    calls = []
    tuned = tune(spied(calls), SEARCH)
    costs = np.array([bowl(*call)["cost"] for call in calls[-20:]])
    interval = ttest_rel(costs[:10], costs[10:]).confidence_interval()
    assert (tuned.gain.low, tuned.gain.high) == pytest.approx(interval)


@pytest.mark.parametrize(
    "settings", [{"population": 4_000_000}, {"population": 5000, "seeds": 5000}, {"seeds": 10**9}]
)
def test_a_search_too_large_for_memory_is_refused(settings):
    with pytest.raises(PitchfitError, match=r"(less than or equal to|at most) 10"):
        parse(Search, settings, "params.yaml")
