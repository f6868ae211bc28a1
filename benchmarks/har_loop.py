"""For har.py: our training loop alone, and its matrix products alone.

Arguments: the data, batch size, epochs.
"""

import json
import sys
import time
import timeit

import numpy as np

from tracer.engine.threads import one_thread, threads_allowed
from tracer.engine.training import Training
from tracer.experiment.load import load

experiment = load("har", data=sys.argv[1], batch_size=sys.argv[2], epochs=sys.argv[3])
engine, recipe = experiment.vector_engine(), experiment.recipe
start = time.perf_counter()
with engine.with_partner(recipe.batch_size):
    for _ in Training(engine, recipe):
        pass
seconds = time.perf_counter() - start

network = engine.joined()
batch = network.batch(recipe.batch_size)


def products():
    for depth, w in enumerate(network.weights):
        batch.find_sums[depth]()
        batch.add_products[depth](0.9, 0.01)
        if depth:
            np.matmul(batch.deltas[depth], w[:, :-1], out=batch.deltas[depth - 1])


with one_thread():
    pace = min(timeit.repeat(products, number=5, repeat=20)) / 5
floor = pace * recipe.epochs * len(experiment.train) / recipe.batch_size / min(2, threads_allowed())
print(json.dumps({"seconds": seconds, "floor": floor}))
