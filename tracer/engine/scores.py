"""How good predictions are. Shared by both engines."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from tracer.engine.arrays import Array, Rows, Vector, flat

THRESHOLD = 0.5


def class_of(outputs: Vector) -> int:
    """One output decides between classes 0 and 1; of several, the largest wins."""
    if len(outputs) == 1:
        return int(outputs[0] >= THRESHOLD)
    return outputs.index(max(outputs))


def array_classes(outputs: Array) -> Array:
    """`class_of` for a row per sample."""
    classes: Array = outputs[:, 0] >= THRESHOLD if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    return classes.astype(int)


def classes_of(rows: Rows) -> list[int]:
    return list(map(class_of, rows) if isinstance(rows, Sequence) else array_classes(rows).tolist())


def confusion(targets: Rows, predictions: Rows) -> list[list[int]]:
    """Counts, with a row per true class and a column per predicted class."""
    counts = Counter(zip(classes_of(targets), classes_of(predictions), strict=True))
    classes = range(max(2, len(targets[0])))
    return [[counts[true, predicted] for predicted in classes] for true in classes]


def rmse(targets: Rows, predictions: Rows) -> float:
    wanted = flat(targets)
    return math.dist(wanted, flat(predictions)) / math.sqrt(len(wanted))


def mean_target(targets: Rows) -> Vector:
    """The best prediction for a model that ignores its inputs: the baseline."""
    numbers, width = flat(targets), len(targets[0])
    return [fmean(numbers[column::width]) for column in range(width)]


def baseline_rmse(targets: Rows, training_targets: Rows) -> float:
    return rmse([flat(targets)], [[*mean_target(training_targets)] * len(targets)])
