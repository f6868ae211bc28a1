"""Choosing the har-best recipe without the test set.

The 21 training volunteers are dealt into 7 groups. A recipe is trained 7 times, each time without
one group and with a new seed, and scored on the volunteers left out. Scaling is fitted without
them too. The settings take their best values in turn, until none changes.

    python benchmarks/har_select.py              the search, on one thread
    python benchmarks/har_select.py --variants   the four output and loss pairs of `har`
"""

import sys
from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from timing import COURSE_FILES

from tracer.engine.records import Dataset
from tracer.engine.threads import one_thread
from tracer.engine.training import Training
from tracer.engine.vector import VectorEngine
from tracer.experiment import har_files
from tracer.experiment.har import one_hot
from tracer.experiment.har_text import read_features, read_labels
from tracer.experiment.load import recipe_of, smoothed
from tracer.experiment.scaling import WHITENING_FLOOR, fit_scaling
from tracer.experiment.settings import read_spec
from tracer.experiment.start import starting_network

GROUPS = 7
MARGIN = 0.001  # a smaller gain, of 7 rows or fewer, is taken for chance
START = {
    "scale": "whiten",
    "floor": 0.1,
    "schedule": "cosine",
    "label_smoothing": 0.1,
    "weight_decay": 0.0,
    "lr": 0.01,
    "epochs": 20,
}
CHOICES = {
    "weight_decay": [0.0, 0.002, 0.005, 0.015, 0.04],
    "floor": [0.01, 0.03, 0.1, 0.3],  # scaling.WHITENING_FLOOR
    "lr": [0.003, 0.01, 0.03, 0.1],
    "label_smoothing": [0.0, 0.1, 0.3],
    "schedule": ["constant", "cosine"],
    "epochs": [10, 20, 40],
    "scale": ["none", "standard", "whiten"],
}


@cache
def training_set():
    files = har_files.find_files(COURSE_FILES / "data" / "har")
    inputs = read_features(files["x_train"].open("rb"), "X_train.txt")
    labels = read_labels(files["y_train"].open("rb"), "y_train.txt")
    _, volunteers = np.unique(np.loadtxt(files["subject_train"].open()), return_inverse=True)
    return one_hot(inputs, labels), volunteers % GROUPS


@lru_cache(2 * GROUPS)
def fold(group, scale, floor):
    data, groups = training_set()
    kept = groups != group
    scaling = fit_scaling(scale, data.inputs[kept], floor)
    inputs = scaling.apply(data.inputs) if scaling else data.inputs
    return Dataset(inputs[kept], data.targets[kept]), Dataset(inputs[~kept], data.targets[~kept])


@cache
def held_out_accuracy(floor=WHITENING_FLOOR, **options):
    spec = replace(read_spec("har", options), start="seeded")
    right = []
    for group in range(GROUPS):
        train, held_out = fold(group, spec.scale, floor)
        seeded = replace(spec, seed=group)
        train = Dataset(train.inputs, smoothed(train.targets, spec.label_smoothing))
        network = starting_network(seeded, (561, *spec.hidden, 6), None)
        engine = VectorEngine(network, train, spec.precision)
        for _ in Training(engine, recipe_of(seeded)):
            pass
        predicted = np.argmax(engine.evaluate(held_out).predictions, axis=1)
        right.extend(predicted == held_out.targets.argmax(axis=1))
    print(f"{np.mean(right):.2%}", options, f"floor {floor}", flush=True)
    return np.mean(right)


def search(best):
    previous = None
    while best != previous:
        previous = best
        for key, values in CHOICES.items():
            rivals = [best | {key: value} for value in values]
            rival = max(rivals, key=lambda settings: held_out_accuracy(**settings))
            if held_out_accuracy(**rival) > held_out_accuracy(**best) + MARGIN:
                best = rival
    return best


if __name__ == "__main__":
    with one_thread():
        if "--variants" in sys.argv:
            for output in "softmax", "sigmoid":
                for loss in "cross-entropy", "mse":
                    held_out_accuracy(output=output, loss=loss)
        else:
            print("Chosen:", search(START))
