"""The learner, on a task whose best policy is known."""

import numpy as np
import pytest

from pitchfit.tuning.network import activations, gradients, random_layers, rescaled
from pitchfit.tuning.policy import Experience, Learner


def test_gradients_are_those_of_finite_differences():
    random = np.random.default_rng(0)
    layers = [each.astype(float) for each in random_layers((3, 5, 4, 2), 1.0, random)]
    inputs, slope = random.normal(size=(7, 3)), random.normal(size=(7, 2))
    found = gradients(layers, activations(layers, inputs), slope)
    for layer, gradient in zip(layers, found, strict=True):
        for index in np.ndindex(layer.shape):
            before = (activations(layers, inputs)[-1] * slope).sum()
            layer[index] += 1e-7
            gained = (activations(layers, inputs)[-1] * slope).sum() - before
            assert gradient[index] == pytest.approx(gained / 1e-7, abs=1e-4)


def test_a_rescaled_network_takes_the_inputs_as_they_come():
    random = np.random.default_rng(1)
    layers, (shift, scale), inputs = (
        random_layers((3, 5, 2), 1.0, random),
        random.normal(size=(2, 3)),
        random.normal(size=(4, 3)),
    )
    expected = activations(layers, shift + scale * inputs)[-1]
    assert activations(rescaled(layers, shift, scale), inputs)[-1] == pytest.approx(expected, 1e-4)


def balance(policy, noise, seed, count=32, cycles=60):
    """Poles that lean a tenth further each cycle, and are seen in odd units."""
    random = np.random.default_rng(seed)
    lean, rows = random.normal(0, 0.2, count), []
    for _ in range(cycles):
        seen = (40 + 25 * lean[:, None]).astype(np.float32)
        added = (noise * random.normal(size=(count, 1))).astype(np.float32)
        rows.append((seen, added, lean))
        lean = 1.1 * lean + 0.1 * (activations(policy, seen)[-1] + added)[:, 0]
    seen, added, leans = (np.stack(each, axis=1) for each in zip(*rows, strict=True))
    ends = np.where(abs(leans) > 1, np.arange(cycles), cycles).min(axis=1)
    return [
        Experience(s[:end], a[:end], np.ones(end, bool), 1 - abs(x[:end]), end < cycles)
        for s, a, x, end in zip(seen, added, leans, ends, strict=True)
    ]


@pytest.fixture(scope="module")
def learner():
    learner = Learner([np.zeros((2, 8)), np.zeros((9, 1))], seed=0)
    for seed in range(40):
        learner.learn(balance(learner.policy(), learner.noise, seed), stride=0.03)
    return learner


def test_it_learns_to_balance_a_pole(learner):
    assert sum(each.failed for each in balance([np.zeros((2, 1))], 0, 100)) >= 30
    assert not any(each.failed for each in balance(learner.policy(averaged=True), 0, 100))


def test_a_new_learner_begins_with_the_policy_that_it_is_given(learner):
    given, seen = learner.policy(), np.linspace(30, 50, 9)[:, None]
    again = Learner(given, seed=1)
    again.learn(balance(given, again.noise, 0), stride=0.03)
    for policy in (again.policy(), again.policy(averaged=True)):
        assert activations(policy, seen)[-1] == pytest.approx(
            activations(given, seen)[-1], abs=1e-3
        )
