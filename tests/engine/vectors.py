"""Seeded networks with data, and the comparison of the two engines."""

import numpy as np
import pytest

from tracer.engine.activations import ACTIVATIONS
from tracer.engine.network import Network
from tracer.engine.records import Dataset
from tracer.engine.scalar import ScalarEngine
from tracer.engine.training import Training
from tracer.engine.vector import VectorEngine
from tracer.experiment.start import seeded_layers


def example(sizes, activations, loss="mse", rows=11, seed=0, bound=0.5):
    random = np.random.default_rng(seed)
    layers = seeded_layers(sizes, [ACTIVATIONS[name] for name in activations], seed, bound)
    targets = random.dirichlet(np.ones(sizes[-1]), rows)
    return Network.of(layers, loss), Dataset(random.uniform(-1, 1, (rows, sizes[0])), targets)


def parameters(engine):
    return np.concatenate([layer.parameters for layer in engine.network.layers])


def close(numbers):
    return pytest.approx(np.array(numbers), abs=1e-10, rel=0)


def assert_engines_agree(network, data, recipe, halved=False):
    scalar, vector = ScalarEngine(network, data), VectorEngine(network, data, halved=halved)
    losses = [[step.running_loss for step in Training(each, recipe)] for each in (scalar, vector)]
    assert np.array(losses[1]) == close(losses[0])
    assert parameters(vector) == close(parameters(scalar))
    assert vector.evaluate(data).loss == close(scalar.evaluate(data).loss)
    assert np.array(vector.evaluate(data).predictions) == close(scalar.evaluate(data).predictions)
