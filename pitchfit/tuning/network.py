"""A small network of tanh layers, and Adam to train it.

A layer is a matrix with a row for each input, and then a row of biases.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

Layers = list[np.ndarray]


def random_layers(sizes: Sequence[int], last_scale: float, random: np.random.Generator) -> Layers:
    layers = [
        np.vstack([random.standard_normal((ins, outs)) / np.sqrt(ins), np.zeros(outs)])
        for ins, outs in pairwise(sizes)
    ]
    layers[-1] *= last_scale
    return [layer.astype(np.float32) for layer in layers]


def activations(layers: Layers, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, and then what each layer makes of them. The last layer is linear."""
    found = [inputs]
    for layer in layers:
        sums = found[-1] @ layer[:-1]
        sums += layer[-1]
        found.append(sums if layer is layers[-1] else np.tanh(sums, out=sums))
    return found


def gradients(layers: Layers, found: list[np.ndarray], slope: np.ndarray) -> Layers:
    """Of a loss whose gradient in the outputs is `slope`, given the `activations`."""
    result = []
    for index in reversed(range(len(layers))):
        result.append(np.vstack([found[index].T @ slope, slope.sum(axis=0)]))
        if index:
            slope = slope @ layers[index][:-1].T
            slope *= 1 - found[index] ** 2
    return result[::-1]


def rescaled(layers: Layers, shift: np.ndarray, scale: np.ndarray) -> Layers:
    """The network that gives for x what `layers` give for `shift + scale * x`."""
    weights, biases = layers[0][:-1], layers[0][-1]
    first = np.vstack([scale[:, None] * weights, biases + shift @ weights])
    return [first.astype(np.float32), *(layer.astype(np.float32) for layer in layers[1:])]


class Adam:
    """It moves `values` in place."""

    def __init__(self, values: Layers) -> None:
        self._values, self._steps = values, np.array(0)
        self._moments = [np.zeros((2, *each.shape), np.float32) for each in values]
        self.arrays = [self._steps, *self._moments]

    def step(self, slopes: Layers, rate: float) -> None:
        self._steps += 1
        rate *= float((1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps))
        for value, (mean, square), slope in zip(self._values, self._moments, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            value -= rate * mean / (np.sqrt(square) + 1e-8)
