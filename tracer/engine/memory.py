"""Where the vector engine keeps its numbers: in arrays that are set aside once, and reused."""

import math
import mmap
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tracer.engine.arrays import Array
from tracer.engine.records import Dataset

LINE_BYTES = 64  # processors fetch memory a line at a time, so each array starts on one

Shape: TypeAlias = tuple[int, ...]
Order: TypeAlias = Literal["C", "F"]  # stored by row, or by column


class Memory(NamedTuple):
    precision: str
    is_shared: bool = False  # with a partner process

    def zeros(self, shape: Shape, order: Order = "C") -> Array:
        size = math.prod(shape) * np.dtype(self.precision).itemsize
        if self.is_shared:
            room = np.frombuffer(mmap.mmap(-1, size + LINE_BYTES), np.uint8)
        else:
            room = np.zeros(size + LINE_BYTES, np.uint8)
        start = -room.ctypes.data % LINE_BYTES
        return room[start : start + size].view(self.precision).reshape(shape, order=order)

    def input_rows(self, shape: Shape, order: Order = "C") -> Array:
        """Room for a layer's inputs, with the bias's constant 1 in the last column."""
        rows = self.zeros(shape, order)
        rows[:, -1] = 1
        return rows

    def matrices(self, shapes: Sequence[Shape]) -> tuple[Array, list[Array]]:
        """One long array, and the same numbers as a matrix of each shape."""
        ends = np.cumsum([math.prod(shape) for shape in shapes])
        whole = self.zeros((ends[-1],))
        return whole, [part.reshape(shape) for shape, part in zip(shapes, np.split(whole, ends))]


class Batch:
    """Room for the numbers of `size` samples, a row each, written over by batch after batch."""

    def __init__(self, weights: Sequence[Array], size: int, memory: Memory) -> None:
        # Stored by column, a layer's outputs lie unbroken within the next one's inputs.
        later = [memory.input_rows((size, w.shape[1]), "F") for w in weights[1:]]
        last_shape = size, len(weights[-1])
        self.size = size
        self.inputs = [memory.input_rows((size, weights[0].shape[1])), *later]  # x
        self.outputs = [*(x[:, :-1] for x in later), memory.zeros(last_shape, "F")]  # y
        # Only the last layer's sums are needed again, so the others' outputs replace them.
        self.sums = [*self.outputs[:-1], memory.zeros(last_shape, "F")]  # v
        self.deltas = [memory.zeros(y.shape, "F") for y in self.outputs]  # δ
        self.targets = memory.zeros(last_shape, "F")  # t
        self.find_sums: list[Callable[[], object]] = []  # these two are made in blas.py
        self.add_products: list[Callable[[float, float], None]] = []  # of δ and x, to each Δw


class Samples:
    """The training data, laid out so that a batch's rows are quick to fetch."""

    def __init__(self, data: Dataset, memory: Memory) -> None:
        self.inputs = memory.input_rows((len(data), len(data.inputs[0]) + 1))
        self.inputs[:, :-1] = data.inputs
        self.targets = np.asarray(data.targets, memory.precision)

    def put(self, rows: Array, batch: Batch) -> Batch:
        self.inputs.take(rows, axis=0, out=batch.inputs[0], mode="wrap")  # "wrap" saves a copy
        batch.targets[:] = self.targets.take(rows, axis=0)
        return batch
